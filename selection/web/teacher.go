package web

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

const applicantsPerPage = 25

// desk is one page of a teacher's own students.
type desk struct {
	Teacher           selection.Teacher
	Waiting, Accepted int
	ShowsAccepted     bool
	Sealed            bool // lists can still change, so nobody is shown as waiting
	Applicants        []store.Applicant
	// After is the student before this page, and Next its last if there are more.
	After, Next selection.StudentID
}

func (v *visit) teacher() error {
	d := desk{ShowsAccepted: v.query("show") == "accepted"}
	if after := selection.StudentID(v.query("after")); selection.ValidID(after) {
		d.After = after
	}
	if err := v.view(func(tx *store.Tx) error { return d.load(tx, selection.TeacherID(v.reader.ID)) }); err != nil {
		return err
	}
	return render(v, screen{"teacher", selection.Textf("My students"), "teacher.js"}, d)
}

func (d *desk) load(tx *store.Tx, id selection.TeacherID) (err error) {
	state, shown := tx.Cohort.Round.AwaitsAnswer(time.Now())
	if d.Teacher, _, err = tx.Teacher(id); err != nil {
		return err
	}
	if d.Accepted, err = tx.CountApplicants(id, selection.Confirmed); err != nil {
		return err
	}
	if d.Sealed = !shown; shown {
		if d.Waiting, err = tx.CountApplicants(id, state); err != nil {
			return err
		}
	}
	if d.ShowsAccepted {
		state = selection.Confirmed
	} else if d.Sealed {
		return nil
	}
	d.Applicants, err = tx.Applicants(id, state, d.After, applicantsPerPage+1)
	if len(d.Applicants) > applicantsPerPage {
		d.Applicants = d.Applicants[:applicantsPerPage]
		d.Next = d.Applicants[applicantsPerPage-1].Student.ID
	}
	return err
}

func (v *visit) teacherList() error {
	table, err := v.Office.ExportOwnList(v.ctx, selection.TeacherID(v.reader.ID), v.lang)
	if err != nil {
		return err
	}
	return v.download("my-students", table)
}
