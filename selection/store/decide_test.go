package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	. "github.com/duoselect/duoselect/selection/store/storetest" //nolint:revive // reads as this package's own vocabulary
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// decide applies commands as a server does, and then ends the transaction with last.
func decide(t *testing.T, s *store.Store, last error, commands ...*selection.Command) (outcomes []selection.Outcome, err error) {
	err = s.Decide(t.Context(), store.Locking, func(tx *store.Tx) (err error) {
		outcomes, err = tx.Apply(commands...)
		return errors.Join(err, last)
	})
	return outcomes, err
}

func TestAFailedDecisionLeavesNothingForTheNextToCommit(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s, db := New(t, url, Cohort{Teachers: 1, Students: 2, Capacity: 2}), SQL(t, url)
		failure := errors.New("after the writes")
		if _, err := decide(t, s, failure, ByStudent(selection.Select, Student(0), Teacher(0))); !errors.Is(err, failure) {
			t.Fatalf("got %v", err)
		}
		_, err := decide(t, s, nil, ByStudent(selection.Select, Student(1), Teacher(0)))
		must.Succeed(t, err)
		if rows, held := Count(t, db, "SELECT COUNT(*) FROM journal"), Count(t, db, "SELECT capacity - remain FROM teacher"); rows != 1 || held != 1 {
			t.Errorf("%d journal rows and %d seats held, want the second decision alone", rows, held)
		}
	})
}

func TestASignInFromAnEarlierRosterDecidesNothing(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s, db := New(t, url, Cohort{Teachers: 1, Students: 2, Capacity: 2}), SQL(t, url)
		early, present := ByStudent(selection.Select, Student(0), Teacher(0)), ByStudent(selection.Select, Student(1), Teacher(0))
		present.Roster = read(t, s, func(snap *store.Snapshot) (selection.Roster, error) { return snap.Cohort.Roster(), nil })
		early.Roster = selection.Roster{Cohort: present.Roster.Cohort, Version: present.Roster.Version - 1}
		got, err := decide(t, s, nil, early, present)
		must.Succeed(t, err)
		if !got[0].Outdated || got[0].Code != selection.Busy || got[1].Code != selection.OK || Count(t, db, "SELECT COUNT(*) FROM journal") != 1 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestADecisionNeedsItsCohort(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := New(t, url, Cohort{Teachers: 1, Students: 1, Capacity: 1})
		Exec(t, SQL(t, url), "DELETE FROM cohort")
		if _, err := decide(t, s, nil, ByStudent(selection.Select, Student(0), Teacher(0))); !errors.Is(err, store.ErrNoCohort) {
			t.Errorf("got %v", err)
		}
	})
}

func TestNothingIsDecidedInADeletedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cohort.db")
	old := New(t, path, Cohort{Teachers: 1, Students: 1, Capacity: 1})
	for _, suffix := range []string{"", "-wal", "-shm"} {
		must.Succeed(t, os.Remove(path+suffix))
	}
	New(t, path, Cohort{Teachers: 1, Students: 1, Capacity: 1})
	_, err := decide(t, old, nil, ByStudent(selection.Select, Student(0), Teacher(0)))
	for _, err := range []error{err, old.CheckWritable(t.Context())} {
		if err == nil || !strings.Contains(err.Error(), "deleted, moved or replaced") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAWriteThatFailsStopsTheCommitBehindIt(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s, db := New(t, url, Cohort{Teachers: 1, Students: 1, Capacity: 1}), SQL(t, url)
		Exec(t, db, "DROP TABLE outbox") // the last to be written
		_, err := decide(t, s, nil, ByStudent(selection.Select, Student(0), Teacher(0)))
		if held := Count(t, db, "SELECT COUNT(*) FROM choose_record WHERE status <> 'INIT'"); err == nil || held != 0 {
			t.Errorf("got %v and %d seats held", err, held)
		}
	})
}

func TestAVersionThatMovedStopsADecisionWithoutLocks(t *testing.T) {
	url := need.MySQL(t)
	s, db := New(t, url, Cohort{Teachers: 1, Students: 2, Capacity: 1}), SQL(t, url)
	err := s.Decide(t.Context(), store.LockFree, func(tx *store.Tx) error {
		_, err := tx.Apply(ByStudent(selection.Select, Student(0), Teacher(0)))
		Apply(t, s, ByStudent(selection.Select, Student(1), Teacher(0))) // before the first's writes are sent
		return err
	})
	if held := Count(t, db, "SELECT COUNT(*) FROM choose_record WHERE status <> 'INIT'"); !errors.Is(err, store.ErrConflict) || held != 1 {
		t.Errorf("got %v and %d seats held", err, held)
	}
}
