package web

import (
	"cmp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

func (v *visit) people() error {
	found, err := v.Query.Search(v.ctx, v.field("q"))
	if err != nil {
		return err
	}
	v.cohort = found.Cohort
	return render(v, officeScreen("people", selection.Textf("Students and teachers")), found)
}

// personPage is one student or teacher, with what the forms of their exceptions need.
type personPage struct {
	timeline
	StudentFile query.StudentFile // empty for a teacher
	TeacherFile query.TeacherFile // empty for a student
}

func (v *visit) person() error {
	history, err := v.Query.History(v.ctx, selection.Role(v.query("role")), v.query("id"), v.pageNumber())
	if err != nil {
		return err
	}
	page := personPage{timeline: v.timeline(history)}
	if page.Role == selection.RoleStudent {
		page.StudentFile, err = v.Query.StudentFile(v.ctx, selection.StudentID(page.ID))
	} else {
		page.TeacherFile, err = v.Query.TeacherFile(v.ctx, selection.TeacherID(page.ID))
	}
	if err != nil {
		return err
	}
	v.cohort = cmp.Or(page.StudentFile.Cohort, page.TeacherFile.Cohort)
	return render(v, officeScreen("person", who(page.Name, page.ID)), page)
}

// topicOptions fills the field for a topic once a teacher is chosen, since all topics would not fit on a page.
func (v *visit) topicOptions() error {
	file, err := v.Query.TeacherFile(v.ctx, selection.TeacherID(v.query("teacher")))
	if err != nil {
		return err
	}
	return render(v, screen{name: "topic options"}, file.Limits)
}
