package store_test

import (
	"fmt"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	. "github.com/duoselect/duoselect/selection/store/storetest" //nolint:revive // reads as this package's own vocabulary
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestABatchWaitsOnlyForTheRowsThatItNames(t *testing.T) {
	for name, database := range map[string]func(testing.TB) string{"mysql": need.MySQL, "mariadb": need.MariaDB} {
		t.Run(name, func(t *testing.T) {
			// With nearly all rows wanted, either database would sooner scan the table.
			const students, teachers, locked = 1001, 20, 7
			url := database(t)
			s, db := New(t, url, Cohort{Teachers: teachers, Students: students, Capacity: students}), SQL(t, url)
			Exec(t, db, "ANALYZE TABLE teacher, choose_record")
			admin, err := db.BeginTx(t.Context(), nil)
			must.Succeed(t, err)
			defer admin.Rollback()
			for _, change := range []string{"teacher SET name = '' WHERE id = 'T0007'", "choose_record SET since = 1 WHERE student_id = 'S000007'"} {
				_, err = admin.ExecContext(t.Context(), "UPDATE "+change)
				must.Succeed(t, err)
			}
			var others []*selection.Command
			for i := range students {
				if i != locked {
					others = append(others, ByStudent(selection.Select, Student(i), Teacher((locked+1+i%(teachers-1))%teachers)))
				}
			}
			must.Eventually(t, "the others are decided", func() bool { _, err := decide(t, s, nil, others...); return err == nil })

			blocked := []*selection.Command{others[0], ByStudent(selection.Select, Student(locked), Teacher(locked)), ByStudent(selection.Select, "nobody", "nobody")}
			if _, err := decide(t, s, nil, blocked...); !store.LockTimedOut(err) {
				t.Errorf("got %v, want a lock timeout", err)
			}
			rows, err := s.LockedAmong(t.Context(), store.RowsOf(blocked...))
			if got := fmt.Sprint(rows); err != nil || got != "[choose_record S000007 teacher T0007]" {
				t.Errorf("the locked rows are %s: %v", got, err)
			}
		})
	}
}
