package query

import "github.com/duoselect/duoselect/selection"

// Outcome is how a student has fared so far.
type Outcome string

// The outcomes.
const (
	Placed       Outcome = "placed"
	Waiting      Outcome = "waiting" // for a teacher's answer, or with a list on file
	ChoseButLost Outcome = "chose_but_lost"
	NeverChose   Outcome = "never_chose"
)

// OutcomeOf tells how a student has fared. chose is their entry in the store's Choosers.
func OutcomeOf(record selection.Record, chose bool) Outcome {
	switch {
	case record.State == selection.Confirmed:
		return Placed
	case record.State == selection.Selected || record.State == selection.Selecting:
		return Waiting
	case chose:
		return ChoseButLost
	}
	return NeverChose
}

var outcomeLabels = map[Outcome]selection.Text{
	Placed:       selection.Textf("placed"),
	Waiting:      selection.Textf("waiting"),
	ChoseButLost: selection.Textf("chose but lost"),
	NeverChose:   selection.Textf("never chose"),
}

// Label words the outcome.
func (o Outcome) Label() selection.Text { return outcomeLabels[o] }
