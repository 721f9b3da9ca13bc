package store

import (
	"fmt"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// notesPerLedger bounds the memory that a note on every student takes.
const notesPerLedger = 4096

// PutOnRecord is Require for notes and amendments. They are decided on no facts, so it loads none.
func (tx *Tx) PutOnRecord(notes ...*selection.Command) error {
	for some := range slices.Chunk(notes, notesPerLedger) {
		ledger := selection.NewLedger(tx.Cohort.Round, len(some))
		for _, note := range some {
			if code := ledger.Apply(note).Code; code != selection.OK {
				return fmt.Errorf("put %s on record: %s", note.Action, code)
			}
		}
		if err := tx.addEntries(ledger.Entries); err != nil {
			return err
		}
	}
	return nil
}
