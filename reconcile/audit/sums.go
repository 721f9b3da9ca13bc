package audit

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// sums are what the database can total from its indexes: cheap enough to read
// every few seconds during a rush, and wrong after nearly any damage.
type sums struct {
	round       selection.Round
	teachers    []selection.Teacher
	records     []store.RecordCount
	students    int
	missingKeys []store.Key
}

// SumsAddUp reports whether the database's totals give no reason to read the records.
func SumsAddUp(snap *store.Snapshot) (bool, error) {
	s, err := readSums(snap)
	return err == nil && s.addUp(), err
}

func readSums(snap *store.Snapshot) (s sums, err error) {
	s.round = snap.Cohort.Round
	if s.teachers, err = snap.Teachers(); err != nil {
		return s, err
	}
	if s.records, err = snap.CountRecords(); err != nil {
		return s, err
	}
	if s.students, err = snap.RosterSize(); err != nil {
		return s, err
	}
	s.missingKeys, err = snap.MissingKeys()
	return s, err
}

func (s sums) addUp() bool {
	c := NewCensus(&Snapshot{Round: s.round, Teachers: s.teachers})
	held, records := map[selection.TeacherID]int{}, 0
	for _, count := range s.records {
		r := selection.Record{State: count.State, Teacher: count.Teacher}
		if c.flawOfStanding(r) != nil {
			return false
		}
		held[SeatOf(r)] += count.Records
		records += count.Records
	}
	for _, t := range s.teachers {
		if !SeatsAddUp(t, held[t.ID]) {
			return false
		}
	}
	return records == s.students && len(s.missingKeys) == 0
}

// SeatsAddUp reports whether a teacher is within capacity and has the right remain.
func SeatsAddUp(t selection.Teacher, held int) bool {
	return held <= t.Capacity && t.Remain == t.Capacity-held
}
