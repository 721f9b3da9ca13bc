package audit

import (
	"context"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// WatcherLease names the lease that the working watcher holds.
const WatcherLease = "watcher"

// Read takes one consistent snapshot of a cohort and replays its journal. It
// locks nothing and needs only SELECT.
func Read(ctx context.Context, db *store.Store) (s *Snapshot, err error) {
	err = Inspect(ctx, db, func(snap *store.Snapshot) error {
		s, err = readAll(snap)
		return err
	})
	return s, err
}

// Inspect runs read on one consistent snapshot of the database.
func Inspect(ctx context.Context, db *store.Store, read func(*store.Snapshot) error) error {
	if err := db.Inspect(ctx, read); err != nil {
		return selection.Refusef("cannot audit %s: %w", db, err)
	}
	return nil
}

func readAll(snap *store.Snapshot) (*Snapshot, error) {
	s, err := readTables(snap)
	if err != nil {
		return nil, err
	}
	if s.Outbox, err = readBacklog(snap); err != nil {
		return nil, err
	}
	if s.LostRows, err = snap.LostJournalRows(); err != nil {
		return nil, err
	}
	s.Replay = newReplay(s)
	err = snap.EachChange(0, s.Replay.add)
	s.setEditsAside()
	return s, err
}

// readTables reads all but the journal's history.
func readTables(snap *store.Snapshot) (s *Snapshot, err error) {
	if s, err = readOffers(snap); err != nil {
		return nil, err
	}
	if s.FirstTypes, err = snap.FirstTypes(); err != nil {
		return nil, err
	}
	if s.FirstCapacities, err = snap.FirstCapacities(); err != nil {
		return nil, err
	}
	if s.EligibilityEdits, err = snap.EligibilityEdits(); err != nil {
		return nil, err
	}
	if s.Students, err = snap.Students(); err != nil {
		return nil, err
	}
	if s.Records, s.Garbled, err = snap.RecordRows(); err != nil {
		return nil, err
	}
	if s.MissingKeys, err = snap.MissingKeys(); err != nil {
		return nil, err
	}
	if slices.Contains(s.MissingKeys, store.TokenKey) {
		s.RepeatedTokens, err = snap.RepeatedTokens()
	}
	if snap.Cohort.Kind == selection.Control {
		// Otherwise the control would be caught even if no storm harmed it.
		s.Control, s.MissingKeys = true, nil
		s.Unchecked = map[Kind]selection.Text{MissingKey: selection.Textf("a control cohort has no keys")}
	}
	return s, err
}

// readOffers reads the round, the teachers and their topics.
func readOffers(snap *store.Snapshot) (s *Snapshot, err error) {
	s = &Snapshot{Round: snap.Cohort.Round}
	if s.Teachers, s.GarbledQuotas, err = snap.TeacherRows(); err != nil {
		return nil, err
	}
	s.Topics, err = snap.TopicRows()
	return s, err
}

func readBacklog(snap *store.Snapshot) (Backlog, error) {
	messages, oldest, err := snap.OutboxBacklog()
	if err != nil || messages == 0 {
		return Backlog{}, err
	}
	watcher, err := snap.LeaseHolder(WatcherLease, time.Now())
	return Backlog{Messages: messages, Waited: max(time.Since(oldest), 0), Watched: watcher != ""}, err
}

// ReadStudent reads what an audit of one student needs.
func ReadStudent(snap *store.Snapshot, id selection.StudentID) (Census, error) {
	s, err := readOffers(snap)
	if err != nil {
		return Census{}, err
	}
	student, found, err := snap.Student(id)
	if err != nil {
		return Census{}, err
	} else if !found {
		return Census{}, selection.Refusef("there is no student %q: give the ID that `duoselect reconcile` names", id)
	}
	s.Students = []selection.Student{student}
	if s.FirstTypes, err = snap.FirstTypes(); err != nil {
		return Census{}, err
	}
	if s.Records, s.Garbled, err = snap.RecordRows(id); err != nil {
		return Census{}, err
	}
	s.Replay = newReplay(s)
	return NewCensus(s), snap.EachChangeOf([]selection.StudentID{id}, s.Replay.add)
}
