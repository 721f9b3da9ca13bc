package reconcile

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Replay is every student's record as the journal says it should be. Its size
// follows the students, however long the journal is.
type Replay map[selection.StudentID]*selection.Record

// Add takes the journal's next entry.
func (r Replay) Add(e *selection.Entry) {
	if e.Code != selection.OK || e.Student == "" || e.After.State == "" {
		return
	}
	record := r[e.Student]
	if record == nil {
		record = &selection.Record{Student: e.Student}
		r[e.Student] = record
	}
	seatBefore := seatOf(*record)
	record.State, record.Teacher, record.Version = e.After.State, e.After.Teacher, e.After.Version
	if seat := seatOf(*record); seat == "" {
		record.Round, record.Since, record.Source = e.Round, e.At, ""
	} else if seat != seatBefore {
		record.Round, record.Since, record.Source = e.Round, e.At, sourceOf(e)
	}
	switch e.Action {
	case selection.Reject:
		record.RejectedBy = append(record.RejectedBy, e.Teacher)
	case selection.Reset:
		record.RejectedBy = nil
	}
	switch {
	case record.State == selection.Init:
		record.Choices = nil
	case len(e.Choices) > 0:
		record.Choices = e.Choices
	case e.Action == selection.Withdraw:
		record.Choices = without(record.Choices, func(id selection.TeacherID) bool { return id == e.Teacher })
	}
}

// sourceOf tells how the entry's seat was obtained.
func sourceOf(e *selection.Entry) selection.Source {
	switch e.Action {
	case selection.Select, selection.Switch:
		return selection.FromRush
	case selection.Confirm:
		return selection.FromRanked
	case selection.Place:
		return selection.Source(e.Detail)
	}
	return selection.FromOffice
}

// of is INIT for a student of whom the journal says nothing.
func (r Replay) of(id selection.StudentID) selection.Record {
	if record := r[id]; record != nil {
		return *record
	}
	return selection.Record{Student: id, State: selection.Init}
}

// holdsSeat and seatOf repeat what the rules know, on purpose.
func holdsSeat(r selection.Record) bool {
	return r.State == selection.Selected || r.State == selection.Confirmed
}

func seatOf(r selection.Record) selection.TeacherID {
	if holdsSeat(r) {
		return r.Teacher
	}
	return ""
}

// agree compares what a student would notice. A list counts only while they wait on it.
func agree(a, b selection.Record) bool {
	return a.State == b.State && a.Teacher == b.Teacher &&
		(a.State != selection.Selecting || slices.Equal(a.Choices, b.Choices))
}

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}
