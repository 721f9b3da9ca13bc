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
