package store

import (
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// SaveRankings replaces these teachers' rankings in the current round.
func (tx *Tx) SaveRankings(rankings Rankings) error {
	type row struct {
		teacher  selection.TeacherID
		student  selection.StudentID
		position int
	}
	var rows []row
	teachers := slices.Sorted(maps.Keys(rankings))
	for _, teacher := range teachers {
		for i, student := range rankings[teacher] {
			rows = append(rows, row{teacher, student, i + 1})
		}
	}
	for keys := range slices.Chunk(keysOf(teachers), keysPerRead) {
		query := "DELETE FROM ranking WHERE round_id = ? AND teacher_id IN (" + placeholders(len(keys)) + ")"
		if _, err := tx.exec(query, append([]any{tx.Cohort.Round.ID}, keys...)...); err != nil {
			return err
		}
	}
	return tx.insertMany("ranking (round_id, teacher_id, student_id, position)", len(rows), func(args []any, i int) []any {
		return append(args, tx.Cohort.Round.ID, string(rows[i].teacher), string(rows[i].student), rows[i].position)
	})
}
