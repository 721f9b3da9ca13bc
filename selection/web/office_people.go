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
	return render(v, officeScreen("people", text("Students and teachers", "学生与导师")), f)
}
