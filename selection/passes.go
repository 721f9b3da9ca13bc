package selection

import (
	"slices"
	"time"
)

// In pass k of a ranked round, a teacher answers only the students whose k-th choice they are.

// Pass is the pass that a ranked round is in, or begins with at its deadline. It is public.
func (r Round) Pass() int { return r.Advances + 1 }

// PassSince is when that pass began, or will.
func (r Round) PassSince() time.Time {
	if r.Advances == 0 {
		return r.Closes
	}
	return r.AdvancedAt
}

// Early reports whether a student waits with a choice whose pass has not come.
// Its teacher neither sees nor answers them yet.
func (r Round) Early(record Record) bool {
	return record.State == Selecting && record.Rank(record.Choice()) > r.Pass()
}

// WaitsWith is the choice that a student with a list should wait with in the present pass, if any.
func (r Round) WaitsWith(record Record) Choice {
	if r.Early(record) {
		return record.Choice()
	}
	return r.choiceOfPass(record)
}

// choiceOfPass is zero where the list has run out, or the student must sit this pass out.
func (r Round) choiceOfPass(record Record) Choice {
	if r.Pass() > len(record.Choices) {
		return Choice{}
	}
	choice := record.Choices[r.Pass()-1]
	if slices.Contains(record.Departed, choice) || record.RejectedBy.Bar(choice) {
		return Choice{}
	}
	return choice
}

// Departure is what the office must do to a student when a teacher or a topic is taken
// out of the cohort at now, with that choice in the command. ok is false if nothing.
func (r Round) Departure(record Record, gone Choice, now time.Time) (action Action, ok bool) {
	switch {
	case record.State != Selecting:
		return "", false
	case r.Mode == Apply:
		return Withdraw, gone.Covers(record.Choice())
	case r.Phase(now) == PhaseClosed:
		// Editing only the lists of those still waiting would tell them so.
		return SitOut, gone.Covers(record.Choice())
	}
	return Withdraw, slices.ContainsFunc(record.Choices, gone.Covers)
}
