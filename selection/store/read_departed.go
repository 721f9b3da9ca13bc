package store

import (
	"database/sql"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// loadFromRosters gives the loaded records what the rules need to know from the rosters.
func (snap *Snapshot) loadFromRosters(ledger *selection.Ledger, students []any, commands []*selection.Command) error {
	if err := snap.loadMajors(ledger, students); err != nil || !slices.ContainsFunc(commands, movesAlongList) {
		return err
	}
	return snap.loadDeparted(ledger)
}

func movesAlongList(cmd *selection.Command) bool {
	return slices.Contains([]selection.Action{selection.Undo, selection.Allow, selection.Advance, selection.Withdraw, selection.Unassign}, cmd.Action)
}

// loadDeparted locks no teacher: a removal takes the cohort's lock, which every decision shares.
func (snap *Snapshot) loadDeparted(ledger *selection.Ledger) error {
	var listed []selection.Choice
	for _, record := range ledger.Records {
		listed = append(listed, record.Choices...)
	}
	if len(listed) == 0 {
		return nil
	}
	gone := map[selection.Choice]bool{}
	scan := func(rows *sql.Rows) error {
		var choice selection.Choice
		err := rows.Scan(&choice.Teacher, &choice.Topic)
		gone[choice] = true
		return err
	}
	const topics = "SELECT teacher_id, id FROM topic WHERE status <> '" + string(selection.TopicApproved) + "' AND id IN"
	err := snap.readAll(append(readsIn("SELECT id, '' FROM teacher WHERE removed AND id IN", keysOf(selection.TeachersOf(listed)), "", scan),
		readsIn(topics, keysOf(selection.TopicsOf(listed)), "", scan)...))
	for _, record := range ledger.Records {
		record.MarkDeparted(gone)
	}
	return err
}
