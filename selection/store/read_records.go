package store

import (
	"context"
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// heldStatuses is the SQL for State.HoldsSeat.
const heldStatuses = "('" + string(selection.Selected) + "', '" + string(selection.Confirmed) + "')"

const (
	ownColumns    = "student_id, teacher_id, status, version, source, round_id, since, choices, rejected_by, topic_id, student_type"
	recordColumns = ownColumns + ", (SELECT major FROM student s WHERE s.id = r.student_id)"
	selectRecords = "SELECT " + recordColumns + " FROM choose_record r "
	// selectOwnColumns is selectRecords without the major, which costs a search of the roster for each row.
	selectOwnColumns = "SELECT " + ownColumns + ", NULL FROM choose_record "
)

// recordScanner reads recordColumns, and then the columns that go into rest. It
// serves all the rows of a query, so that none pays for a list of its own.
func recordScanner(rest ...any) func(*sql.Rows, *selection.Record) error {
	var row struct {
		selection.Record
		teacher, topic, major sql.NullString
		since                 int64
		choices, rejectedBy   sql.RawBytes
	}
	columns := append([]any{(*string)(&row.Student), &row.teacher, (*string)(&row.State), &row.Version, (*string)(&row.Source),
		&row.Round, &row.since, &row.choices, &row.rejectedBy, &row.topic, &row.Type, &row.major}, rest...)
	return func(rows *sql.Rows, r *selection.Record) (err error) {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		*r = row.Record
		r.Teacher, r.Major, r.Since = selection.TeacherID(row.teacher.String), row.major.String, timeOf(row.since)
		r.Topic = selection.TopicID(row.topic.String)
		if r.Choices, err = choicesOf(row.choices); err != nil {
			return err
		}
		r.RejectedBy, err = rejectionsOf(row.rejectedBy)
		return err
	}
}

// Records lists every record, by student.
func (snap *Snapshot) Records() ([]selection.Record, error) {
	return collect(snap, recordScanner(), selectRecords+"ORDER BY student_id")
}

// RecordsWithoutMajors is Records for a caller that needs no majors, or has read the students.
func (snap *Snapshot) RecordsWithoutMajors() ([]selection.Record, error) {
	return collect(snap, recordScanner(), selectOwnColumns+"ORDER BY student_id")
}

// Record finds one student's record.
func (snap *Snapshot) Record(id selection.StudentID) (selection.Record, bool, error) {
	return first(collect(snap, recordScanner(), selectRecords+"WHERE student_id = ?", string(id)))
}

// NamedRecord finds one student's record and name, in one statement.
func (s *Store) NamedRecord(ctx context.Context, id selection.StudentID) (record selection.Record, name string, err error) {
	const query = "SELECT " + recordColumns + ", COALESCE((SELECT name FROM student s WHERE s.id = r.student_id), '') " +
		"FROM choose_record r WHERE student_id = ?"
	record, found, err := first(collect(s.reader(ctx), recordScanner(&name), query, string(id)))
	if err == nil && !found {
		err = sql.ErrNoRows
	}
	return record, name, err
}
