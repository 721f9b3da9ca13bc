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
	// limits has what the journal last made of those that it changed.
	limits map[selection.LimitID]recordedLimit
	// departed has every teacher who is or was out of the cohort, and every topic that is or was not on offer.
	departed map[selection.Choice]bool
	// passes has the last pass that each round began.
	passes     map[int64]int
	firstTypes map[selection.StudentID]string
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
		students: make(map[selection.StudentID]*replayed, len(s.Records)),
		limits:   map[selection.LimitID]recordedLimit{}, departed: map[selection.Choice]bool{}, passes: map[int64]int{}, firstTypes: s.FirstTypes,
	}
	for _, t := range s.Teachers {
		if t.Removed {
			r.departed[selection.Choice{Teacher: t.ID}] = true
		}
	}
	for _, t := range s.Topics {
		if t.Status != selection.TopicApproved {
			r.departed[t.Choice()] = true
		}
	}
	return r
}

// add takes the journal's next entry that changed something.
func (r *Replay) add(e *selection.Entry) {
	r.entries, r.last = r.entries+1, max(r.last, e.ID)
	if e.Facts.Pass > 0 {
		r.passes[e.Round] = max(r.passes[e.Round], e.Facts.Pass)
	}
	limit := limitID(selection.Seat{Choice: e.Choice(), Type: e.Facts.Type})
	switch {
	case e.Student != "":
		r.addToStudent(e)
	case e.Action == selection.RemoveTeacher || e.Action == selection.WithdrawTopic:
		r.departed[e.Choice()] = true
	case e.Action == selection.RemoveQuota:
		r.limits[limit] = recordedLimit{removed: true}
	case e.Facts.Capacity != nil:
		r.limits[limit] = recordedLimit{quotaType: e.Facts.Type, capacity: e.Facts.Capacity.To, setByOffice: e.Action == selection.SetCapacity}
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
	} else if student.broken == nil && !link.mends && (!gapless || !link.follows(&student.Record, e, r.departed)) {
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
	seatBefore, source := heldChoice(s.Record), sourceOf(&s.Record, e)
	s.State, s.Teacher, s.Topic, s.Version = e.After.State, e.After.Teacher, e.After.Topic, e.After.Version
	switch seat := heldChoice(s.Record); {
	case seat.IsZero() && !links[e.Action].inPlace:
		s.Round, s.Since, s.Source = e.Round, e.At, ""
	case seat != seatBefore || e.Action == selection.Assign:
		s.Round, s.Since, s.Source = e.Round, e.At, source
	}
	if e.Action == selection.Retype && e.Facts.Value != nil {
		s.Type = e.Facts.Value.To
	}
	s.RejectedBy = rejectionsAfter(s.RejectedBy, e)
	switch {
	case s.State == selection.Init:
		s.Choices = nil
	case len(e.Choices) > 0 || e.Action == selection.Restore:
		s.Choices = e.Choices
	case e.Action == selection.Withdraw:
		s.Choices = without(s.Choices, func(choice selection.Choice) bool { return covers(e.Choice(), choice) })
	}
}

func rejectionsAfter(before selection.Rejections, e *selection.Entry) selection.Rejections {
	named := func(r selection.Rejection) bool { return r.Choice == e.Choice() }
	switch {
	case e.Action == selection.Bar && e.Facts.Cause == selection.CauseDamagedRecord && slices.ContainsFunc(before, named):
		return before // a repair gave it back as it was
	case e.Action == selection.Reject || e.Action == selection.Bar:
		return append(without(before, named), selection.Rejection{Choice: e.Choice(), Round: e.Round, Office: e.Action == selection.Bar})
	case e.Action == selection.Lift || e.Facts.Undone == selection.Reject:
		return without(before, named)
	case e.Action == selection.Allow:
		return without(before, func(r selection.Rejection) bool { return r.Teacher == e.Teacher })
	case e.Action == selection.Reset:
		return nil
	}
	return before
}

// sourceOf tells how the entry's seat was obtained.
func sourceOf(before *selection.Record, e *selection.Entry) selection.Source {
	switch {
	case e.Action == selection.Select || e.Action == selection.Switch || e.Action == selection.Undo:
		return selection.FromRush
	case e.Action == selection.Confirm && len(before.Choices) == 0:
		return selection.FromApply
	case e.Action == selection.Confirm:
		return selection.FromRanked
	case e.Action == selection.Place:
		return e.Facts.Source
	}
	return selection.FromOffice
}

// student is in INIT where the journal says nothing of them, or was not read.
func (r *Replay) student(id selection.StudentID) replayed {
	if r != nil && r.students[id] != nil {
		return *r.students[id]
	}
	first := replayed{Record: selection.Record{Student: id, State: selection.Init, Version: firstVersion}}
	if r != nil {
		first.Type = r.firstTypes[id]
	}
	return first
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
