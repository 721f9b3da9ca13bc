package store

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Apply is the one write path: it loads what the commands need, decides them in
// order, and writes records, seat counts, journal and outbox. A refusal is an
// outcome, and is journalled; an error means that the transaction must be undone.
func (tx *Tx) Apply(commands ...*selection.Command) ([]selection.Outcome, error) {
	ledger, err := tx.load(commands, tx.rowLock)
	if err != nil {
		return nil, err
	}
	outcomes := ledger.ApplyAll(commands)
	if err := tx.writeStudents(ledger); err != nil {
		return nil, err
	}
	return outcomes, tx.writeSeats(ledger)
}

// Seats are teachers by ID.
type Seats = map[selection.TeacherID]*selection.Teacher

// Turn is a batch's place in the line for the teachers' locks.
type Turn interface {
	// Expected is the teachers of the batch before, as it means to leave them.
	Expected() Seats
	// Decided gives the same to the batch after.
	Decided(Seats)
	// Await returns once the batch before has its locks.
	Await()
}

// ErrMisjudged undoes an ApplyAhead whose forecast was wrong.
var ErrMisjudged = errors.New("seats were taken or freed while the batch was written")

// ApplyAhead is Apply with the teachers locked last, so that most of its work
// runs beside the batch before. It writes the students' side on a forecast of the
// seats, and then decides again under the locks: only those decisions count.
func (tx *Tx) ApplyAhead(turn Turn, commands ...*selection.Command) ([]selection.Outcome, error) {
	forecast, err := tx.load(commands, "")
	if err != nil {
		return nil, err
	}
	for id, expected := range turn.Expected() {
		if read, ok := forecast.Teachers[id]; ok && read.Version < expected.Version {
			*read = *expected
		}
	}
	written := forecast.ApplyAll(commands)
	turn.Decided(forecast.Teachers)
	if err := tx.writeStudents(forecast); err != nil {
		return nil, err
	}

	ledger := forecast.Rewound()
	turn.Await()
	if err := tx.loadTeachers(ledger, commands, tx.rowLock); err != nil {
		return nil, err
	}
	if !slices.Equal(ledger.ApplyAll(commands), written) {
		return nil, ErrMisjudged
	}
	return written, tx.writeSeats(ledger)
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
func (tx *Tx) load(commands []*selection.Command, teacherLock string) (*selection.Ledger, error) {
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
	if err := tx.loadTeachers(ledger, commands, teacherLock); err != nil {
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

func (tx *Tx) loadTeachers(ledger *selection.Ledger, commands []*selection.Command, lock string) error {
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
	err := tx.eachIn("SELECT "+seatColumns+" FROM teacher WHERE id IN", keys, "ORDER BY id"+lock, func(rows *sql.Rows) error {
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
