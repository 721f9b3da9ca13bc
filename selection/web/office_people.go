package web

import (
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// found is the people who fit a search.
type found struct {
	Query    string
	Teachers []selection.Teacher
	Students []selection.Student
}

func (v *visit) people() error {
	f := found{Query: v.field("q")}
	err := v.view(func(tx *store.Tx) (err error) {
		if f.Teachers, err = tx.Teachers(); err != nil {
			return err
		}
		f.Students, err = tx.Students()
		return err
	})
	if err != nil {
		return err
	}
	words := strings.Fields(strings.ToLower(f.Query))
	misses := func(about ...string) bool {
		all := strings.ToLower(strings.Join(about, " "))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
	}
	f.Teachers = slices.DeleteFunc(f.Teachers, func(t selection.Teacher) bool { return misses(string(t.ID), t.Name, t.Department) })
	f.Students = slices.DeleteFunc(f.Students, func(s selection.Student) bool { return misses(string(s.ID), s.Name, s.Major) })
	return render(v, officeScreen("people", selection.Textf("Students and teachers")), f)
}

// dossier is one student or teacher, with what the forms of their exceptions need.
type dossier struct {
	timeline
	HoldsSeat bool
	Teachers  []selection.Teacher // whom a student can be assigned to
}

func (v *visit) person() error {
	history, err := v.Query.History(v.ctx, selection.Role(v.query("role")), v.query("id"), v.pageNumber())
	if err != nil {
		return err
	}
	d := dossier{timeline: v.timeline(history)}
	if d.Role == selection.RoleStudent {
		if err := v.view(d.loadSeats); err != nil {
			return err
		}
	}
	return render(v, officeScreen("person", selection.Verbatim(d.Name)), d)
}

func (d *dossier) loadSeats(tx *store.Tx) error {
	record, _, err := tx.Record(selection.StudentID(d.ID))
	if err != nil {
		return err
	}
	teachers, err := tx.Teachers()
	d.HoldsSeat, d.Teachers = record.State.HoldsSeat(), slices.DeleteFunc(teachers, func(t selection.Teacher) bool { return t.Removed })
	return err
}
