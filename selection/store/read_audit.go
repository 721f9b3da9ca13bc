package store

import (
	"database/sql"
	"errors"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// RecordRows lists the rows of choose_record, of the given students or of all,
// however damaged. garbled has the students with a list that cannot be read.
func (snap *Snapshot) RecordRows(students ...selection.StudentID) (records []selection.Record, garbled map[selection.StudentID]bool, err error) {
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
		err = snap.each(selectRecords, nil, scan)
	} else {
		err = snap.eachIn(selectRecords+"WHERE student_id IN", keysOf(students), "", scan)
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
func (snap *Snapshot) RepeatedTokens() ([]RepeatedToken, error) {
	return collect(snap, func(rows *sql.Rows, r *RepeatedToken) error {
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
func (snap *Snapshot) CountRecords() ([]RecordCount, error) {
	return collect(snap, func(rows *sql.Rows, c *RecordCount) error { return rows.Scan(&c.Teacher, &c.State, &c.Records) },
		"SELECT COALESCE(teacher_id, ''), status, COUNT(*) FROM choose_record GROUP BY teacher_id, status")
}

// RosterSize counts the students, the removed too.
func (snap *Snapshot) RosterSize() (students int, err error) {
	err = snap.queryRow("SELECT COUNT(*) FROM student").Scan(&students)
	return students, err
}

// Recounted is a teacher with the seats that the records say they hold.
type Recounted struct {
	selection.Teacher
	Held int
}

// Recount counts the seats of those teachers that exist. In an update it locks
// them first, so the counts hold until the commit.
func (snap *Snapshot) Recount(teachers []selection.TeacherID) (map[selection.TeacherID]Recounted, error) {
	ledger := selection.NewLedger(snap.Cohort.Round, 0)
	if err := snap.loadCounted(ledger, teachers, nil, false); err != nil {
		return nil, err
	}
	names, err := snap.Names(nil, teachers) // a decision loads none, and a repair reports them
	counts := make(map[selection.TeacherID]Recounted, len(ledger.Teachers))
	for id, teacher := range ledger.Teachers {
		teacher.Name = names[selection.Actor{Role: selection.RoleTeacher, ID: string(id)}]
		counts[id] = Recounted{*teacher, ledger.Held.Of(id)}
	}
	return counts, err
}

// FirstCapacities gives the capacity with which each teacher was added.
func (snap *Snapshot) FirstCapacities() (map[selection.TeacherID]int, error) {
	capacities := map[selection.TeacherID]int{}
	return capacities, snap.each("SELECT teacher_id, capacity FROM first_capacity", nil, func(rows *sql.Rows) error {
		var id selection.TeacherID
		var capacity int
		err := rows.Scan(&id, &capacity)
		capacities[id] = capacity
		return err
	})
}

// OutboxBacklog counts the unhandled messages and dates the oldest.
func (snap *Snapshot) OutboxBacklog() (messages int, oldest time.Time, err error) {
	var at int64
	err = snap.queryRow("SELECT COUNT(*), COALESCE(MIN(at), 0) FROM outbox").Scan(&messages, &at)
	return messages, timeOf(at), err
}
