package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// Rankings is each teacher's students, best first.
type Rankings map[selection.TeacherID][]selection.StudentID

// Rankings reads those of the current round.
func (snap *Snapshot) Rankings() (Rankings, error) {
	rankings := Rankings{}
	const query = "SELECT teacher_id, student_id FROM ranking WHERE round_id = ? ORDER BY teacher_id, position"
	err := snap.each(query, []any{snap.Cohort.Round.ID}, func(rows *sql.Rows) error {
		var teacher, student string
		err := rows.Scan(&teacher, &student)
		rankings[selection.TeacherID(teacher)] = append(rankings[selection.TeacherID(teacher)], selection.StudentID(student))
		return err
	})
	return rankings, err
}
