package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// Choosers is the students who have asked for a teacher, with or without luck, in a round that
// was not cancelled: a record back in Init no longer shows it. Given IDs, it looks at those alone.
func (snap *Snapshot) Choosers(only ...selection.StudentID) (map[selection.StudentID]bool, error) {
	query := `SELECT student_id FROM journal WHERE action IN (?, ?) AND code IN (?, ?, ?)
		AND round_id IN (SELECT id FROM selection_round WHERE status <> ?)`
	args := []any{
		string(selection.Select), string(selection.Choose),
		string(selection.OK), string(selection.Full), string(selection.NotEligible), string(selection.Cancelled),
	}
	if keys := keysOf(only); len(keys) > 0 {
		query, args = query+" AND student_id IN ("+placeholders(len(keys))+")", append(args, keys...)
	}
	choosers := map[selection.StudentID]bool{}
	err := snap.each(query, args, func(rows *sql.Rows) error {
		var id string
		err := rows.Scan(&id)
		choosers[selection.StudentID(id)] = true
		return err
	})
	return choosers, err
}

// Demand counts, for each teacher, the students who asked for them in the current rush or apply round,
// with or without luck, or who put them first in the current ranked round.
func (snap *Snapshot) Demand() (map[selection.TeacherID]int, error) {
	round := snap.Cohort.Round
	const asks = " FROM journal WHERE round_id = ? AND action IN (?, ?) AND code IN (?, ?)"
	query := "SELECT teacher_id, COUNT(DISTINCT student_id), COUNT(were_full)" + asks + " GROUP BY teacher_id"
	args := []any{round.ID, string(selection.Select), string(selection.Switch), string(selection.OK), string(selection.Full)}
	if round.Mode == selection.Ranked {
		// A student's last change of list left them waiting with their first choice.
		query = `SELECT after_teacher, COUNT(*), 0 FROM journal JOIN (
			SELECT MAX(id) AS latest FROM journal WHERE round_id = ? AND action IN (?, ?) AND code = ? GROUP BY student_id
		) lists ON id = latest GROUP BY after_teacher`
		args = []any{round.ID, string(selection.Choose), string(selection.Withdraw), string(selection.OK)}
	}
	demand, anyBackups := map[selection.TeacherID]int{}, false
	err := snap.each(query, args, func(rows *sql.Rows) error {
		var id string
		var students, withBackups int
		err := rows.Scan(&id, &students, &withBackups)
		demand[selection.TeacherID(id)], anyBackups = students, anyBackups || withBackups > 0
		return err
	})
	if err != nil || !anyBackups {
		return demand, err
	}
	return snap.demandWithBackups("SELECT student_id, teacher_id, were_full"+asks, args)
}

// demandWithBackups also counts each wish that a selection tried and found full.
func (snap *Snapshot) demandWithBackups(query string, args []any) (map[selection.TeacherID]int, error) {
	type ask struct{ student, teacher string }
	demand, counted := map[selection.TeacherID]int{}, map[ask]bool{}
	var student, teacher string
	var stored sql.RawBytes
	return demand, snap.each(query, args, func(rows *sql.Rows) error {
		if err := rows.Scan(&student, &teacher, &stored); err != nil {
			return err
		}
		full, err := choicesOf(stored)
		for _, id := range append(selection.TeachersOf(full), selection.TeacherID(teacher)) {
			if asked := (ask{student, string(id)}); !counted[asked] {
				counted[asked] = true
				demand[id]++
			}
		}
		return err
	})
}
