package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Apply is the one write path: it loads what the commands need, decides them in
// order, and writes records, seat counts, journal and outbox. A refusal is an
// outcome, and is journalled; an error means that the transaction must be undone.
func (tx *Tx) Apply(commands ...*selection.Command) ([]selection.Outcome, error) {
	ledger, err := tx.load(commands)
	if err != nil {
		return nil, err
	}
	outcomes := make([]selection.Outcome, len(commands))
	for i, cmd := range commands {
		outcomes[i] = ledger.Apply(cmd)
	}
	return outcomes, tx.write(ledger)
}

// Access is how a decision keeps others off its rows.
type Access bool

// The kinds of access. Either way, each write checks the version that it loaded.
const (
	Locking  Access = true
	LockFree Access = false
)

// Decide runs decide in one transaction beside other decisions, and commits. It
// tries once: the caller's strategy says what to do when the error is Contended.
func (s *Store) Decide(ctx context.Context, access Access, decide func(*Tx) error) error {
	return s.transact(ctx, s.decisions, nil, func(tx *Tx) error {
		// Watching a context costs a goroutine for each statement. When ctx ends
		// the transaction is rolled back all the same, and no statement here is long.
		tx.ctx = context.WithoutCancel(ctx)
		if tx.cohortLock = s.shareLock; access == Locking {
			tx.rowLock = s.updateLock
		}
		return s.withCohort(tx, decide)
	})
}

// load takes rows in the order that everyone does: students, then teachers.
// Receipts are read under the students' locks.
func (tx *Tx) load(commands []*selection.Command) (*selection.Ledger, error) {
	ledger := selection.NewLedger(tx.Cohort.Round, len(commands))
	ids := make([]selection.StudentID, 0, len(commands))
	for _, cmd := range commands {
		ids = append(ids, cmd.Students...)
	}
	students := keysOf(ids)
	if err := tx.loadRecords(ledger, students); err != nil {
		return nil, err
	}
	if err := tx.loadReceipts(ledger, commands); err != nil {
		return nil, err
	}
	if err := tx.loadTeachers(ledger, commands); err != nil {
		return nil, err
	}
	return ledger, tx.loadMajors(ledger, students)
}

func (tx *Tx) loadRecords(ledger *selection.Ledger, students []any) error {
	const query = "SELECT " + ownColumns + ", NULL FROM choose_record WHERE student_id IN"
	return tx.eachIn(query, students, "ORDER BY student_id"+tx.rowLock, func(rows *sql.Rows) error {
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

func (tx *Tx) loadReceipts(ledger *selection.Ledger, commands []*selection.Command) error {
	tokens := make([]any, 0, len(commands))
	for _, cmd := range commands {
		if !cmd.Token.ID.IsZero() {
			tokens = append(tokens, cmd.Token.ID[:])
		}
	}
	const query = "SELECT token, fingerprint, code, student_id, after_status, after_teacher, after_version FROM journal WHERE token IN"
	return tx.eachIn(query, tokens, "", func(rows *sql.Rows) error {
		var token []byte
		var r selection.Receipt
		if err := rows.Scan(&token, &r.Fingerprint, &r.Code, &r.Student, &r.After.State, &r.After.Teacher, &r.After.Version); err != nil {
			return err
		}
		ledger.Receipts[selection.TokenID(token)] = r
		return nil
	})
}

func (tx *Tx) loadTeachers(ledger *selection.Ledger, commands []*selection.Command) error {
	var ids []selection.TeacherID
	privileged := false
	for _, cmd := range commands {
		ids = append(append(ids, cmd.Teacher, cmd.From), cmd.Choices...)
		if cmd.Privileged() {
			// Others name every teacher whom they can affect; the office need not.
			privileged = true
			for _, student := range cmd.Students {
				if record, ok := ledger.Records[student]; ok {
					ids = append(ids, record.Teacher)
				}
			}
		}
	}
	keys := keysOf(slices.DeleteFunc(ids, func(id selection.TeacherID) bool { return id == "" }))
	err := tx.eachIn("SELECT "+seatColumns+" FROM teacher WHERE id IN", keys, "ORDER BY id"+tx.rowLock, func(rows *sql.Rows) error {
		teacher := new(selection.Teacher)
		err := scanSeats(rows, teacher)
		ledger.Teachers[teacher.ID] = teacher
		return err
	})
	if err != nil || !privileged {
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

func (tx *Tx) write(ledger *selection.Ledger) error {
	if err := tx.writeRecords(ledger); err != nil {
		return err
	}
	teachers := slices.Sorted(maps.Keys(ledger.TeachersBefore))
	if err := tx.writeTeachers(ledger, teachers); err != nil {
		return err
	}
	if err := tx.addEntries(ledger.Entries); err != nil || len(teachers) == 0 {
		return err
	}
	_, err := tx.exec("INSERT INTO outbox (at, teacher_ids) VALUES (?, ?)", micros(ledger.Entries[0].At), listValue(teachers))
	return err
}

var recordUpdate = bulkUpdate{
	table: "choose_record", key: "student_id", check: "version",
	set: []string{"teacher_id", "status", "version", "source", "round_id", "since", "choices", "rejected_by"},
}

func (tx *Tx) writeRecords(ledger *selection.Ledger) error {
	ids := slices.Sorted(maps.Keys(ledger.RecordsBefore))
	return tx.updateMany(recordUpdate, len(ids), func(args []any, i int) []any {
		r := ledger.Records[ids[i]]
		return append(args, orNull(r.Teacher), string(r.State), r.Version, string(r.Source), r.Round, micros(r.Since),
			listValue(r.Choices), listValue(r.RejectedBy), string(r.Student), ledger.RecordsBefore[r.Student].Version)
	})
}

var teacherUpdate = bulkUpdate{
	table: "teacher", key: "id", check: "version",
	set: []string{"capacity", "remain", "version", "capacity_set", "removed"},
}

func (tx *Tx) writeTeachers(ledger *selection.Ledger, ids []selection.TeacherID) error {
	return tx.updateMany(teacherUpdate, len(ids), func(args []any, i int) []any {
		t := ledger.Teachers[ids[i]]
		return append(args, t.Capacity, t.Remain, t.Version, t.CapacitySet, t.Removed, string(t.ID), ledger.TeachersBefore[t.ID].Version)
	})
}
