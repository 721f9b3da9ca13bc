package query

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

// Me is a signed-in caller, before anything is kept back from them.
type Me struct {
	shown  api.Me
	record selection.Record
}

// Me reads a caller in one statement, without the cohort, since everyone in a rush asks for it.
// Only an open application costs more.
func (r *Reader) Me(ctx context.Context, caller selection.Actor) (me Me, err error) {
	shown := &me.shown
	shown.Role, shown.ID = caller.Role, caller.ID
	switch caller.Role {
	case selection.RoleStudent:
		me.record, shown.Name, err = r.store.NamedRecord(ctx, selection.StudentID(caller.ID))
		if record := me.record; err == nil && record.State == selection.Selecting && len(record.Choices) == 0 {
			shown.Full, err = r.store.FullLimit(ctx, selection.Seat{Choice: record.Choice(), Type: record.Type})
		}
	case selection.RoleTeacher:
		var t selection.Teacher
		t, _, err = r.store.Teacher(ctx, selection.TeacherID(caller.ID))
		shown.Name, shown.Teacher, shown.Version, shown.Capacity, shown.Remain = t.Name, t.ID, t.Version, &t.Capacity, &t.Remain
		shown.Quotas = quotasOf(t, selection.Round{}) // their own are never sealed
	default:
	}
	return me, err
}

// Shown is what the caller may know at now. Read round after Me, so that it
// is no older than any decision that it must keep back.
func (m *Me) Shown(round selection.Round, now time.Time) api.Me {
	me := m.shown
	if me.Role == selection.RoleStudent {
		record := m.record.ShownToStudent(round, now)
		me.Major, me.State, me.Teacher, me.Version, me.Choices = record.Major, record.State, record.Teacher, record.Version, selection.TeachersOf(record.Choices)
		me.Type, me.Topic, me.Topics, me.Incomplete = record.Type, record.Topic, selection.TopicsOf(record.Choices), round.Incomplete(record)
	}
	return me
}
