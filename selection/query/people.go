package query

import (
	"context"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Found is the people who fit a search, the removed too.
type Found struct {
	Cohort   selection.Cohort
	Query    string
	Teachers []selection.Teacher
	Students []selection.Student
}

// Search finds those who have every word of text in their ID, name, and department or major.
func (r *Reader) Search(ctx context.Context, text string) (f Found, err error) {
	f.Query = text
	f.Cohort, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		if f.Teachers, err = snap.Teachers(); err != nil {
			return err
		}
		f.Students, err = snap.Students()
		return err
	})
	// Keys have no spaces, so 王芳 finds a name that is padded as 王 芳.
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = selection.NameKey(word)
	}
	misses := func(about ...string) bool {
		all := selection.NameKey(strings.Join(about, "\x00"))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
	}
	f.Teachers = slices.DeleteFunc(f.Teachers, func(t selection.Teacher) bool { return misses(string(t.ID), t.Name, t.Department) })
	f.Students = slices.DeleteFunc(f.Students, func(s selection.Student) bool { return misses(string(s.ID), s.Name, s.Major) })
	return f, err
}
