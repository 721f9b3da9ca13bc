package query

import (
	"time"

	"github.com/duoselect/duoselect/selection"
)

// roundNotes each take the round's name.
var roundNotes = map[selection.Action]selection.Phrase{
	selection.CreateRound:  "The office created the round %q.",
	selection.EditRound:    "The office changed the round %q.",
	selection.CloseRound:   "The office closed the round %q to students.",
	selection.AdvanceRound: "The office began the next pass of the round %q.",
	selection.PlaceRound:   "The office placed students in the round %q.",
	selection.PublishRound: "The office published the round %q.",
	selection.CancelRound:  "The office cancelled the round %q.",
}

// roundSequel words the facts of a note on a round.
func (n *narrator) roundSequel(facts selection.EntryFacts) (sentences []selection.Text) {
	if s := facts.Schedule; s != nil {
		opens, closes := n.clock.Stamp(time.UnixMicro(s.Opens)), n.clock.Stamp(time.UnixMicro(s.Closes))
		sentences = append(sentences, selection.Textf("It opens at %s and closes at %s.", opens, closes))
		if s.Mode == selection.Ranked {
			sentences = append(sentences, selection.Textf("Choices on a list: up to %d.", s.MaxChoices))
		}
		round := selection.Round{ByTopic: s.ByTopic, MinChoices: s.MinChoices, MaxPerTeacher: s.MaxPerTeacher, HideGrades: s.HideGrades}
		if rules := RoundRules(round); len(rules) > 0 {
			sentences = append(sentences, selection.Textf("Its rules: %s.", selection.Listed(rules)))
		}
	}
	if p := facts.Placement; p != nil {
		sentences = append(sentences, placedHow[p.Method], selection.Textf(
			"It placed %d of %d, %d of them by filling. Lottery seed: %d.",
			p.Placed, p.Students, p.Filled, p.LotterySeed))
	}
	return sentences
}
