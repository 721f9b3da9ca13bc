package query

import (
	"context"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// StudentStanding is where a student stands, as far as they may know it.
// Its teachers' seats are out of date: TeacherList has those.
type StudentStanding struct {
	Cohort     selection.Cohort
	Student    selection.Student
	Record     selection.Record
	Seat       selection.Teacher
	Choices    []selection.Teacher
	DeclinedBy []selection.Teacher
	Barred     []selection.TeacherID // those who declined the student, or do not take their major
	Chose      bool                  // with or without luck; known only for a student who has nothing
}

// StudentStanding reads what a student's page shows.
func (r *Reader) StudentStanding(ctx context.Context, id selection.StudentID) (s StudentStanding, err error) {
	if s.Cohort, err = r.view(ctx, func(snap *store.Snapshot) error { return s.read(snap, id, r.now()) }); err != nil {
		return s, err
	}
	// The snapshot has ended, so that nobody holds one connection while waiting for another.
	teachers, err := r.directoryOf(s.Cohort.Roster())
	if err != nil {
		return s, err
	}
	s.Seat, s.Choices, s.DeclinedBy = teachers.teacher(s.Record.Seat()), teachers.each(selection.TeachersOf(s.Record.Choices)), teachers.each(selection.TeachersOf(s.Record.RejectedBy.Choices()))
	s.Barred = slices.Concat(teachers.notTaking(s.Record.Major), selection.TeachersOf(s.Record.RejectedBy.Choices()))
	return s, nil
}

func (s *StudentStanding) read(snap *store.Snapshot, id selection.StudentID, now time.Time) (err error) {
	if s.Student, _, err = snap.Student(id); err != nil {
		return err
	}
	record, _, err := snap.Record(id)
	if err != nil {
		return err
	}
	round := snap.Cohort.Round
	s.Record = record.ShownToStudent(round, now)
	if s.Record.State != selection.Init || round.Phase(now) == selection.PhaseUpcoming {
		return nil
	}
	choosers, err := snap.Choosers(id)
	s.Chose = choosers[id]
	return err
}
