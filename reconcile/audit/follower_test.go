package audit

import (
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestTheFollowerReadsOnlyNewEntriesAndMissesNone(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		db, admin := storetest.New(t, url, storetest.Cohort{Teachers: 2, Students: 3, Capacity: 3}), storetest.SQL(t, url)
		var journal Follower
		now := time.Now() // it stands still, so that no whole replay falls due
		want := func(when string, findings, entries int) {
			t.Helper()
			must.Succeed(t, db.View(t.Context(), func(snap *store.Snapshot) error {
				s, err := readTables(snap)
				must.Succeed(t, err)
				must.Succeed(t, journal.catchUp(snap, s, now))
				if got := Audit(s).Findings; len(got) != findings || s.Replay.entries != entries {
					t.Fatalf("%s: read %d entries, and found %+v", when, s.Replay.entries, got)
				}
				return nil
			}))
		}
		choose := func(student int) {
			storetest.Apply(t, db, storetest.ByStudent(selection.Select, storetest.Student(student), "T0000"))
		}
		choose(0)
		want("at first", 0, 1)

		choose(1)
		storetest.Exec(t, admin, "UPDATE journal SET id = -1 WHERE student_id = 'S000001'")
		want("after an entry that committed late", 0, 1)

		storetest.Exec(t, admin, "UPDATE choose_record SET status = 'CONFIRMED' WHERE student_id = 'S000000'")
		choose(2)
		want("after an edit", 1, 2)
	})
}
