package audit

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// A link says which record an action's entry can follow. An action that moves
// a student and is not in links follows nothing, so it cannot go unchecked.
type link struct {
	moves []stateMove
	// fits compares the rest of the entry with the record before it.
	fits func(before *selection.Record, e *selection.Entry) bool
	// asks is set where a rejection would have barred the entry.
	asks bool
	// strikes is set where a waiting student may go on to their next choice.
	strikes bool
	// inPlace is set where the entry is no move of the student, and leaves the time of the last.
	inPlace bool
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
	selection.Select:   {moves: []stateMove{{initial, selected}, {initial, selecting}}, fits: gotNamed, asks: true},
	selection.Switch:   {moves: []stateMove{{selected, selected}, {selecting, selecting}}, fits: switched, asks: true},
	selection.Withdraw: {moves: []stateMove{{selected, initial}, {selecting, selecting}, {selecting, initial}}, fits: withdrew, strikes: true},
	selection.Choose:   {moves: []stateMove{{initial, selecting}, {selecting, selecting}, {confirmed, confirmed}}, fits: filed, asks: true},
	selection.Confirm:  {moves: []stateMove{{selected, confirmed}, {selecting, confirmed}}, fits: keptNamed},
	selection.Reject:   {moves: []stateMove{{selected, initial}, {selecting, selecting}, {selecting, initial}}, fits: lostNamed, strikes: true},
	selection.Advance:  {moves: []stateMove{{selecting, selecting}}, fits: lostNamed, strikes: true},
	selection.SitOut:   {moves: []stateMove{{selecting, selecting}}, fits: satOut},
	selection.Undo: {
		moves: append([]stateMove{{confirmed, selected}, {confirmed, selecting}, {initial, selected}, {initial, selecting}}, sameState...),
		fits:  hadAnswer,
	},
	selection.Place:   {moves: []stateMove{{initial, confirmed}, {selecting, confirmed}}, fits: gotNamed, asks: true},
	selection.Publish: {moves: []stateMove{{selected, confirmed}, {selecting, initial}}, fits: wasWith},

	selection.Assign: {
		moves: []stateMove{{initial, confirmed}, {selecting, confirmed}, {selected, confirmed}, {confirmed, confirmed}},
		fits:  assigned, deliberate: true,
	},
	selection.Unassign: {
		moves: []stateMove{{selected, initial}, {confirmed, initial}, {selected, selecting}, {confirmed, selecting}},
		fits:  unassigned, deliberate: true,
	},
	selection.Swap:          {moves: []stateMove{{selected, confirmed}, {confirmed, confirmed}}, fits: movedSeat, deliberate: true},
	selection.Retype:        {moves: sameState, fits: hadType, inPlace: true},
	selection.Lift:          {moves: sameState, fits: lifted, inPlace: true},
	selection.RemoveStudent: {moves: anyToInitial, fits: wasWith, deliberate: true},
	selection.Cancel:        {moves: anyToInitial, fits: wasWith, deliberate: true},
	selection.Bar:           {moves: sameState, fits: stayed, inPlace: true},
	selection.Allow:         {moves: sameState, fits: allowed, inPlace: true},

	selection.Evict:   {mends: true, deliberate: true},
	selection.Restore: {mends: true, deliberate: true},
	selection.Accept:  {mends: true, settles: true},
	selection.Reset:   {mends: true, settles: true},
}

// follows reports whether e could have been decided on before, versions apart.
// departed has the choices that a list may pass over.
func (l link) follows(before *selection.Record, e *selection.Entry, departed map[selection.Choice]bool) bool {
	after := selection.Record{State: e.After.State, Teacher: e.After.Teacher, Topic: e.After.Topic}
	tookSeat := holdsSeat(after) && after.Choice() != heldChoice(*before)
	barred := func(choice selection.Choice) bool { return bars(before.RejectedBy, choice) }
	switch {
	case !slices.Contains(l.moves, stateMove{before.State, e.After.State}) || !l.fits(before, e):
		return false
	case tookSeat && after.Choice() != e.Choice():
		return false
	case l.asks:
		return !barred(e.Choice()) && !slices.ContainsFunc(e.Choices, barred)
	case l.strikes && e.After.State == selecting:
		return keptToList(before, e, func(choice selection.Choice) bool {
			return departed[choice] || departed[selection.Choice{Teacher: choice.Teacher}] || barred(choice)
		})
	}
	return true
}

// keptToList reports whether a waiting student stayed, or went on in the order that they filed.
// closed picks the choices that they may pass over.
func keptToList(before *selection.Record, e *selection.Entry, closed func(selection.Choice) bool) bool {
	next := e.After.Choice()
	switch pass := e.Facts.Pass; {
	case pass > len(before.Choices):
		return next.IsZero()
	case pass > 0 && next.IsZero():
		return closed(before.Choices[pass-1])
	case pass > 0:
		return next == before.Choices[pass-1] && !bars(before.RejectedBy, next)
	case next.IsZero() && e.Action != selection.Advance:
		return true // to wait for the next pass
	case e.Action == selection.Withdraw && next == listAfter(before, e)[0]:
		return true
	case !wasWith(before, e):
		return stayed(before, e)
	case next.Topic != "":
		return false
	}
	// Format 1, which had no topics, sent a student on to the next open choice at once.
	for _, choice := range before.Choices[slices.Index(before.Choices, before.Choice())+1:] {
		if choice == next {
			return true
		}
		if !closed(choice) {
			return false
		}
	}
	return next.IsZero()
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
