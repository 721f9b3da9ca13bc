package store

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

func (tx *Tx) addEntries(entries []selection.Entry) error {
	columns := commonEntryColumns
	whole := slices.ContainsFunc(entries, func(e selection.Entry) bool {
		return e.From != "" || len(e.Choices) > 0 || storedActorID(&e) != "" || e.Reason != "" || !e.Facts.IsZero()
	})
	if whole {
		columns = entryColumns
	}
	return tx.insertMany("journal ("+columns+")", len(entries), func(args []any, i int) []any {
		e := &entries[i]
		var token any
		if !e.Token.IsZero() {
			token = e.Token[:]
		}
		args = append(args, micros(e.At), e.Round, e.RequestID, token, e.Fingerprint, string(e.Actor.Role), string(e.Action),
			string(e.Student), string(e.Teacher), string(e.Code), string(e.After.State), string(e.After.Teacher), e.After.Version)
		if whole {
			args = append(args, string(e.From), choicesValue(e.Choices), orNull(storedActorID(e)), orNull(e.Reason), factsValue(e.Facts))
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
