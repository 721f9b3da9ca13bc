package audit

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// pausePerEntry spaces whole replays so that they take about 1% of a core. Only
// they can notice that an old entry was edited or deleted.
const pausePerEntry = 200 * time.Microsecond

// Follower keeps a replay between audits, so that each reads only the new entries.
type Follower struct {
	replay   *Replay
	cohort   string
	replayed time.Time // when it last began from the first entry
}

// Read takes a snapshot, reading only the journal entries that are new.
func (f *Follower) Read(snap *store.Snapshot, now time.Time) (*Snapshot, error) {
	s, err := readTables(snap)
	if err != nil {
		return nil, err
	}
	return s, f.catchUp(snap, s, now)
}

// catchUp gives s, which snap has just read, its replay.
func (f *Follower) catchUp(snap *store.Snapshot, s *Snapshot, now time.Time) error {
	replay := f.replay
	f.replay = nil // a read that fails midway leaves nothing to build on
	whole := replay == nil || f.cohort != snap.Cohort.ID || now.Sub(f.replayed) >= time.Duration(replay.entries)*pausePerEntry
	if whole {
		replay, f.cohort, f.replayed = newReplay(s), snap.Cohort.ID, now
	}
	s.Replay, replay.firstTypes = replay, s.FirstTypes
	err := snap.EachChange(replay.last, replay.add)
	if s.setEditsAside(); err == nil && !whole {
		err = replaySuspects(snap, s)
	}
	if err == nil {
		f.replay = replay
	}
	return err
}

// replaySuspects reads again all entries of whoever seems damaged. IDs are not
// in commit order, so an entry may have come in behind those already read.
func replaySuspects(snap *store.Snapshot, s *Snapshot) error {
	c := NewCensus(s)
	suspects := without(c.everyStudent(), func(id selection.StudentID) bool { return c.flawOf(id) == nil })
	for _, id := range suspects {
		delete(s.Replay.students, id)
	}
	return snap.EachChangeOf(suspects, s.Replay.addToStudent)
}
