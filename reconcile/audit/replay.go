package audit

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// firstVersion is that of a record which no entry has moved.
const firstVersion = 1

// Replay is what the journal says of every student and teacher. Its size
// follows the people, however long the journal is.
type Replay struct {
	students map[selection.StudentID]*replayed
	// capacities has the last one that the journal gave each teacher.
	capacities map[selection.TeacherID]int
	// removed has every teacher who is or was out of the cohort.
	removed map[selection.TeacherID]bool
	// entries counts those added, and last is the highest of their IDs.
	entries int
	last    int64
}

// replayed is one student, as their last entry left them.
type replayed struct {
	selection.Record
	broken *chainBreak
	// mayRestart is set where a repair may have deleted the record, which a
	// later import then makes anew.
	mayRestart bool
}

func newReplay(s *Snapshot) *Replay {
	r := &Replay{
		students:   make(map[selection.StudentID]*replayed, len(s.Records)),
		capacities: map[selection.TeacherID]int{}, removed: map[selection.TeacherID]bool{},
	}
	for _, t := range s.Teachers {
		r.removed[t.ID] = t.Removed
	}
	return r
}

// add takes the journal's next entry that changed something.
func (r *Replay) add(e *selection.Entry) {
	r.entries, r.last = r.entries+1, max(r.last, e.ID)
	if e.Student != "" {
		r.addToStudent(e)
	} else if e.Action == selection.RemoveTeacher {
		r.removed[e.Teacher] = true
	} else if capacity := e.Facts.Capacity; capacity != nil && e.Topic == "" && e.Facts.Type == "" {
		r.capacities[e.Teacher] = capacity.To
	}
}

func (r *Replay) addToStudent(e *selection.Entry) {
	student := r.students[e.Student]
	if student == nil {
		student = &replayed{Record: r.Of(e.Student)}
		r.students[e.Student] = student
	}
	link := links[e.Action]
	gapless := link.mends || student.hasVersion(e.After.Version-1)
	if link.settles {
		student.broken = nil
	} else if student.broken == nil && !link.mends && (!gapless || !link.follows(&student.Record, e, r.removed)) {
		student.broken = &chainBreak{entry: *e, sound: student.Record, undoable: true}
	}
	if student.broken != nil && (!gapless || link.deliberate) {
		student.broken.undoable = false
	}
	student.mayRestart = link.mends && !link.settles && e.After.State == selection.Init
	student.move(e)
}

func (s *replayed) hasVersion(version int64) bool {
	return version == s.Version || (s.mayRestart && version == firstVersion)
}

// move replaces the record's lists and never writes into them, since a break shares them.
func (s *replayed) move(e *selection.Entry) {
	seatBefore := SeatOf(s.Record)
	s.State, s.Teacher, s.Topic, s.Version = e.After.State, e.After.Teacher, e.After.Topic, e.After.Version
	if seat := SeatOf(s.Record); seat == "" {
		s.Round, s.Since, s.Source = e.Round, e.At, ""
	} else if seat != seatBefore {
		s.Round, s.Since, s.Source = e.Round, e.At, sourceOf(e)
	}
	named := func(r selection.Rejection) bool { return r.Choice == e.Choice() }
	switch e.Action {
	case selection.Reject, selection.Bar:
		s.RejectedBy = append(without(s.RejectedBy, named), selection.Rejection{Choice: e.Choice(), Round: e.Round, Office: e.Action == selection.Bar})
	case selection.Lift:
		s.RejectedBy = without(s.RejectedBy, named)
	case selection.Undo:
		s.RejectedBy = without(s.RejectedBy, func(r selection.Rejection) bool { return e.Facts.Undone == selection.Reject && named(r) })
	case selection.Allow:
		s.RejectedBy = without(s.RejectedBy, func(r selection.Rejection) bool { return r.Teacher == e.Teacher })
	case selection.Reset:
		s.RejectedBy = nil
	}
	switch {
	case s.State == selection.Init:
		s.Choices = nil
	case len(e.Choices) > 0:
		s.Choices = e.Choices
	case e.Action == selection.Withdraw:
		s.Choices = without(s.Choices, e.Choice().Covers)
	}
}

// sourceOf tells how the entry's seat was obtained.
func sourceOf(e *selection.Entry) selection.Source {
	switch e.Action {
	case selection.Select, selection.Switch, selection.Undo:
		return selection.FromRush
	case selection.Confirm:
		return selection.FromRanked
	case selection.Place:
		return e.Facts.Source
	}
	return selection.FromOffice
}

// student is in INIT where the journal says nothing of them, or was not read.
func (r *Replay) student(id selection.StudentID) replayed {
	if r != nil && r.students[id] != nil {
		return *r.students[id]
	}
	return replayed{Record: selection.Record{Student: id, State: selection.Init, Version: firstVersion}}
}

// Of is the record that the journal gives a student.
func (r *Replay) Of(id selection.StudentID) selection.Record { return r.student(id).Record }

// seated lists the students who hold a seat by the journal.
func (r *Replay) seated() (ids []selection.StudentID) {
	if r == nil {
		return nil
	}
	for id, student := range r.students {
		if holdsSeat(student.Record) {
			ids = append(ids, id)
		}
	}
	return ids
}

// holdsSeat repeats a rule on purpose, so that the audit does not depend on it.
func holdsSeat(r selection.Record) bool {
	return r.State == selection.Selected || r.State == selection.Confirmed
}

// SeatOf is the teacher whose seat a record holds, if any.
func SeatOf(r selection.Record) selection.TeacherID {
	if holdsSeat(r) {
		return r.Teacher
	}
	return ""
}

// Agree compares what a student would notice. A list counts only while they wait on it.
func Agree(a, b selection.Record) bool {
	return a.State == b.State && a.Teacher == b.Teacher &&
		(a.State != selection.Selecting || slices.Equal(a.Choices, b.Choices))
}

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}
