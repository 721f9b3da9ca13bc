package audit

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// A Mend is how to bring one student's rows back to what the journal says.
type Mend struct {
	Rows   []selection.Record
	Target selection.Record
	// Takes is the teacher of a seat that the student would lose.
	Takes selection.TeacherID
	// Relist is set where a person or a topic has dropped off a roster, and brings
	// them back. That loses nothing, so a plain repair leaves the record alone.
	Relist selection.NextStep
	// Settles is set where the target is the record from before a break in the
	// journal, and Undoes where that takes back a decision made since.
	Settles, Undoes bool
}

// MendOf works out what a repair would do to one student.
func (c Census) MendOf(id selection.StudentID) Mend {
	m := Mend{Rows: c.Rows[id], Target: c.Replay.Of(id)}
	if sound, ok := c.beforeBreak(id); ok {
		keepsSeat := holdsSeat(sound) && heldChoice(sound) == heldChoice(m.Target)
		m.Settles, m.Undoes = true, !keepsSeat && !Agree(sound, m.Target)
		m.Target = sound
	}
	student := c.StudentByID[id]
	cleared := selection.Record{Student: id, State: selection.Init, Version: m.Target.Version, RejectedBy: m.Target.RejectedBy, Type: m.Target.Type}
	switch {
	case student == nil && m.Target.State != selection.Init:
		m.Target, m.Relist = cleared, importFix("students")
	case student == nil || student.Removed:
		m.Target = cleared
	case m.Target.State == selection.Selecting && c.roundRuns(selection.Ranked):
		m.Target, m.Relist = c.mendList(m.Target, cleared)
	case m.Target.Teacher != "" && !c.onOffer(m.Target.Choice()) && (holdsSeat(m.Target) || c.roundRuns(selection.Apply)):
		m.Target, m.Relist = cleared, c.offerFix(m.Target.Choice())
	case c.flawWithin(m.Target) != nil:
		m.Target = cleared
	}
	for _, row := range m.Rows {
		// A topic that is none of the teacher's is no seat to lose.
		moves := row.Teacher != SeatOf(m.Target) || (row.Topic != m.Target.Topic && c.topicOf(row.Choice()) != nil)
		if moves && c.TeacherByID[SeatOf(row)] != nil {
			m.Takes = row.Teacher
		}
	}
	return m
}

// beforeBreak is the record to go back to, where a repair may undo a break in the student's journal.
func (c Census) beforeBreak(id selection.StudentID) (_ selection.Record, ok bool) {
	latest := c.Replay.student(id)
	b := latest.broken
	if b == nil || !b.undoable || b.entry.Round != c.Round.ID || c.Round.Status == selection.Cancelled ||
		bars(latest.RejectedBy, b.sound.Choice()) {
		return selection.Record{}, false
	}
	sound := b.sound
	sound.Version, sound.RejectedBy, sound.Type = latest.Version, latest.RejectedBy, latest.Type
	confirmedSince := latest.State == selection.Confirmed && latest.Choice() == sound.Choice()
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

// mendList takes missing teachers and topics off a list, and has its student wait in the present pass.
func (c Census) mendList(r, cleared selection.Record) (_ selection.Record, relist selection.NextStep) {
	if !r.Choice().IsZero() && !c.onOffer(r.Choice()) {
		relist = c.offerFix(r.Choice())
	}
	missing := func(choice selection.Choice) bool { return !c.exists(choice) }
	if i := slices.IndexFunc(r.Choices, missing); i >= 0 {
		relist, r.Choices = c.offerFix(r.Choices[i]), without(r.Choices, missing)
	}
	if len(r.Choices) == 0 {
		return cleared, relist
	}
	// An advance passes over a student whose record is damaged.
	missedAdvance := r.Since.Before(c.Round.AdvancedAt) && slices.Index(r.Choices, r.Choice()) < c.pass()
	if missedAdvance || c.flawWithin(r) != nil {
		choice := c.choiceOfPass(r)
		r.Teacher, r.Topic = choice.Teacher, choice.Topic
	}
	return r, relist
}

// choiceOfPass is zero where the list has run out, or its choice is not open to the student.
func (c Census) choiceOfPass(r selection.Record) selection.Choice {
	if i := c.pass() - 1; i < len(r.Choices) && c.onOffer(r.Choices[i]) && !bars(r.RejectedBy, r.Choices[i]) {
		return r.Choices[i]
	}
	return selection.Choice{}
}

// WithoutSeat keeps on file a list from the running round, for placement to use.
func (c Census) WithoutSeat(id selection.StudentID) selection.Record {
	seated := c.Replay.Of(id)
	waiting := selection.Record{Student: id, State: selection.Selecting, Choices: seated.Choices, Type: seated.Type}
	if seated.Round == c.Round.ID && c.flawWithin(waiting) == nil {
		return waiting
	}
	return selection.Record{Student: id, State: selection.Init, Type: seated.Type}
}

// Repairable lists the damaged students whom a repair can mend.
func (c Census) Repairable() []selection.StudentID {
	return without(c.everyStudent(), func(id selection.StudentID) bool { return c.flawOf(id) == nil || c.beyondRepair(id) })
}
