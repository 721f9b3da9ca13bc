package query

import (
	"context"

	"github.com/duoselect/duoselect/selection/store"
)

// FirstRun is how far the office has come toward its first round.
type FirstRun struct{ store.Headcount }

// HasRosters reports whether there are both teachers and students.
func (f FirstRun) HasRosters() bool { return f.Teachers > 0 && f.Students > 0 }

// WithoutCode counts the teachers and students who have no access code.
func (f FirstRun) WithoutCode() int { return f.Teachers + f.Students - f.WithCode }

// FirstRun reads what the office has set up so far.
func (r *Reader) FirstRun(ctx context.Context) (f FirstRun, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		f.Headcount, err = snap.Headcount()
		return err
	})
	return f, err
}
