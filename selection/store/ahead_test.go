package store_test

import (
	"errors"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	. "github.com/duoselect/duoselect/selection/store/storetest" //nolint:revive // reads as this package's own vocabulary
	"github.com/duoselect/duoselect/testenv/need"
)

// rival is a turn during whose wait another transaction commits.
type rival struct {
	expected store.Seats
	commit   func()
}

func (r rival) Expected() store.Seats { return r.expected }
func (rival) Decided(store.Seats)     {}
func (r rival) Await()                { r.commit() }

func forecastOf(t selection.Teacher) store.Seats {
	return store.Seats{Teachers: map[selection.TeacherID]selection.Teacher{t.ID: t}}
}

func TestWorkingAheadCountsOnlyWhatHoldsUnderTheLocks(t *testing.T) {
	filled := forecastOf(selection.Teacher{ID: Teacher(0), Capacity: 1, Version: 2})
	roomy := forecastOf(selection.Teacher{ID: Teacher(0), Capacity: 9, Remain: 7, Version: 1})
	for name, c := range map[string]struct {
		capacity   int
		expected   store.Seats
		rivalTakes bool
		want       selection.Code // empty if misjudged
		held       int
	}{
		"a rival leaves a seat":         {2, store.Seats{}, true, selection.OK, 2},
		"a rival takes the last":        {1, store.Seats{}, true, "", 1},
		"as the batch before meant to":  {1, filled, true, selection.Full, 1},
		"the batch before came to none": {1, filled, false, "", 0},
		"nobody else came":              {1, store.Seats{}, false, selection.OK, 1},
		"an old forecast decides alike": {2, roomy, false, selection.OK, 1},
		"an old forecast has seats":     {1, roomy, true, "", 1},
	} {
		t.Run(name, func(t *testing.T) {
			url := need.MySQL(t)
			s, db := New(t, url, Cohort{Teachers: 1, Students: 2, Capacity: c.capacity}), SQL(t, url)
			turn := rival{c.expected, func() {
				if c.rivalTakes {
					Apply(t, s, ByStudent(selection.Select, Student(1), Teacher(0)))
				}
			}}
			taking := withToken(ByStudent(selection.Select, Student(0), Teacher(0)))
			var got []selection.Outcome
			err := s.Decide(t.Context(), store.Locking, func(tx *store.Tx) (err error) {
				got, err = tx.ApplyAhead(turn, taking, taking)
				return err
			})
			rows := Count(t, db, "SELECT COUNT(*) FROM journal WHERE student_id = ?", string(Student(0)))
			if c.want == "" && (!errors.Is(err, store.ErrMisjudged) || rows != 0) {
				t.Errorf("got %v and %d journal rows, want it undone", err, rows)
			}
			if c.want != "" && (err != nil || got[0].Code != c.want || got[0].Replayed || !got[1].Replayed || rows != 1) {
				t.Errorf("got %+v, %v and %d journal rows", got, err, rows)
			}
			held := Count(t, db, "SELECT COUNT(*) FROM choose_record WHERE status = 'SELECTED'")
			if counted := Count(t, db, "SELECT capacity - remain FROM teacher"); held != c.held || counted != c.held {
				t.Errorf("%d are held and %d counted, want %d", held, counted, c.held)
			}
		})
	}
}

func TestAForecastFromBeforeATeacherChoseMajorsSeatsNobody(t *testing.T) {
	url := need.MySQL(t)
	s, db := New(t, url, Cohort{Teachers: 1, Students: 1, Capacity: 1}), SQL(t, url)
	Exec(t, db, `UPDATE teacher SET majors = '["another major"]'`)
	turn := rival{forecastOf(selection.Teacher{ID: Teacher(0), Capacity: 1, Remain: 1, Version: 1}), func() {}}
	err := s.Decide(t.Context(), store.Locking, func(tx *store.Tx) error {
		_, err := tx.ApplyAhead(turn, withToken(ByStudent(selection.Select, Student(0), Teacher(0))))
		return err
	})
	if !errors.Is(err, store.ErrMisjudged) {
		t.Errorf("got %v, want it undone", err)
	}
}
