package web

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// standing is where a student stands, as far as they may know it.
type standing struct {
	Student    selection.Student
	Record     selection.Record
	Seat       selection.Teacher
	Choices    []selection.Teacher
	DeclinedBy []selection.Teacher
	Chose      bool // with or without luck; known only for a student who has nothing
	ForScript  scriptStanding
}

// scriptStanding is what student.js needs in order to label buttons and send decisions.
type scriptStanding struct {
	State   selection.State       `json:"state"`
	Version int64                 `json:"version"`
	Seat    selection.TeacherID   `json:"seat"`
	Choices []selection.TeacherID `json:"choices,omitempty"`
	Barred  []selection.TeacherID `json:"barred,omitempty"`
}

func (v *visit) student() error {
	var s standing
	err := v.view(func(tx *store.Tx) (err error) {
		s, err = v.loadStanding(tx)
		return err
	})
	if err != nil {
		return err
	}
	return render(v, screen{"student", selection.Textf("Choose an advisor"), "student.js"}, s)
}

func (v *visit) loadStanding(tx *store.Tx) (s standing, err error) {
	id, round := selection.StudentID(v.reader.ID), tx.Cohort.Round
	teachers, err := v.directory.load(tx)
	if err != nil {
		return s, err
	}
	if s.Student, _, err = tx.Student(id); err != nil {
		return s, err
	}
	record, _, err := tx.Record(id)
	if err != nil {
		return s, err
	}
	shown := record.ShownToStudent(round, time.Now())
	s.Record = shown
	s.Seat, s.Choices, s.DeclinedBy = teachers.teacher(shown.Seat()), teachers.each(shown.Choices), teachers.each(shown.RejectedBy)
	s.ForScript = scriptStanding{
		State: shown.State, Version: shown.Version, Seat: shown.Seat(),
		Barred: slices.Concat(teachers.notTaking(shown.Major), shown.RejectedBy),
	}
	if shown.State == selection.Selecting {
		s.ForScript.Choices = shown.Choices
	}
	if shown.State == selection.Init && round.Phase(time.Now()) != selection.PhaseUpcoming {
		choosers, err := tx.Choosers(id)
		s.Chose = choosers[id]
		return s, err
	}
	return s, nil
}
