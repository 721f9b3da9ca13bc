package audit

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// A link says which record an action's entry can follow. An action that moves
// a student and is not in links follows nothing, so it cannot go unchecked.
type link struct {
	moves []stateMove
	// fits, if set, compares the teachers in the entry with the record before it.
	fits func(before *selection.Record, e *selection.Entry) bool
	// asks is set where a rejection would have barred the entry.
	asks bool
	// strikes is set where a waiting student may go on to their next choice.
	strikes bool
	// deliberate is set where the office chose the result, so that no repair undoes it.
	deliberate bool
	// mends is set where the entry follows damage, and so follows anything.
	mends bool
	// settles is set where the entry also ends an earlier break.
	settles bool
}

type stateMove struct{ from, to selection.State }

const (
	initial   = selection.Init
	selecting = selection.Selecting
	selected  = selection.Selected
	confirmed = selection.Confirmed
)

var (
	anyToInitial = []stateMove{{initial, initial}, {selecting, initial}, {selected, initial}, {confirmed, initial}}
	sameState    = []stateMove{{initial, initial}, {selecting, selecting}, {selected, selected}, {confirmed, confirmed}}
)

var links = map[selection.Action]link{
	selection.Select:   {moves: []stateMove{{initial, selected}, {selecting, selected}, {initial, selecting}}, asks: true},
	selection.Switch:   {moves: []stateMove{{selected, selected}, {selecting, selecting}}, fits: leftNamedChoice, asks: true},
	selection.Withdraw: {moves: []stateMove{{selected, initial}, {selecting, selecting}, {selecting, initial}}, fits: hadOrListed, strikes: true},
	selection.Choose:   {moves: []stateMove{{initial, selecting}, {selecting, selecting}}, asks: true},
	selection.Confirm:  {moves: []stateMove{{selected, confirmed}, {selecting, confirmed}}, fits: wasWith},
	selection.Reject:   {moves: []stateMove{{selected, initial}, {selecting, selecting}, {selecting, initial}}, fits: wasWith, strikes: true},
	selection.Advance:  {moves: []stateMove{{selecting, selecting}}, fits: wasWith, strikes: true},
	selection.SitOut:   {moves: []stateMove{{selecting, selecting}}, fits: wasWith, strikes: true},
	selection.Undo: {
		moves: append([]stateMove{{confirmed, selected}, {confirmed, selecting}, {initial, selected}, {initial, selecting}}, sameState...),
		fits:  hadAnswer,
	},
	selection.Place:   {moves: []stateMove{{initial, confirmed}, {selecting, confirmed}}, asks: true},
	selection.Publish: {moves: []stateMove{{selected, confirmed}, {selecting, initial}}, fits: wasWith},

	selection.Assign: {
		moves: []stateMove{{initial, confirmed}, {selecting, confirmed}, {selected, confirmed}, {confirmed, confirmed}},
		fits:  leftOrConfirmedSeat, deliberate: true,
	},
	selection.Unassign: {
		moves: []stateMove{{selected, initial}, {confirmed, initial}, {selected, selecting}, {confirmed, selecting}},
		fits:  wasWith, deliberate: true,
	},
	selection.Swap:          {moves: []stateMove{{selected, confirmed}, {confirmed, confirmed}}, fits: leftNamedSeat, deliberate: true},
	selection.Retype:        {moves: sameState, fits: stayed},
	selection.Lift:          {moves: sameState, fits: stayed},
	selection.RemoveStudent: {moves: anyToInitial, fits: wasWith, deliberate: true},
	selection.Cancel:        {moves: anyToInitial, fits: wasWith, deliberate: true},
	selection.Bar:           {moves: sameState, fits: stayed},
	selection.Allow:         {moves: sameState, fits: stayedOrRejoined},

	selection.Evict:   {mends: true, deliberate: true},
	selection.Restore: {mends: true, deliberate: true},
	selection.Accept:  {mends: true, settles: true},
	selection.Reset:   {mends: true, settles: true},
}

func wasWith(before *selection.Record, e *selection.Entry) bool { return before.Teacher == e.Teacher }

