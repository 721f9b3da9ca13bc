package repair

import (
	"testing"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestHealingYieldsToASeatWipedSinceTheAudit(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		db, admin := storetest.New(t, url, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 2}), storetest.SQL(t, url)
		storetest.Apply(t, db, storetest.ByStudent(selection.Select, storetest.Student(0), "T0000"))
		storetest.Exec(t, admin, "UPDATE teacher SET remain = 0")
		s, err := audit.Read(t.Context(), db)
		must.Succeed(t, err)
		drifts, _ := audit.Healable(s, audit.Audit(s))

		storetest.Exec(t, admin, "UPDATE choose_record SET status = 'INIT', teacher_id = NULL")
		done, err := Heal(t.Context(), db, drifts)
		if err != nil || len(drifts) != 1 || len(done) > 0 {
			t.Errorf("healing %v did %+v, with error %v", drifts, done, err)
		}
	})
}
