package store

import (
	"database/sql"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// load takes rows in the order that everyone does: students, then teachers.
func (snap *Snapshot) load(commands []*selection.Command) (*selection.Ledger, error) {
	ledger, students, teachers := selection.NewLedger(selection.Round{}, len(commands)), studentsNamed(commands), teachersNamed(commands)
	if !slices.ContainsFunc(commands, (*selection.Command).Privileged) {
		if err := snap.loadStudents(ledger, students, commands, snap.readTeachers(ledger, teachers, snap.rowLock)...); err != nil {
			return nil, err
		}
		return ledger, snap.loadFromRosters(ledger, students, commands)
	}
	if err := snap.loadStudents(ledger, students, commands); err != nil {
		return nil, err
	}
	// Others name every teacher whom they can affect; the office need not.
	for _, record := range ledger.Records {
		teachers = append(teachers, record.Teacher)
	}
	if err := snap.loadCounted(ledger, teachers); err != nil {
		return nil, err
	}
	return ledger, snap.loadFromRosters(ledger, students, commands)
}

func studentsNamed(commands []*selection.Command) []any {
	ids := make([]selection.StudentID, 0, len(commands))
	for _, cmd := range commands {
		ids = append(ids, cmd.Students...)
	}
	return keysOf(ids)
}

func teachersNamed(commands []*selection.Command) []selection.TeacherID {
	named := map[selection.TeacherID]bool{}
	for _, cmd := range commands {
		named[cmd.Teacher], named[cmd.From] = true, true
		for _, choice := range cmd.Choices {
			named[choice.Teacher] = true
		}
	}
	delete(named, "")
	return slices.Collect(maps.Keys(named))
}

// loadStudents reads the records, the receipts under their locks, and then the rest.
func (snap *Snapshot) loadStudents(ledger *selection.Ledger, students []any, commands []*selection.Command, rest ...read) error {
	err := snap.readAll(slices.Concat(snap.readRecords(ledger, students), readReceipts(ledger, commands), rest))
	ledger.Round, ledger.Roster = snap.Cohort.Round, snap.Cohort.Roster() // a pipeline has read the cohort only now
	return err
}

func (snap *Snapshot) readRecords(ledger *selection.Ledger, students []any) []read {
	scan := recordScanner()
	return snap.readRows(recordRows, ownColumns+", NULL", students, snap.rowLock, func(rows *sql.Rows) error {
		record := new(selection.Record)
		err := scan(rows, record)
		// Where damage left a student two rows, the one with a seat counts.
		if other, ok := ledger.Records[record.Student]; !ok || !other.State.HoldsSeat() {
			ledger.Records[record.Student] = record
		}
		return err
	})
}

// loadMajors reads nothing where every teacher concerned takes every major.
func (snap *Snapshot) loadMajors(ledger *selection.Ledger, students []any) error {
	if !slices.ContainsFunc(slices.Collect(maps.Values(ledger.Teachers)), func(t *selection.Teacher) bool { return len(t.Majors) > 0 }) {
		return nil
	}
	var id, major string
	return snap.eachIn("SELECT id, major FROM student WHERE id IN", students, "", func(rows *sql.Rows) error {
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

func (snap *Snapshot) readTeachers(ledger *selection.Ledger, ids []selection.TeacherID, lock string) []read {
	return snap.readRows(teacherRows, seatColumns, keysOf(ids), lock, func(rows *sql.Rows) error {
		teacher := new(selection.Teacher)
		err := scanSeats(rows, teacher)
		ledger.Teachers[teacher.ID] = teacher
		return err
	})
}

// loadCounted reads teachers, and counts their seats from the records. The count
// is exact under the teachers' locks, since whoever moves a seat must take them.
func (snap *Snapshot) loadCounted(ledger *selection.Ledger, ids []selection.TeacherID) error {
	if err := snap.readAll(snap.readTeachers(ledger, ids, snap.rowLock)); err != nil {
		return err
	}
	for id := range ledger.Teachers {
		ledger.Held[id] = 0
	}
	const query = "SELECT teacher_id, COUNT(*) FROM choose_record WHERE status IN " + heldStatuses + " AND teacher_id IN"
	return snap.eachIn(query, keysOf(slices.Collect(maps.Keys(ledger.Held))), "GROUP BY teacher_id", func(rows *sql.Rows) error {
		var id selection.TeacherID
		var held int
		err := rows.Scan(&id, &held)
		ledger.Held[id] = held
		return err
	})
}

// Try decides a command as Apply would, and writes nothing.
func (snap *Snapshot) Try(cmd *selection.Command) (selection.Decision, selection.Facts, error) {
	ledger, err := snap.load([]*selection.Command{cmd})
	if err != nil {
		return selection.Decision{}, selection.Facts{}, err
	}
	return selection.Decide(&ledger.Facts, cmd, cmd.At), ledger.Facts, nil
}