func stayed(before *selection.Record, e *selection.Entry) bool {
	return before.Teacher == e.After.Teacher
}

func stayedOrRejoined(before *selection.Record, e *selection.Entry) bool {
	return stayed(before, e) || (before.State == selecting && e.After.Teacher == e.Teacher)
}

// hadAnswer reports whether there was the answer that an undo took back.
func hadAnswer(before *selection.Record, e *selection.Entry) bool {
	if e.Facts.Undone == selection.Reject {
		return before.RejectedBy.Bar(e.Choice()) && stayedOrGotBack(before, e)
	}
	return before.State == confirmed && wasWith(before, e) && stayed(before, e)
}

func stayedOrGotBack(before *selection.Record, e *selection.Entry) bool {
	return (before.State == e.After.State && stayed(before, e)) || (!holdsSeat(*before) && e.After.Choice() == e.Choice())
}

func leftNamedChoice(before *selection.Record, e *selection.Entry) bool {
	return before.Choice() == e.Left()
}

func leftNamedSeat(before *selection.Record, e *selection.Entry) bool {
	return SeatOf(*before) == e.From
}

func leftOrConfirmedSeat(before *selection.Record, e *selection.Entry) bool {
	return leftNamedSeat(before, e) || (e.From == "" && before.State == selected && wasWith(before, e))
}

func hadOrListed(before *selection.Record, e *selection.Entry) bool {
	return wasWith(before, e) || (before.State == selecting && slices.ContainsFunc(before.Choices, e.Choice().Covers))
}

// follows reports whether e could have been decided on before, versions apart.
// removed has the teachers whom a list may pass over.
func (l link) follows(before *selection.Record, e *selection.Entry, removed map[selection.TeacherID]bool) bool {
	tookSeat := (e.After.State == selected || e.After.State == confirmed) && e.After.Teacher != SeatOf(*before)
	switch {
	case !slices.Contains(l.moves, stateMove{before.State, e.After.State}) || (l.fits != nil && !l.fits(before, e)):
		return false
	case tookSeat && e.After.Teacher != e.Teacher:
		return false
	case l.asks:
		return !before.RejectedBy.Bar(e.Choice()) && !slices.ContainsFunc(e.Choices, before.RejectedBy.Bar)
	case l.strikes && before.State == selecting:
		return keptToList(before, e, removed)
	}
	return true
}

// keptToList reports whether a waiting student stayed, or went on in the order that they filed.
func keptToList(before *selection.Record, e *selection.Entry, removed map[selection.TeacherID]bool) bool {
	switch pass := e.Facts.Pass; {
	case pass > len(before.Choices):
		return e.After.Teacher == ""
	case pass > 0 && e.After.Teacher == "":
		choice := before.Choices[pass-1]
		return removed[choice.Teacher] || choice.Topic != "" || before.RejectedBy.Bar(choice)
	case pass > 0:
		return e.After.Choice() == before.Choices[pass-1]
	case e.Action == selection.Withdraw:
		rest := without(before.Choices, e.Choice().Covers)
		if e.After.Teacher == "" || (len(rest) > 0 && e.After.Choice() == rest[0]) {
			return true
		}
	case e.After.Teacher == "" && e.Action != selection.Advance:
		return true // to wait for the next pass
	}
	// Format 1 sent a student on to the next open choice at once.
	if !wasWith(before, e) {
		return stayed(before, e)
	}
	for _, choice := range before.Choices[slices.Index(before.Choices, before.Choice())+1:] {
		if choice.Teacher == e.After.Teacher {
			return true
		}
		if !removed[choice.Teacher] && !before.RejectedBy.Bar(choice) {
			return false
		}
	}
	return e.After.Teacher == ""
}

// A chainBreak is the first of a student's entries that does not follow from the one before.
type chainBreak struct {
	entry selection.Entry
	// sound is the record as the entries before it left it.
	sound selection.Record
	// undoable is set while going back to sound is safe: the journal has lost
	// no row, and the office has chosen no result since.
	undoable bool
}
