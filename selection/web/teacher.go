package web

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

const applicantsPerPage = 25

// teacherPage is one page of a teacher's own students.
type teacherPage struct {
	query.TeacherStanding
	ShowsAccepted bool
	After         selection.StudentID // the student before this page
}

func (v *visit) teacher() error {
	request := query.PageRequest{Teacher: selection.TeacherID(v.reader.ID), Accepted: v.query("show") == "accepted", Size: applicantsPerPage}
	if after := selection.StudentID(v.query("after")); selection.ValidID(after) {
		request.After = after
	}
	s, err := v.Query.TeacherStanding(v.ctx, request)
	if err != nil {
		return err
	}
	v.cohort = s.Cohort
	return render(v, screen{"teacher", selection.Textf("My students"), "teacher.js"}, teacherPage{s, request.Accepted, request.After})
}

func (v *visit) teacherList() error {
	table, err := v.Office.Registrar().ExportOwnList(v.ctx, selection.TeacherID(v.reader.ID), v.lang)
	if err != nil {
		return err
	}
	return v.download("my-students", table)
}
