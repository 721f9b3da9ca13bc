package web

import (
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
	query.Assignable // empty for a teacher
}

func (v *visit) person() error {
	history, err := v.Query.History(v.ctx, selection.Role(v.query("role")), v.query("id"), v.pageNumber())
	if err != nil {
		return err
	}
	page := personPage{timeline: v.timeline(history)}
	if page.Role == selection.RoleStudent {
		if page.Assignable, err = v.Query.Assignable(v.ctx, selection.StudentID(page.ID)); err != nil {
			return err
		}
		v.cohort = page.Cohort
	}
	return render(v, officeScreen("person", selection.Verbatim(page.Name)), page)
}
