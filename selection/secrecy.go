package selection

import (
	"slices"
	"time"
)

// This file says who may see what while a round runs.

// HidesResults reports whether students must not yet learn what was decided.
func (r Round) HidesResults() bool { return r.Mode == Ranked && r.Running() }

// RemainShown is the free seats under a limit, as students may know them.
func (r Round) RemainShown(l Limit) int {
	if r.HidesResults() {
		return max(l.Capacity-l.OpeningHeld, 0) // the office may since have unassigned and lowered the capacity
	}
	return l.Remain
}

// HidesApplicants reports whether teachers must not yet learn who listed them,
// because lists can still change.
func (r Round) HidesApplicants(now time.Time) bool {
	return r.HidesResults() && r.Phase(now) != PhaseClosed
}

// AwaitsAnswer is the state of the students whom a teacher sees as waiting for
// an answer at now. shown is false while the teacher may see none.
func (r Round) AwaitsAnswer(now time.Time) (state State, shown bool) {
	if r.Mode == Ranked || r.Mode == Apply {
		return Selecting, !r.HidesApplicants(now)
	}
	return Selected, true
}

// Reaches reports whether a student holds a seat with the teacher, or is theirs to answer.
func (r Round) Reaches(record Record, teacher TeacherID) bool {
	return record.Teacher == teacher && !r.Early(record)
}

// ShownToTeacher is a student as a teacher whom they have reached may see them.
func (s Student) ShownToTeacher(round Round) Student {
	if round.HideGrades {
		s.Grade, s.ClassRank = nil, 0
	}
	return s
}

// ShownToStudent is the record as its own student may see it at now. After the
// deadline of an unpublished ranked round that is the list as they filed it,
// with no version, whose rise would give a decision away.
func (r Record) ShownToStudent(round Round, now time.Time) Record {
	moved := r.MovedAfterDeadline(round)
	sealed := round.HidesResults() && (moved || round.Phase(now) == PhaseClosed)
	if !sealed || (r.State.HoldsSeat() && !moved) {
		return r
	}
	shown := Record{Student: r.Student, State: Init, Choices: r.Choices, Type: r.Type, Major: r.Major}
	if len(r.Choices) > 0 {
		shown.State, shown.Teacher, shown.Topic = Selecting, r.Choices[0].Teacher, r.Choices[0].Topic
	}
	return shown
}

// showsSeatThroughSeal reports whether a student knows of their seat although the round's results are sealed at now.
func (r Round) showsSeatThroughSeal(record Record, now time.Time) bool {
	return r.HidesResults() && r.Phase(now) == PhaseClosed && record.State.HoldsSeat() && !record.MovedAfterDeadline(r)
}

// gaveInSecret reports whether a student's seat is a result of the ranked round, which ends with it if it is cancelled.
func (r Round) gaveInSecret(record Record) bool {
	return r.Mode == Ranked && r.Status != Published && record.State.HoldsSeat() && record.Round == r.ID && record.Source != FromOffice
}

// KeepsResultsBack reports whether the round ended without publishing what was decided after its deadline.
func (r Round) KeepsResultsBack() bool { return r.Mode == Ranked && r.Status == Cancelled }

// TakesListBehindSeat reports whether the office may file a list for a student who has a seat. One
// who does not know of their seat yet would learn of it if the list that they handed in never showed.
func (r Round) TakesListBehindSeat(record Record) bool {
	return r.HidesResults() && record.State.HoldsSeat() && record.MovedAfterDeadline(r) && len(record.Choices) == 0
}

// ShownToStudent reports whether an entry of round may stand in its student's own history.
// What was decided after a ranked round's deadline is kept back until the round is
// published, and for good if it is cancelled.
func (e *Entry) ShownToStudent(round Round) bool {
	switch {
	case e.Actor.Role == RoleStudent || e.Action.Amends() || (e.Action == Retype && e.Code == OK):
		return true
	case e.Code != OK || (e.Action == Lift && e.Facts.Cause == CauseCancelled && round.Mode == Ranked):
		return false
	case round.Mode != Ranked || round.Status == Published || e.Action == Choose || e.Facts.Unsealed || e.At.Before(round.Closes):
		return true
	}
	// The office's exceptions outlive a cancelled round. Format 1 did not note which seat an Unassign took back.
	outlives := slices.Contains([]Action{Cancel, Reset, Assign, Swap, Evict}, e.Action) || (e.Action == Unassign && e.LegacyText == "")
	return round.Status == Cancelled && outlives && !e.Facts.Sealed
}
