package loadgen_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/driver/native"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// stormOffice runs the office scenario on a real server, with wrap around the real commands.
func stormOffice(t *testing.T, wrap func(honest runner.Office) runner.Office) (*history.Storm, check.Result) {
	t.Helper()
	teachers, students := seeds.Generate(seeds.Spec{Teachers: 6, Students: 60, Capacity: 4})
	built, err := rig.Start(t.Context(), rig.Spec{
		Env: testenv.Options{Kind: rig.Embedded}, Strategy: selection.Batch, Servers: 1, RateLimit: "off",
		Program: need.Duoselect(t), Teachers: teachers, Students: students,
	})
	must.Succeed(t, err)
	t.Cleanup(func() { _ = built.Close() })
	target, err := driver.ParseTarget(built.URLs(), nil)
	must.Succeed(t, err)
	d := native.New(target, built.Codes(), time.Minute)
	cohort, err := d.Connect(t.Context())
	must.Succeed(t, err)
	p, err := plan.Draw(plan.Office, cohort, plan.Options{Seed: 1, Attempt: 1})
	must.Succeed(t, err)
	r := runner.New(d, cohort, time.Minute, selection.English)
	r.Office = wrap(built.Office)
	storm, err := r.Storm(t.Context(), p, plan.Shape{Clients: 8, Latency: 5 * time.Millisecond}, nil)
	must.Succeed(t, err)
	return storm, check.Storm(cohort, storm, selection.English)
}

func TestAnOfficeThatOnlyClaimsItsStepsIsCaught(t *testing.T) {
	t.Parallel()
	for act, want := range map[plan.Act]check.Kind{
		plan.ActCapacity: check.LostDecision, plan.ActImport: check.LostDecision, plan.ActAssign: check.LostDecision,
		plan.ActClose: check.DeadlineIgnored, plan.ActEdit: check.FalseRefusal,
	} {
		t.Run(string(act), func(t *testing.T) {
			t.Parallel()
			_, result := stormOffice(t, func(honest runner.Office) runner.Office {
				return func(ctx context.Context, c *plan.Cohort, step plan.OfficeStep) (history.Outcome, error) {
					if step.Act == act {
						return history.Done, nil
					}
					return honest(ctx, c, step)
				}
			})
			// A student who goes on past an assignment that never came may show it by a step that it would forbid.
			if result.Verdict != check.Violated || result.Counts[want] == 0 && act != plan.ActAssign {
				t.Errorf("%s with %v, want %s", result.Verdict, result.Counts, want)
			}
		})
	}
}

func TestStepsWhoseAnswersAreLostAreRepeatedAndSettled(t *testing.T) {
	t.Parallel()
	storm, result := stormOffice(t, func(honest runner.Office) runner.Office {
		lose := false
		return func(ctx context.Context, c *plan.Cohort, step plan.OfficeStep) (history.Outcome, error) {
			outcome, err := honest(ctx, c, step)
			if lose = !lose; lose && err == nil {
				return history.Unsettled, errors.New("the answer was lost")
			}
			return outcome, err
		}
	})
	if result.Verdict != check.Clean || len(storm.Office) != len(storm.Plan.Office) || storm.Office[0].Outcome != history.Done {
		t.Errorf("%+v after the steps %+v", result, storm.Office)
	}
}

func TestOfficeLeavesNothingToTheNextStormAndIsReplayed(t *testing.T) {
	t.Parallel()
	d := newWorkdir(t)
	d.expect(0, "loadgen office last-seat --out kept"+small, "office", "last-seat")
	d.expect(0, "loadgen report kept", "office")
	d.expect(0, "loadgen replay kept", "office")
}

func TestOfficeIsLeftOutOnATarget(t *testing.T) {
	t.Parallel()
	_, r := run(t, planted(t, plan.Office, func(w http.ResponseWriter, r *http.Request, honest http.Handler) { honest.ServeHTTP(w, r) }))
	if r.Verdict != check.Undetermined || len(r.LeftOut) != 1 || !strings.Contains(r.LeftOut[0].Reason, "throwaway") {
		t.Errorf("%s, and left out were %v", r.Verdict, r.LeftOut)
	}
}
