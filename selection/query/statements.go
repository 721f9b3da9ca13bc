package query

import (
	"context"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
)

// StatementFor is a student's statement, if the reader may see it. A reader who may
// not cannot tell whether there is such a student.
func (r *Reader) StatementFor(ctx context.Context, reader selection.Actor, student selection.StudentID) (s api.Statement, shown bool, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) error {
		record, found, err := snap.Record(student)
		switch {
		case err != nil || !found:
			return err
		case reader.Role == selection.RoleTeacher:
			shown = snap.Cohort.Round.Introduces(record, selection.TeacherID(reader.ID), r.now())
		default:
			shown = reader.Role == selection.RoleOffice || reader.ID == string(student)
		}
		if s.Student = student; shown {
			s.Statement, err = snap.Statement(student)
		}
		return err
	})
	return s, shown, err
}

// Profile finds that of a teacher who was not removed.
func (r *Reader) Profile(ctx context.Context, teacher selection.TeacherID) (_ api.Profile, found bool, err error) {
	d, err := r.OfferDetails(ctx, selection.Choice{Teacher: teacher})
	return api.Profile{Teacher: teacher, Areas: d.Teacher.Areas, Introduction: d.Profile.Introduction, Link: d.Profile.Link}, d.Found, err
}
