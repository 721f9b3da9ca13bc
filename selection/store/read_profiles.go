package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// Profile is empty for a teacher who has written none.
func (snap *Snapshot) Profile(teacher selection.TeacherID) (selection.Profile, error) {
	profile, _, err := first(collect(snap, func(rows *sql.Rows, p *selection.Profile) error {
		return rows.Scan(&p.Introduction, &p.Link)
	}, "SELECT introduction, link FROM teacher_profile WHERE teacher_id = ?", string(teacher)))
	return profile, err
}

// Statement is empty for a student who has written none.
func (snap *Snapshot) Statement(student selection.StudentID) (string, error) {
	statement, _, err := first(column[string](snap, "SELECT statement FROM student_statement WHERE student_id = ?", string(student)))
	return statement, err
}
