package store

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// An optionalColumn of the journal is written only with entries of which some fill it.
type optionalColumn struct {
	name  string
	value func(*selection.Entry) any
	empty any
}

var optionalColumns = []optionalColumn{
	{"from_teacher_id", func(e *selection.Entry) any { return string(e.From) }, ""},
	{"choices", func(e *selection.Entry) any { return choicesValue(e.Choices) }, nil},
	{"actor_id", func(e *selection.Entry) any { return orNull(storedActorID(e)) }, nil},
	{"reason", func(e *selection.Entry) any { return orNull(e.Reason) }, nil},
	{"facts", func(e *selection.Entry) any { return factsValue(e.Facts) }, nil},
	{"topic_id", func(e *selection.Entry) any { return orNull(e.Topic) }, nil},
	{"from_topic_id", func(e *selection.Entry) any { return orNull(e.FromTopic) }, nil},
	{"after_topic", func(e *selection.Entry) any { return orNull(e.After.Topic) }, nil},
	{"were_full", func(e *selection.Entry) any { return choicesValue(e.WereFull) }, nil},
}

func (c optionalColumn) filledBy(entries []selection.Entry) bool {
	for i := range entries {
		if c.value(&entries[i]) != c.empty {
			return true
		}
	}
	return false
}

func (tx *Tx) addEntries(entries []selection.Entry) error {
	columns := commonEntryColumns
	var filled []optionalColumn
	for _, column := range optionalColumns {
		if column.filledBy(entries) {
			columns, filled = columns+", "+column.name, append(filled, column)
		}
	}
	return tx.insertMany("journal ("+columns+")", len(entries), func(args []any, i int) []any {
		e := &entries[i]
		var token any
		if !e.Token.IsZero() {
			token = e.Token[:]
		}
		args = append(args, micros(e.At), e.Round, e.RequestID, token, e.Fingerprint, string(e.Actor.Role), string(e.Action),
			string(e.Student), string(e.Teacher), string(e.Code), string(e.After.State), string(e.After.Teacher), e.After.Version)
		for _, column := range filled {
			args = append(args, column.value(e))
		}
		return args
	})
}

// notesPerLedger bounds the memory that a note on every student takes.
const notesPerLedger = 4096

// PutOnRecord is Require for notes. They are decided on no facts, so it loads none.
func (tx *Tx) PutOnRecord(notes ...*selection.Command) error {
	for some := range slices.Chunk(notes, notesPerLedger) {
		ledger := selection.NewLedger(tx.Cohort.Round, len(some))
		for _, note := range some {
			if code := ledger.Apply(note).Code; code != selection.OK {
				return selection.Errorf("put %s on record: %s", note.Action, code)
			}
		}
		if err := tx.addEntries(ledger.Entries); err != nil {
			return err
		}
	}
	return nil
}
