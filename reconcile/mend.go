package reconcile

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// A mend is how to bring one student's rows back to what the journal says.
type mend struct {
	rows   []selection.Record
	target selection.Record
	// takes and gives are the seats that the student would lose and get.
	takes, gives selection.TeacherID
	// unlisted is set where someone has dropped off a roster. Importing them
	// again loses nothing, so a plain repair leaves the record alone.
	unlisted selection.Role
	// settles is set where the target is the record from before a break in the
	// journal, and undoes where that takes back a decision made since.
	settles, undoes bool
}

func (c census) mendOf(id selection.StudentID) mend {
	m := mend{rows: c.rows[id], target: c.Replay.of(id)}
	if sound, ok := c.beforeBreak(id); ok {
		keepsSeat := holdsSeat(sound) && seatOf(sound) == seatOf(m.target)
		m.settles, m.undoes = true, !keepsSeat && !agree(sound, m.target)
		m.target = sound
	}
	cleared := selection.Record{Student: id, State: selection.Init, Version: m.target.Version, RejectedBy: m.target.RejectedBy}
	switch student := c.students[id]; {
	case student == nil && m.target.State != selection.Init:
		m.target, m.unlisted = cleared, selection.RoleStudent
	case student == nil || student.Removed:
		m.target = cleared
	case m.target.State == selection.Selecting && c.rankedRoundRuns():
		if f := c.flawWithin(m.target); f != nil {
			m.target, m.unlisted = c.withoutUnlisted(m.target, cleared), selection.RoleTeacher
		}
	case holdsSeat(m.target) && !c.hasTeacher(m.target.Teacher):
		m.target, m.unlisted = cleared, selection.RoleTeacher
	case c.flawWithin(m.target) != nil:
		m.target = cleared
	}
	m.gives = seatOf(m.target)
	for _, row := range m.rows {
		if seat := seatOf(row); seat == seatOf(m.target) {
			m.gives = ""
		} else if c.teachers[seat] != nil {
			m.takes = seat
		}
	}
	return m
}

// beforeBreak is the record to go back to, where a repair may undo a break in the student's journal.
func (c census) beforeBreak(id selection.StudentID) (_ selection.Record, ok bool) {
	latest := c.Replay.student(id)
	b := latest.broken
	if b == nil || !b.undoable || b.entry.Round != c.Round.ID || c.Round.Status == selection.Cancelled ||
		slices.Contains(latest.RejectedBy, b.sound.Teacher) {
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
func (c census) beyondRepair(id selection.StudentID) bool {
	_, undoable := c.beforeBreak(id)
	return !undoable && c.flawOfRows(id) == nil
}

// withoutUnlisted takes missing teachers off a list, and moves on if the
// student was waiting with one.
func (c census) withoutUnlisted(r, cleared selection.Record) selection.Record {
	unlisted := func(id selection.TeacherID) bool { return !c.hasTeacher(id) }
	var ahead []selection.TeacherID
	if at := slices.Index(r.Choices, r.Teacher); at >= 0 {
		ahead = without(r.Choices[at:], unlisted)
	}
	r.Choices, r.Teacher = without(r.Choices, unlisted), ""
	if len(ahead) > 0 {
		r.Teacher = ahead[0]
	}
	if len(r.Choices) == 0 {
		return cleared
	}
	return r
}
