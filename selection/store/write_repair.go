package store

import (
	"github.com/duoselect/duoselect/selection"
)

// Apply needs one readable record for each student and one receipt for each
// token. These writes bring that back after damage. A repair calls them under
// Update, and journals them through Apply in the same transaction.

// DeleteRecordRows deletes every row of a student.
func (tx *Tx) DeleteRecordRows(student selection.StudentID) error {
	_, err := tx.exec("DELETE FROM choose_record WHERE student_id = ?", string(student))
	return err
}

// ReplaceRecordRows makes r the only row of its student.
func (tx *Tx) ReplaceRecordRows(r selection.Record) error {
	if err := tx.DeleteRecordRows(r.Student); err != nil {
		return err
	}
	_, err := tx.exec(`INSERT INTO choose_record (student_id, teacher_id, status, version, source, round_id, since, choices, rejected_by, topic_id, student_type)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, COALESCE((SELECT type FROM student WHERE id = ?), ''))`,
		string(r.Student), orNull(r.Teacher), string(r.State), r.Version, string(r.Source), r.Round, micros(r.Since),
		choicesValue(r.Choices), listValue(r.RejectedBy), orNull(r.Topic), string(r.Student))
	return err
}

// KeepFirstReceipt leaves a token on its first journal row only, and reports
// how many lost it. Those rows stay, as history.
func (tx *Tx) KeepFirstReceipt(token selection.TokenID) (later int64, err error) {
	var first int64
	if err := tx.queryRow("SELECT COALESCE(MIN(id), 0) FROM journal WHERE token = ?", token[:]).Scan(&first); err != nil {
		return 0, err
	}
	return tx.exec("UPDATE journal SET token = NULL WHERE token = ? AND id > ?", token[:], first)
}

// RestoreType sets a student's type on the roster and in their record. It leaves the counts to the caller.
func (tx *Tx) RestoreType(student selection.StudentID, studentType string) error {
	if _, err := tx.exec("UPDATE choose_record SET student_type = ? WHERE student_id = ?", studentType, string(student)); err != nil {
		return err
	}
	_, err := tx.exec("UPDATE student SET type = ? WHERE id = ?", studentType, string(student))
	return err
}

// The next three change their row only while it has the value that the audit saw, and report whether it had.

// RestoreQuotas replaces the garbled text of a teacher's quotas.
func (tx *Tx) RestoreQuotas(teacher selection.TeacherID, garbled string, quotas []selection.Quota) (bool, error) {
	rows, err := tx.exec("UPDATE teacher SET quotas = ?, version = version + 1 WHERE id = ? AND quotas = ?", listValue(quotas), string(teacher), garbled)
	return rows > 0, err
}

// RestoreTopicTeacher gives a topic back to its teacher.
func (tx *Tx) RestoreTopicTeacher(topic selection.TopicID, from, to selection.TeacherID) (bool, error) {
	rows, err := tx.exec("UPDATE topic SET teacher_id = ? WHERE id = ? AND teacher_id = ?", string(to), string(topic), string(from))
	return rows > 0, err
}

// RestorePass puts a round back in its pass.
func (tx *Tx) RestorePass(round int64, from, to int) (bool, error) {
	rows, err := tx.exec("UPDATE selection_round SET advances = ? WHERE id = ? AND advances = ?", to-1, round, from-1)
	return rows > 0, err
}
