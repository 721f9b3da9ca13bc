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
	e.Teacher, e.From = f.abridgeID(e.Teacher), f.abridgeID(e.From)
	var kept []Choice
	size := 0
	for _, choice := range e.Choices {
		id := f.abridgeID(choice.Teacher)
		stored, _ := json.Marshal(id) // a string always encodes
		if size += len(stored) + len(","); size > refusedListBytes {
			kept = append(kept, Choice{Teacher: omitted})
			break
		}
		kept = append(kept, Choice{Teacher: id})
	}
	e.Choices = kept
}

// abridgeID leaves a real teacher's ID whole, so that their history finds the entry.
func (f *Facts) abridgeID(id TeacherID) TeacherID {
	if len(id) <= inventedIDBytes || f.Teachers[id] != nil {
		return id
	}
	return TeacherID(strings.ToValidUTF8(string(id[:inventedIDBytes]), "") + omitted)
}
