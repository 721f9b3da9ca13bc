//go:build unix

package loadgen_test

import (
	"encoding/json"
	"flag"
	"io"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

var failovers = flag.Int("failovers", len(testenv.Failures), "how many storms lose their database's primary")

// With -v it prints how soon service resumed after each failover.
func TestFailoversInMidStormLoseNothing(t *testing.T) {
	t.Parallel()
	need.Program(t, "mysqld")
	need.Program(t, "redis-server")
	job := loadgen.Job{Timeout: time.Minute, Rig: rig.Spec{
		Env: testenv.Options{Kind: testenv.Local, MySQLNodes: 3}, Strategy: selection.Batch, Servers: 2, RateLimit: "1000/5s", Program: need.Duoselect(t),
	}}
	job.Lang, job.During = selection.English, func(_ selection.Text, step func() error) error { return step() }
	job.Evidence.JSON = func(w io.Writer, r *report.Report) error { return json.NewEncoder(w).Encode(r) }
	job.Evidence.JUnit = func(io.Writer, *report.Report) error { return nil }
	job.Rig.Teachers, job.Rig.Students = seeds.Generate(seeds.Spec{Teachers: 12, Students: 300, Capacity: 20, Seed: 1})
	// Four scenarios and three failures, so that a long run has every pair.
	scenarios := []plan.Scenario{plan.Rush, plan.Churn, plan.Duplicates, plan.ConfirmRace}
	for i := range *failovers {
		job.Add(loadgen.Order{Scenario: scenarios[i%len(scenarios)], Shape: plan.Shape{Clients: 60}}, rig.FailoverMySQL)
	}
	r, err := loadgen.Execute(t.Context(), job)
	must.Succeed(t, err)
	if r.Verdict != check.Clean || len(r.Storms) != *failovers {
		t.Errorf("%d storms ended %s: %v %v; see %s", len(r.Storms), r.Verdict, r.Omissions(), r.Examples(), r.Evidence)
	}
	met := map[string]bool{}
	for _, storm := range r.Storms {
		t.Log(storm.Name, storm.Verdict, r.Remarks(storm), storm.Tally())
		if storm.Failover == nil || storm.Failover.Resumed == nil || storm.Outcomes["busy"] == 0 {
			t.Fatalf("%s did not run through a failover", storm.Name)
		}
		met[storm.Failover.Primary] = true
	}
	if len(met) != min(*failovers, len(testenv.Failures)) {
		t.Errorf("the primary was only %v", met)
	}
}

func TestAGroupNeedsItsFlags(t *testing.T) {
	t.Parallel()
	d := newWorkdir(t)
	d.expect(1, "loadgen rush --env local --fault failover-mysql", "--mysql-nodes 3")
	d.expect(1, "loadgen rush --env local --mysql-nodes 3 --fault restart-mysql", "a single MySQL")
	d.expect(2, "loadgen rush --mysql-nodes 3", "--env local")
	d.expect(2, "testenv up --mysql-nodes 2", "from 3 to 9")
}
