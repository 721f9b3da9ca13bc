package store

import (
	"context"
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// heldStatuses is the SQL for State.HoldsSeat.
const heldStatuses = "('" + string(selection.Selected) + "', '" + string(selection.Confirmed) + "')"

const (
	ownColumns    = "student_id, teacher_id, status, version, source, round_id, since, choices, rejected_by"
	recordColumns = ownColumns + ", (SELECT major FROM student s WHERE s.id = r.student_id)"
	selectRecords = "SELECT " + recordColumns + " FROM choose_record r "
)

func scanRecord(rows *sql.Rows, r *selection.Record) error { return scanRecordAnd(rows, r) }

// scanRecordAnd reads recordColumns, and then the columns that go into rest.
func scanRecordAnd(rows scanner, r *selection.Record, rest ...any) (err error) {
	var row struct {
		teacher, major      sql.NullString
		since               int64
		choices, rejectedBy []byte
	}
	if err := rows.Scan(append([]any{(*string)(&r.Student), &row.teacher, (*string)(&r.State), &r.Version, (*string)(&r.Source),
		&r.Round, &row.since, &row.choices, &row.rejectedBy, &row.major}, rest...)...); err != nil {
		return err
	}
	r.Teacher, r.Major, r.Since = selection.TeacherID(row.teacher.String), row.major.String, timeOf(row.since)
	if r.Choices, err = listOf[selection.TeacherID](row.choices); err != nil {
		return err
	}
	r.RejectedBy, err = listOf[selection.TeacherID](row.rejectedBy)
	return err
}

// Records lists every record, by student.
func (tx *Tx) Records() ([]selection.Record, error) {
	return collect(tx, scanRecord, selectRecords+"ORDER BY student_id")
}

// Record finds one student's record.
func (tx *Tx) Record(id selection.StudentID) (selection.Record, bool, error) {
	return first(collect(tx, scanRecord, selectRecords+"WHERE student_id = ?", string(id)))
}

// NamedRecord finds one student's record and name, in one statement.
func (s *Store) NamedRecord(ctx context.Context, id selection.StudentID) (record selection.Record, name string, err error) {
	const query = "SELECT " + recordColumns + ", COALESCE((SELECT name FROM student s WHERE s.id = r.student_id), '') " +
		"FROM choose_record r WHERE student_id = ?"
	err = scanRecordAnd(s.reads.QueryRowContext(ctx, query, string(id)), &record, &name)
	return record, name, err
}
