package web

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

// studentPage is a student's standing, and the part of it that the script reads.
type studentPage struct {
	query.StudentStanding
	ForScript scriptStanding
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
	s, err := v.Query.StudentStanding(v.ctx, selection.StudentID(v.reader.ID))
	if err != nil {
		return err
	}
	v.cohort = s.Cohort
	page := studentPage{s, scriptStanding{State: s.Record.State, Version: s.Record.Version, Seat: s.Record.Seat(), Barred: s.Barred}}
	if s.Record.State == selection.Selecting {
		page.ForScript.Choices = selection.TeachersOf(s.Record.Choices)
	}
	return render(v, screen{"student", selection.Textf("Choose an advisor"), "student.js"}, page)
}
