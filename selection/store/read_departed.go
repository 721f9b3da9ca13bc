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
	return slices.Contains([]selection.Action{selection.Reject, selection.Advance, selection.Withdraw, selection.Unassign}, cmd.Action)
}

// loadDeparted locks no teacher: a removal takes the cohort's lock, which every decision shares.
func (snap *Snapshot) loadDeparted(ledger *selection.Ledger) error {
	var listed []selection.TeacherID
	for _, record := range ledger.Records {
		listed = append(listed, selection.TeachersOf(record.Choices)...)
	}
	if len(listed) == 0 {
		return nil
	}
	removed := map[selection.TeacherID]bool{}
	err := snap.eachIn("SELECT id FROM teacher WHERE removed AND id IN", keysOf(listed), "", func(rows *sql.Rows) error {
		var id selection.TeacherID
		err := rows.Scan(&id)
		removed[id] = true
		return err
	})
	for _, record := range ledger.Records {
		record.MarkDeparted(removed)
	}
	return err
}
