package audit

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Each of these says whether an entry fits the record before it. A waiting
// student with a list is in a ranked round, and one without is an applicant.

func wasWith(before *selection.Record, e *selection.Entry) bool { return before.Choice() == e.Choice() }

func stayed(before *selection.Record, e *selection.Entry) bool {
	return before.Choice() == e.After.Choice()
}

func gotNamed(_ *selection.Record, e *selection.Entry) bool {
	return e.Teacher != "" && e.After.Choice() == e.Choice()
}

func keptNamed(before *selection.Record, e *selection.Entry) bool {
	return wasWith(before, e) && gotNamed(before, e)
}

func waitsOnList(r *selection.Record) bool { return r.State == selecting && len(r.Choices) > 0 }

// lostNamed leaves waiting exactly those who have a list.
func lostNamed(before *selection.Record, e *selection.Entry) bool {
	return wasWith(before, e) && waitsOnList(before) == (e.After.State == selecting)
}

func satOut(before *selection.Record, e *selection.Entry) bool {
	return lostNamed(before, e) && e.After.Choice().IsZero()
}

func switched(before *selection.Record, e *selection.Entry) bool {
	return before.Choice() == e.Left() && gotNamed(before, e) && !waitsOnList(before)
}

// listAfter is the list once the entry's choice is off it.
func listAfter(before *selection.Record, e *selection.Entry) []selection.Choice {
	return without(before.Choices, func(choice selection.Choice) bool { return covers(e.Choice(), choice) })
}

func withdrew(before *selection.Record, e *selection.Entry) bool {
	if !waitsOnList(before) {
		return covers(e.Choice(), before.Choice()) && e.After.State == initial
	}
	rest := listAfter(before, e)
	return len(rest) < len(before.Choices) && (len(rest) == 0) == (e.After.State == initial)
}

func waitsWithin(list []selection.Choice, e *selection.Entry) bool {
	return len(list) > 0 && (e.After.Choice().IsZero() || slices.Contains(list, e.After.Choice()))
}

// filed also lets the office put a list behind a seat.
func filed(before *selection.Record, e *selection.Entry) bool {
	if before.State == confirmed {
		return stayed(before, e)
	}
	return waitsWithin(e.Choices, e)
}

func unassigned(before *selection.Record, e *selection.Entry) bool {
	return wasWith(before, e) && (e.After.State == initial || waitsWithin(before.Choices, e))
}

func movedSeat(before *selection.Record, e *selection.Entry) bool {
	return heldChoice(*before) == e.Left() && gotNamed(before, e)
}

// assigned also lets the office confirm the seat that a student holds.
func assigned(before *selection.Record, e *selection.Entry) bool {
	return movedSeat(before, e) || (e.Left().IsZero() && before.State == selected && keptNamed(before, e))
}

func hadType(before *selection.Record, e *selection.Entry) bool {
	return e.Facts.Value != nil && e.Facts.Value.From == before.Type && stayed(before, e)
}

func hadRejection(before *selection.Record, e *selection.Entry) bool {
	return slices.ContainsFunc(before.RejectedBy, func(r selection.Rejection) bool { return r.Choice == e.Choice() })
}

// lifted lets a repair lift a rejection that was added by hand.
func lifted(before *selection.Record, e *selection.Entry) bool {
	return stayed(before, e) && (hadRejection(before, e) || e.Facts.Cause == selection.CauseDamagedRecord)
}

func allowed(before *selection.Record, e *selection.Entry) bool {
	rejoined := waitsOnList(before) && e.After.Teacher == e.Teacher && waitsWithin(before.Choices, e)
	return (stayed(before, e) || rejoined) && slices.ContainsFunc(before.RejectedBy, func(r selection.Rejection) bool { return r.Teacher == e.Teacher })
}

// hadAnswer reports whether there was the answer that an undo took back.
func hadAnswer(before *selection.Record, e *selection.Entry) bool {
	switch {
	case e.Facts.Undone == selection.Confirm:
		return before.State == confirmed && e.After.State != confirmed && keptNamed(before, e)
	case e.Facts.Undone != selection.Reject || !hadRejection(before, e):
		return false
	case before.State == e.After.State && stayed(before, e):
		return true
	}
	return gotNamed(before, e) && (before.State == initial || (before.State == selecting && waitsWithin(before.Choices, e)))
}
