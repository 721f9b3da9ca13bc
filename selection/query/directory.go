package query

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

const directoryTimeout = 10 * time.Second

// directory is the teachers of one version of the roster. It spares every student's
// page from reading every teacher. Their seats are out of date.
type directory struct {
	roster selection.Roster
	byID   map[selection.TeacherID]selection.Teacher
}

// directoryOf returns the directory of a roster that was just read, or of a later one.
func (r *Reader) directoryOf(roster selection.Roster) (*directory, error) {
	if d, _ := r.directory.Last(); d != nil && d.roster == roster {
		return d, nil
	}
	return r.directory.Get(0, directoryTimeout)
}

func (r *Reader) loadDirectory(ctx context.Context, _ *directory) (*directory, error) {
	d := new(directory)
	var teachers []selection.Teacher
	cohort, err := r.view(ctx, func(snap *store.Snapshot) (err error) {
		teachers, err = snap.Teachers()
		return err
	})
	d.roster, d.byID = cohort.Roster(), Keyed(teachers, func(t selection.Teacher) selection.TeacherID { return t.ID })
	return d, err
}

// teacher finds a teacher, and names by their ID one whom the roster lacks.
func (d *directory) teacher(id selection.TeacherID) selection.Teacher {
	if teacher, ok := d.byID[id]; ok {
		return teacher
	}
	return selection.Teacher{ID: id, Name: string(id)}
}
