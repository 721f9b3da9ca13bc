package selection

import (
	"encoding/json"
	"strings"
)

// A caller chooses the IDs in a request, so the journal keeps only so much of one that is refused.
const (
	refusedListBytes = 200 // as stored, in JSON
	inventedIDBytes  = 32
	omitted          = "…"
)

// abridge shortens what a refused entry says was asked for. Its fingerprint is
// still that of the whole request.
func (f *Facts) abridge(e *Entry) {
	asked, left := f.abridgeChoice(e.Choice()), f.abridgeChoice(e.Left())
	e.Teacher, e.Topic, e.From, e.FromTopic = asked.Teacher, asked.Topic, left.Teacher, left.Topic
	e.Facts.Why.Choice = f.abridgeChoice(e.Facts.Why.Choice)
	var kept []Choice
	size := 0
	for _, choice := range e.Choices {
		choice = f.abridgeChoice(choice)
		if size += storedSize(choice); size > refusedListBytes {
			kept = append(kept, Choice{Teacher: omitted})
			break
		}
		kept = append(kept, choice)
	}
	e.Choices = kept
}

func storedSize(choice Choice) int {
	stored, _ := json.Marshal(choice.Teacher) // strings always encode
	if choice.Topic != "" {
		stored, _ = json.Marshal([]string{string(choice.Teacher), string(choice.Topic)})
	}
	return len(stored) + len(",")
}

// abridgeChoice leaves the ID of a real teacher or topic whole, so that their history finds the entry.
func (f *Facts) abridgeChoice(choice Choice) Choice {
	if len(choice.Teacher) > inventedIDBytes && f.Teachers[choice.Teacher] == nil {
		choice.Teacher = cutID(choice.Teacher)
	}
	if len(choice.Topic) > inventedIDBytes && f.Topics[choice.Topic] == nil {
		choice.Topic = cutID(choice.Topic)
	}
	return choice
}

func cutID[ID ~string](id ID) ID {
	return ID(strings.ToValidUTF8(string(id[:inventedIDBytes]), "") + omitted)
}
