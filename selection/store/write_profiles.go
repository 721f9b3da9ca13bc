package store

import "github.com/duoselect/duoselect/selection"

// SetProfile replaces a teacher's profile.
func (tx *Tx) SetProfile(teacher selection.TeacherID, p selection.Profile) error {
	_, err := tx.exec("REPLACE INTO teacher_profile (teacher_id, introduction, link) VALUES (?, ?, ?)", string(teacher), p.Introduction, p.Link)
	return err
}

// SetStatement replaces a student's statement.
func (tx *Tx) SetStatement(student selection.StudentID, statement string) error {
	_, err := tx.exec("REPLACE INTO student_statement (student_id, statement) VALUES (?, ?)", string(student), statement)
	return err
}
