package loadgen_test

import (
	"slices"
	"testing"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestFaultsFromOutsideAreFeltAndEndClean(t *testing.T) {
	t.Parallel()
	// A pause shows only as a wait. The others must show in an outcome too, whatever the rig believes it did.
	for _, c := range []struct {
		line, outcome string
		programs      []string
	}{
		{"duplicates --fault skew-clock", "token_expired", nil},
		{"churn --fault disk-full", "busy", []string{"nsenter"}},
		{"last-seat --fault pause-server", "ok", nil},
		{"topics --env local --fault lock-row,partition-db", "busy", []string{"mysqld", "redis-server"}},
	} {
		t.Run(c.line, func(t *testing.T) {
			t.Parallel()
			for _, program := range c.programs {
				if need.Program(t, program); program == "nsenter" {
					need.Unshare(t)
				}
			}
			for _, storm := range newWorkdir(t).report(0, "loadgen --servers 2"+small+" "+c.line).Storms {
				if len(storm.Fault.Injections) == 0 || storm.Outcomes[c.outcome] == 0 {
					t.Errorf("%s had the injections %v and the outcomes %v", storm.Name, storm.Fault.Injections, storm.Outcomes)
				}
			}
		})
	}
}

func TestTheTokensOfASkewedClockDoNotReachTheNextStorm(t *testing.T) {
	t.Parallel()
	storms := newWorkdir(t).report(0, "loadgen mixed --fault skew-clock,drop-replies --servers 2"+small).Storms
	if skewed, next := storms[0], storms[1]; skewed.Fault.Name != string(rig.SkewClock) || next.Outcomes["token_expired"] > 0 {
		t.Errorf("%s had %v, and %s then had %v", skewed.Name, skewed.Outcomes, next.Name, next.Outcomes)
	}
}

func TestAFaultThatCannotBeMadeIsNamed(t *testing.T) {
	t.Parallel()
	d := newWorkdir(t)
	d.expect(1, "loadgen rush --fault lock-row"+small, "lock-row fault cannot be made", "needs MySQL")
	if err := (rig.Spec{Env: testenv.Options{Kind: testenv.Containers}}).CanMake(rig.DiskFull); err == nil {
		t.Error("a container's disk is said to be fillable")
	}
	// One student cannot fill a teacher, so no storm is spent on this.
	r := d.report(1, "loadgen churn --fault all --teachers 1 --students 1 --capacity 5")
	for fault, want := range map[rig.Fault]bool{rig.PartitionDB: true, rig.LockRow: true, rig.KillRedis: true, rig.KillServer: false} {
		if named := slices.ContainsFunc(r.LeftOut, func(out history.LeftOut) bool { return out.Name() == string(fault) }); named != want {
			t.Errorf("%s: left out were %v", fault, r.LeftOut)
		}
	}
}
