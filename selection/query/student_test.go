package query_test

import (
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestAStudentsStandingFollowsTheRoster(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := storetest.New(t, url, storetest.Cohort{Teachers: 2, Students: 1, Capacity: 1})
		reader, student, held := query.New(s, time.Now), storetest.Student(0), storetest.Teacher(0)
		storetest.Apply(t, s, storetest.ByStudent(selection.Select, student, held))
		expect := func(name string) {
			t.Helper()
			standing, err := reader.StudentStanding(t.Context(), student)
			must.Succeed(t, err)
			if standing.With.Name != name {
				t.Errorf("with %q, want %q", standing.With.Name, name)
			}
		}
		expect("导师0")

		must.Succeed(t, s.Update(t.Context(), func(tx *store.Tx) error {
			return tx.UpdateTeachers([]selection.Teacher{{ID: held, Name: "renamed"}})
		}))
		expect("renamed")

		// Restoring a backup takes the roster's version back.
		db := storetest.SQL(t, url)
		storetest.Exec(t, db, "UPDATE teacher SET name = 'restored' WHERE id = ?", string(held))
		storetest.Exec(t, db, "UPDATE cohort SET roster_version = roster_version - 1")
		expect("restored")
	})
}
