package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

const (
	// A selection fills only these, and every value costs time to send and parse.
	commonEntryColumns = `at, round_id, request_id, token, fingerprint, actor, action, student_id, teacher_id,
		code, after_status, after_teacher, after_version`
	entryColumns = commonEntryColumns + ", from_teacher_id, choices, detail"
)

func scanEntry(rows *sql.Rows, e *selection.Entry) (err error) {
	var at int64
	var token, choices []byte
	var detail sql.NullString
	if err := rows.Scan(&e.ID, &at, &e.Round, &e.RequestID, &token, &e.Fingerprint, &e.Actor, &e.Action,
		&e.Student, &e.Teacher, &e.Code, &e.After.State, &e.After.Teacher, &e.After.Version, &e.From, &choices, &detail); err != nil {
		return err
	}
	e.At, e.Detail = timeOf(at), detail.String
	copy(e.Token[:], token)
	e.Choices, err = listOf[selection.TeacherID](choices)
	return err
}

// entries lists the journal rows that meet a condition, oldest first.
func (snap *Snapshot) entries(where string, args ...any) ([]selection.Entry, error) {
	return collect(snap, scanEntry, "SELECT id, "+entryColumns+" FROM journal WHERE "+where+" ORDER BY id", args...)
}

// RepairEntries is what repairs did since the current round was created.
func (snap *Snapshot) RepairEntries() ([]selection.Entry, error) {
	return snap.entries("actor = ? AND round_id = ?", string(selection.RoleRepair), snap.Cohort.Round.ID)
}
