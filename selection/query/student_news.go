package query

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// latestKnown is the last of a student's entries in round that moved them and that they may know of, or else zero.
func latestKnown(entries []selection.Entry, round selection.Round) selection.Entry {
	entries = slices.DeleteFunc(entries, func(e selection.Entry) bool {
		return e.After.State == "" || e.Action == selection.Retype || e.Action == selection.Bar
	})
	for _, e := range slices.Backward(entries) {
		if e.ShownToStudent(round) {
			return e
		}
	}
	return selection.Entry{}
}

// newsOf tells a student what an entry did to them. It is zero for their own, and where their standing says it all.
func newsOf(e *selection.Entry, round selection.Round, name func(selection.Choice) NamedChoice) selection.Text {
	if e.Actor.Role == selection.RoleStudent {
		return selection.Text{}
	}
	choice := name(e.Choice()).Label()
	switch e.Action {
	case selection.Reject:
		return selection.Textf("You were declined by %s.", choice)
	case selection.Confirm:
		return selection.Textf("You were accepted by %s.", choice)
	case selection.Undo:
		return selection.Textf("The answer that you had from %s was taken back.", choice)
	case selection.Assign, selection.Swap:
		if e.From != "" && e.Left() != e.Choice() && (e.Facts.Unsealed || !round.KeepsResultsBack() || e.At.Before(round.Closes)) {
			return selection.Textf("The faculty office moved you from %s to %s. Get in touch with your advisor.", name(e.Left()).Label(), choice)
		}
		return selection.Textf("The faculty office placed you with %s. Get in touch with your advisor.", choice)
	case selection.Unassign, selection.Evict:
		return selection.Textf("The faculty office took back your seat with %s. It can tell you why.", choice)
	case selection.Allow:
		return selection.Textf("The faculty office lets you choose %s again.", choice)
	case selection.Withdraw:
		return selection.Textf("%s is no longer on offer, and was taken off your choices.", choice)
	case selection.Choose:
		return selection.Textf("The faculty office filed this list for you.")
	case selection.Publish:
		if round.Mode == selection.Apply && e.After.State == selection.Init {
			return selection.Textf("The round ended before your application was answered.")
		}
	default:
	}
	return selection.Text{}
}
