package store

import (
	"database/sql"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// load takes rows in the order that everyone does: students, then teachers.
// Receipts are read under the students' locks.
func (tx *Tx) load(commands []*selection.Command, teacherLock string) (*selection.Ledger, error) {
	ledger := selection.NewLedger(tx.Cohort.Round, len(commands))
	ids := make([]selection.StudentID, 0, len(commands))
	for _, cmd := range commands {
		ids = append(ids, cmd.Students...)
	}
	students := keysOf(ids)
	reads := append(tx.readRecords(ledger, students), readReceipts(ledger, commands)...)
	if anyPrivileged(commands) { // whose teachers depend on the records
		if err := tx.readAll(reads); err != nil {
			return nil, err
		}
		reads = nil
	}
	if err := tx.loadTeachers(ledger, commands, teacherLock, reads...); err != nil {
		return nil, err
	}
	return ledger, tx.loadMajors(ledger, students)
}

func anyPrivileged(commands []*selection.Command) bool {
	return slices.ContainsFunc(commands, (*selection.Command).Privileged)
}

func (tx *Tx) readRecords(ledger *selection.Ledger, students []any) []read {
	const query = "SELECT " + ownColumns + ", NULL FROM choose_record WHERE student_id IN"
	return readsIn(query, students, "ORDER BY student_id"+tx.rowLock, func(rows *sql.Rows) error {
		record := new(selection.Record)
		err := scanRecord(rows, record)
		// Where damage left a student two rows, the one with a seat counts.
		if other, ok := ledger.Records[record.Student]; !ok || !other.State.HoldsSeat() {
			ledger.Records[record.Student] = record
		}
		return err
	})
}

// loadMajors reads nothing where every teacher concerned takes every major.
func (tx *Tx) loadMajors(ledger *selection.Ledger, students []any) error {
	if !slices.ContainsFunc(slices.Collect(maps.Values(ledger.Teachers)), func(t *selection.Teacher) bool { return len(t.Majors) > 0 }) {
		return nil
	}
	var id, major string
	return tx.eachIn("SELECT id, major FROM student WHERE id IN", students, "", func(rows *sql.Rows) error {
		err := rows.Scan(&id, &major)
		if record, ok := ledger.Records[selection.StudentID(id)]; ok {
			record.Major = major
		}
		return err
	})
}

func readReceipts(ledger *selection.Ledger, commands []*selection.Command) []read {
	tokens := make([]any, 0, len(commands))
	for _, cmd := range commands {
		if !cmd.Token.ID.IsZero() {
			tokens = append(tokens, cmd.Token.ID[:])
		}
	}
	const query = "SELECT token, fingerprint, code, student_id, after_status, after_teacher, after_version FROM journal WHERE token IN"
	return readsIn(query, tokens, "", func(rows *sql.Rows) error {
		var token []byte
		var r selection.Receipt
		if err := rows.Scan(&token, &r.Fingerprint, &r.Code, &r.Student, &r.After.State, &r.After.Teacher, &r.After.Version); err != nil {
			return err
		}
		ledger.Receipts[selection.TokenID(token)] = r
		return nil
	})
}

// loadTeachers reads the teachers whom commands concern, after running first.
func (tx *Tx) loadTeachers(ledger *selection.Ledger, commands []*selection.Command, lock string, first ...read) error {
	var ids []selection.TeacherID
	for _, cmd := range commands {
		ids = append(append(ids, cmd.Teacher, cmd.From), cmd.Choices...)
		if cmd.Privileged() {
			// Others name every teacher whom they can affect; the office need not.
			for _, student := range cmd.Students {
				if record, ok := ledger.Records[student]; ok {
					ids = append(ids, record.Teacher)
				}
			}
		}
	}
	keys := keysOf(slices.DeleteFunc(ids, func(id selection.TeacherID) bool { return id == "" }))
	teachers := readsIn("SELECT "+seatColumns+" FROM teacher WHERE id IN", keys, "ORDER BY id"+lock, func(rows *sql.Rows) error {
		teacher := new(selection.Teacher)
		err := scanSeats(rows, teacher)
		ledger.Teachers[teacher.ID] = teacher
		return err
	})
	if err := tx.readAll(append(first, teachers...)); err != nil || !anyPrivileged(commands) {
		return err
	}
	return tx.countHeld(ledger, keys)
}

// countHeld is exact under the teachers' locks, since whoever moves a seat must take them.
func (tx *Tx) countHeld(ledger *selection.Ledger, teachers []any) error {
	for id := range ledger.Teachers {
		ledger.Held[id] = 0
	}
	const query = "SELECT teacher_id, COUNT(*) FROM choose_record WHERE status IN " + heldStatuses + " AND teacher_id IN"
	return tx.eachIn(query, teachers, "GROUP BY teacher_id", func(rows *sql.Rows) error {
		var id selection.TeacherID
		var held int
		err := rows.Scan(&id, &held)
		ledger.Held[id] = held
		return err
	})
}
