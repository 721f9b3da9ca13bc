package store

import (
	"database/sql"
	"fmt"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

var _ = convertAfter("journal.sql", (*Tx).addFactsToFormat1Entries)

// addFactsToFormat1Entries gives facts to the entries that the audit needs them
// of: placements and capacities. Every entry keeps its text. It can run twice.
func (tx *Tx) addFactsToFormat1Entries() error {
	idsByFacts := map[any][]any{}
	err := tx.each(`SELECT id, action, detail FROM journal
		WHERE action IN ('place', 'capacity', 'import-capacity') AND code = 'ok' AND detail IS NOT NULL AND facts IS NULL`,
		nil, func(rows *sql.Rows) error {
			var id int64
			var action, text string
			err := rows.Scan(&id, &action, &text)
			if facts := factsValue(format1Facts(action, text)); facts != nil {
				idsByFacts[facts] = append(idsByFacts[facts], id)
			}
			return err
		})
	if err != nil {
		return err
	}
	for facts, ids := range idsByFacts {
		for some := range slices.Chunk(ids, keysPerRead) {
			if _, err := tx.exec("UPDATE journal SET facts = ? WHERE id IN ("+placeholders(len(some))+")", append([]any{facts}, some...)...); err != nil {
				return err
			}
		}
	}
	return nil
}

// format1Facts reads a placement's "stable", or a capacity's "3 → 5: a reason".
// Any other text was edited by hand, and gives no facts.
func format1Facts(action, text string) selection.EntryFacts {
	if action == "place" {
		return selection.EntryFacts{Source: selection.Source(text)}
	}
	var capacity selection.Change[int]
	if _, err := fmt.Sscanf(text, "%d → %d", &capacity.From, &capacity.To); err != nil {
		return selection.EntryFacts{}
	}
	return selection.EntryFacts{Capacity: &capacity}
}
