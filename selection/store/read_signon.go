package store

import (
	"context"
	"database/sql"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

// SignOnsBetween lists the sessions opened as ServiceState's count went from seen to last.
func (s *Store) SignOnsBetween(ctx context.Context, seen, last int64) ([]auth.SignOn, error) {
	var credential sql.RawBytes
	var expires int64
	return collect(s.reader(ctx), func(rows *sql.Rows, on *auth.SignOn) error {
		err := rows.Scan((*int64)(&on.ID), (*string)(&on.Actor.Role), &on.Actor.ID, &credential, &expires)
		copy(on.Credential[:], credential)
		on.Expires = timeOf(expires)
		return err
	}, "SELECT session_id, role, account_id, credential, expires FROM sign_on WHERE seq > ? AND seq <= ?", seen, last)
}

// Campus reads everyone whom a campus ID can reach. It changes only with the roster's version.
func (snap *Snapshot) Campus() (*selection.Campus, error) {
	students, err := column[selection.StudentID](snap, "SELECT id FROM student WHERE NOT removed")
	if err != nil {
		return nil, err
	}
	teachers, err := column[selection.TeacherID](snap, "SELECT id FROM teacher WHERE NOT removed")
	if err != nil {
		return nil, err
	}
	staff, err := snap.LinkedStaff()
	return selection.NewCampus(students, teachers, staff), err
}
