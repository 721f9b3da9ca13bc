package store

import "github.com/duoselect/duoselect/selection"

// Askers is the students who have asked for a teacher in a round that was not
// cancelled, with or without luck. A record back in Init no longer shows it.
func (tx *Tx) Askers() (map[selection.StudentID]bool, error) {
	ids, err := column[string](tx, `SELECT DISTINCT student_id FROM journal WHERE action IN (?, ?) AND code IN (?, ?, ?)
		AND round_id IN (SELECT id FROM selection_round WHERE status <> ?)`,
		string(selection.Select), string(selection.Choose),
		string(selection.OK), string(selection.Full), string(selection.NotEligible), string(selection.Cancelled))
	askers := make(map[selection.StudentID]bool, len(ids))
	for _, id := range ids {
		askers[selection.StudentID(id)] = true
	}
	return askers, err
}
