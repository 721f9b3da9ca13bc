package store

import (
	"encoding/json"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// impliedActorID is the actor's ID where another column of the row has it.
// It is not stored twice, so that a selection's row stays short.
func impliedActorID(e *selection.Entry) string {
	switch e.Actor.Role {
	case selection.RoleStudent:
		return string(e.Student)
	case selection.RoleTeacher:
		return string(e.Teacher)
	default:
		return ""
	}
}

func storedActorID(e *selection.Entry) string {
	if e.Actor.ID == impliedActorID(e) {
		return ""
	}
	return e.Actor.ID
}

// factsValue stores facts as a JSON object, and none as NULL.
func factsValue(facts selection.EntryFacts) any {
	if facts.IsZero() {
		return nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // or each "<" of a refused ID would take six bytes
	_ = encoder.Encode(facts)    // strings and integers always encode
	return strings.TrimSpace(text.String())
}

// factsOf reads what factsValue stored.
func factsOf(stored []byte) (selection.EntryFacts, error) {
	if len(stored) == 0 {
		return selection.EntryFacts{}, nil
	}
	var facts selection.EntryFacts
	if err := json.Unmarshal(stored, &facts); err != nil {
		return facts, selection.Errorf("%w holds facts that cannot be read: %w", errDamagedRow, err)
	}
	return facts, nil
}
