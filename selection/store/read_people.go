package store

import (
	"context"
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

const (
	// seatColumns are what a decision needs of a teacher.
	seatColumns    = "id, majors, quotas, capacity, remain, version, capacity_set, removed"
	teacherColumns = seatColumns + ", name, department, areas, opening_held, minimum, email, wrote_areas"
	studentColumns = "id, name, major, grade, removed, type, class, email, class_rank"
)

func scanTeacher(rows *sql.Rows, t *selection.Teacher) error {
	return scanSeats(rows, t, &t.Name, &t.Department, &t.Areas, &t.OpeningHeld, &t.Minimum, &t.Email, &t.WroteAreas)
}

// scanSeats reads seatColumns, and then the columns that go into rest.
func scanSeats(rows *sql.Rows, t *selection.Teacher, rest ...any) (err error) {
	var majors, quotas []byte
	seats := []any{(*string)(&t.ID), &majors, &quotas, &t.Capacity, &t.Remain, &t.Version, &t.CapacitySet, &t.Removed}
	if err := rows.Scan(append(seats, rest...)...); err != nil {
		return err
	}
	if t.Majors, err = listOf[string](majors); err != nil {
		return err
	}
	t.Quotas, err = listOf[selection.Quota](quotas)
	return err
}

func scanStudent(rows *sql.Rows, s *selection.Student) error {
	return rows.Scan((*string)(&s.ID), &s.Name, &s.Major, &s.Grade, &s.Removed, &s.Type, &s.Class, &s.Email, &s.ClassRank)
}

// Teachers lists every teacher by ID, the removed too.
func (snap *Snapshot) Teachers() ([]selection.Teacher, error) {
	return collect(snap, scanTeacher, "SELECT "+teacherColumns+" FROM teacher ORDER BY id")
}

// Students lists every student by ID, the removed too.
func (snap *Snapshot) Students() ([]selection.Student, error) {
	return collect(snap, scanStudent, "SELECT "+studentColumns+" FROM student ORDER BY id")
}

// StudentsByID finds those of some students who exist.
func (snap *Snapshot) StudentsByID(ids []selection.StudentID) (students []selection.Student, err error) {
	err = snap.eachIn("SELECT "+studentColumns+" FROM student WHERE id IN", keysOf(ids), "", func(rows *sql.Rows) error {
		students = append(students, selection.Student{})
		return scanStudent(rows, &students[len(students)-1])
	})
	return students, err
}

// Teacher finds one teacher.
func (snap *Snapshot) Teacher(id selection.TeacherID) (selection.Teacher, bool, error) {
	return first(collect(snap, scanTeacher, "SELECT "+teacherColumns+" FROM teacher WHERE id = ?", string(id)))
}

// Student finds one student.
func (snap *Snapshot) Student(id selection.StudentID) (selection.Student, bool, error) {
	return first(collect(snap, scanStudent, "SELECT "+studentColumns+" FROM student WHERE id = ?", string(id)))
}

// Teacher finds one teacher, in one statement.
func (s *Store) Teacher(ctx context.Context, id selection.TeacherID) (selection.Teacher, bool, error) {
	return s.reader(ctx).Teacher(id)
}

// Names finds the names of some students and teachers, the removed too.
func (snap *Snapshot) Names(students []selection.StudentID, teachers []selection.TeacherID) (map[selection.Actor]string, error) {
	names := map[selection.Actor]string{}
	read := func(role selection.Role, table string, keys []any) error {
		return snap.eachIn("SELECT id, name FROM "+table+" WHERE id IN", keys, "", func(rows *sql.Rows) error {
			var id, name string
			err := rows.Scan(&id, &name)
			names[selection.Actor{Role: role, ID: id}] = name
			return err
		})
	}
	if err := read(selection.RoleStudent, "student", keysOf(students)); err != nil {
		return nil, err
	}
	return names, read(selection.RoleTeacher, "teacher", keysOf(teachers))
}
