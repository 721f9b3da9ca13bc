package audit

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// A Mend is how to bring one student's rows back to what the journal says.
type Mend struct {
	Rows   []selection.Record
	Target selection.Record
	// Takes and Gives are the seats that the student would lose and get.
	Takes, Gives selection.TeacherID
	// Unlisted is set where someone has dropped off a roster. Importing them
	// again loses nothing, so a plain repair leaves the record alone.
	Unlisted selection.Role
	// Settles is set where the target is the record from before a break in the
	// journal, and Undoes where that takes back a decision made since.
	Settles, Undoes bool
}

// MendOf works out what a repair would do to one student.
func (c Census) MendOf(id selection.StudentID) Mend {
	m := Mend{Rows: c.Rows[id], Target: c.Replay.Of(id)}
	if sound, ok := c.beforeBreak(id); ok {
		keepsSeat := holdsSeat(sound) && SeatOf(sound) == SeatOf(m.Target)
		m.Settles, m.Undoes = true, !keepsSeat && !Agree(sound, m.Target)
		m.Target = sound
	}
	cleared := selection.Record{Student: id, State: selection.Init, Version: m.Target.Version, RejectedBy: m.Target.RejectedBy}
	switch student := c.StudentByID[id]; {
	case student == nil && m.Target.State != selection.Init:
		m.Target, m.Unlisted = cleared, selection.RoleStudent
	case student == nil || student.Removed:
		m.Target = cleared
	case m.Target.State == selection.Selecting && c.rankedRoundRuns():
		if f := c.flawWithin(m.Target); f != nil {
			m.Target, m.Unlisted = c.withoutUnlisted(m.Target, cleared), selection.RoleTeacher
		}
	case holdsSeat(m.Target) && !c.hasTeacher(m.Target.Teacher):
		m.Target, m.Unlisted = cleared, selection.RoleTeacher
	case c.flawWithin(m.Target) != nil:
		m.Target = cleared
	}
	m.Gives = SeatOf(m.Target)
	for _, row := range m.Rows {
		if seat := SeatOf(row); seat == SeatOf(m.Target) {
			m.Gives = ""
		} else if c.TeacherByID[seat] != nil {
			m.Takes = seat
		}
	}
	return m
}

// beforeBreak is the record to go back to, where a repair may undo a break in the student's journal.
func (c Census) beforeBreak(id selection.StudentID) (_ selection.Record, ok bool) {
	latest := c.Replay.student(id)
	b := latest.broken
	if b == nil || !b.undoable || b.entry.Round != c.Round.ID || c.Round.Status == selection.Cancelled ||
		latest.RejectedBy.Bar(b.sound.Choice()) {
		return selection.Record{}, false
	}
	sound := b.sound
	sound.Version, sound.RejectedBy = latest.Version, latest.RejectedBy
	confirmedSince := latest.State == selection.Confirmed && latest.Teacher == sound.Teacher
	if sound.State == selection.Selected && (confirmedSince || c.Round.Status == selection.Published) {
		sound.State = selection.Confirmed
	}
	return sound, true
}

// beyondRepair reports whether all that is wrong with a student is a break that only a person can judge.
func (c Census) beyondRepair(id selection.StudentID) bool {
	_, undoable := c.beforeBreak(id)
	return !undoable && c.flawOfRows(id) == nil
}

// withoutUnlisted takes missing teachers off a list, and moves on if the
// student was waiting with one.
func (c Census) withoutUnlisted(r, cleared selection.Record) selection.Record {
	unlisted := func(choice selection.Choice) bool { return !c.hasTeacher(choice.Teacher) }
	var ahead []selection.Choice
	if at := slices.Index(r.Choices, r.Choice()); at >= 0 {
		ahead = without(r.Choices[at:], unlisted)
	}
	r.Choices, r.Teacher = without(r.Choices, unlisted), ""
	if len(ahead) > 0 {
		r.Teacher, r.Topic = ahead[0].Teacher, ahead[0].Topic
	}
	if len(r.Choices) == 0 {
		return cleared
	}
	return r
}

// WithoutSeat keeps on file a list from the running round, for placement to use.
func (c Census) WithoutSeat(id selection.StudentID) selection.Record {
	seated := c.Replay.Of(id)
	waiting := selection.Record{Student: id, State: selection.Selecting, Choices: seated.Choices}
	if seated.Round == c.Round.ID && c.flawWithin(waiting) == nil {
		return waiting
	}
	return selection.Record{Student: id, State: selection.Init}
}

// Repairable lists the damaged students whom a repair can mend.
func (c Census) Repairable() []selection.StudentID {
	return without(c.everyStudent(), func(id selection.StudentID) bool { return c.flawOf(id) == nil || c.beyondRepair(id) })
}
