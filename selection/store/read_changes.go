package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

const (
	limitActions = "'" + string(selection.RemoveTeacher) + "', '" + string(selection.WithdrawTopic) + "', '" + string(selection.RemoveQuota) +
		"', '" + string(selection.SetCapacity) + "', '" + string(selection.ImportCapacity) + "'"
	selectChanges = `SELECT id, at, round_id, action, student_id, teacher_id, from_teacher_id, after_status, after_teacher, after_version, choices, facts,
		` + entryTopicColumns + `
		FROM journal WHERE code = '` + string(selection.OK) + `'
		AND (after_status <> '' OR action IN (` + limitActions + ", '" + string(selection.AdvanceRound) + "')) "
)

// EachChange streams, oldest first, the journal entries past an ID that moved a
// student, set or removed a limit, or began a pass. They have only what a replay
// needs, and visit must not keep the pointer.
func (snap *Snapshot) EachChange(after int64, visit func(*selection.Entry)) error {
	return snap.each(selectChanges+"AND id > ? ORDER BY id", []any{after}, changeScanner(visit))
}

// EachChangeOf is EachChange for all the entries of some students.
func (snap *Snapshot) EachChangeOf(students []selection.StudentID, visit func(*selection.Entry)) error {
	return snap.eachIn(selectChanges+"AND student_id IN", keysOf(students), "ORDER BY student_id, id", changeScanner(visit))
}

func changeScanner(visit func(*selection.Entry)) func(*sql.Rows) error {
	e := selection.Entry{Code: selection.OK}
	var at int64
	var choices, facts sql.RawBytes
	columns := []any{&e.ID, &at, &e.Round, (*string)(&e.Action), (*string)(&e.Student), (*string)(&e.Teacher), (*string)(&e.From),
		(*string)(&e.After.State), (*string)(&e.After.Teacher), &e.After.Version, &choices, &facts,
		(*string)(&e.Topic), (*string)(&e.FromTopic), (*string)(&e.After.Topic)}
	return func(rows *sql.Rows) error {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := decodeEntry(&e, choices, facts); err != nil {
			return err
		}
		e.At = timeOf(at)
		visit(&e)
		return nil
	}
}

// LostJournalRows counts the rows deleted from before the journal's last. Only
// SQLite can tell: MySQL also skips the IDs of transactions that it undoes.
func (snap *Snapshot) LostJournalRows() (rows int, err error) {
	if !snap.mysql {
		err = snap.queryRow("SELECT (SELECT COALESCE(MAX(id), 0) FROM journal) - (SELECT COUNT(*) FROM journal)").Scan(&rows)
	}
	return rows, err
}
