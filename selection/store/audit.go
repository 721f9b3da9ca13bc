package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/duoselect/duoselect/selection"
)

// errTableRebuilt is MySQL's answer when a table is rebuilt under a snapshot,
// as restoring a key does.
const errTableRebuilt = 1412

// Inspect is View for an audit, which may run beside the repair of a key.
// read starts afresh if that spoils its snapshot.
func (s *Store) Inspect(ctx context.Context, read func(*Tx) error) error {
	err := s.View(ctx, read)
	if mysqlNumberIn(errTableRebuilt)(err) || s.transient(err) {
		err = s.View(ctx, read)
	}
	return err
}

// RecordRows lists the rows of choose_record, of the given students or of all,
// however damaged. garbled has the students with a list that cannot be read.
func (tx *Tx) RecordRows(students ...selection.StudentID) (records []selection.Record, garbled map[selection.StudentID]bool, err error) {
	garbled = map[selection.StudentID]bool{}
	scanRecord := recordScanner()
	scan := func(rows *sql.Rows) error {
		var r selection.Record
		err := scanRecord(rows, &r)
		if errors.Is(err, errDamagedRow) {
			garbled[r.Student], err = true, nil
		}
		records = append(records, r)
		return err
	}
	if len(students) == 0 {
		err = tx.each(selectRecords, nil, scan)
	} else {
		err = tx.eachIn(selectRecords+"WHERE student_id IN", keysOf(students), "", scan)
	}
	return records, garbled, err
}

// RepeatedToken is a token that the journal has decided more than once.
type RepeatedToken struct {
	Token   selection.TokenID
	Student selection.StudentID
	Times   int
}

// RepeatedTokens reads the whole journal. It can find some only where TokenKey is missing.
func (tx *Tx) RepeatedTokens() ([]RepeatedToken, error) {
	return collect(tx, func(rows *sql.Rows, r *RepeatedToken) error {
		var token []byte
		err := rows.Scan(&token, &r.Student, &r.Times)
		copy(r.Token[:], token)
		return err
	}, "SELECT token, MIN(student_id), COUNT(*) FROM journal WHERE token IS NOT NULL GROUP BY token HAVING COUNT(*) > 1 ORDER BY MIN(id)")
}

// RecordCount is how many records have one teacher and one state.
type RecordCount struct {
	Teacher selection.TeacherID
	State   selection.State
	Records int
}

// CountRecords sums up choose_record from its covering index alone.
func (tx *Tx) CountRecords() ([]RecordCount, error) {
	return collect(tx, func(rows *sql.Rows, c *RecordCount) error { return rows.Scan(&c.Teacher, &c.State, &c.Records) },
		"SELECT COALESCE(teacher_id, ''), status, COUNT(*) FROM choose_record GROUP BY teacher_id, status")
}

// RosterSize counts the students, the removed too.
func (tx *Tx) RosterSize() (students int, err error) {
	err = tx.queryRow("SELECT COUNT(*) FROM student").Scan(&students)
	return students, err
}

// Recounted is a teacher with the seats that the records say they hold.
type Recounted struct {
	selection.Teacher
	Held int
}

// Recount counts the seats of those teachers that exist. In an update it locks
// them first, so the counts hold until the commit.
func (tx *Tx) Recount(teachers []selection.TeacherID) (map[selection.TeacherID]Recounted, error) {
	ledger := selection.NewLedger(tx.Cohort.Round, 0)
	if err := tx.loadCounted(ledger, teachers); err != nil {
		return nil, err
	}
	names, err := tx.Names(nil, teachers) // a decision loads none, and a repair reports them
	counts := make(map[selection.TeacherID]Recounted, len(ledger.Teachers))
	for id, teacher := range ledger.Teachers {
		teacher.Name = names[selection.Actor{Role: selection.RoleTeacher, ID: string(id)}]
		counts[id] = Recounted{*teacher, ledger.Held[id]}
	}
	return counts, err
}
