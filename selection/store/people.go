package store

import (
	"context"
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

const (
	// seatColumns are what a decision needs of a teacher.
	seatColumns    = "id, majors, capacity, remain, version, capacity_set, removed"
	teacherColumns = seatColumns + ", name, department, areas, opening_held"
	studentColumns = "id, name, major, grade, removed"
)

func scanTeacher(rows *sql.Rows, t *selection.Teacher) error {
	return scanSeats(rows, t, &t.Name, &t.Department, &t.Areas, &t.OpeningHeld)
}

// scanSeats reads seatColumns, and then the columns that go into rest.
func scanSeats(rows *sql.Rows, t *selection.Teacher, rest ...any) (err error) {
	var majors []byte
	seats := []any{(*string)(&t.ID), &majors, &t.Capacity, &t.Remain, &t.Version, &t.CapacitySet, &t.Removed}
	if err := rows.Scan(append(seats, rest...)...); err != nil {
		return err
	}
	t.Majors, err = listOf[string](majors)
	return err
}

func scanStudent(rows *sql.Rows, s *selection.Student) error {
	return rows.Scan((*string)(&s.ID), &s.Name, &s.Major, &s.Grade, &s.Removed)
}

// Teachers lists every teacher by ID, the removed too.
func (tx *Tx) Teachers() ([]selection.Teacher, error) {
	return collect(tx, scanTeacher, "SELECT "+teacherColumns+" FROM teacher ORDER BY id")
}

// Students lists every student by ID, the removed too.
func (tx *Tx) Students() ([]selection.Student, error) {
	return collect(tx, scanStudent, "SELECT "+studentColumns+" FROM student ORDER BY id")
}

// Teacher finds one teacher.
func (tx *Tx) Teacher(id selection.TeacherID) (selection.Teacher, bool, error) {
	return first(collect(tx, scanTeacher, "SELECT "+teacherColumns+" FROM teacher WHERE id = ?", string(id)))
}

// Student finds one student.
func (tx *Tx) Student(id selection.StudentID) (selection.Student, bool, error) {
	return first(collect(tx, scanStudent, "SELECT "+studentColumns+" FROM student WHERE id = ?", string(id)))
}

// Teacher finds one teacher, in one statement.
func (s *Store) Teacher(ctx context.Context, id selection.TeacherID) (selection.Teacher, bool, error) {
	return s.on(ctx, s.reads).Teacher(id)
}

func first[T any](rows []T, err error) (row T, found bool, _ error) {
	if err != nil || len(rows) == 0 {
		return row, false, err
	}
	return rows[0], true, nil
}

// AddTeachers adds new teachers with all their seats free.
func (tx *Tx) AddTeachers(teachers []selection.Teacher) error {
	err := tx.insertMany("teacher (id, name, department, areas, majors, capacity, remain)", len(teachers), func(args []any, i int) []any {
		t := &teachers[i]
		return append(args, string(t.ID), t.Name, t.Department, t.Areas, listValue(t.Majors), t.Capacity, t.Capacity)
	})
	if err == nil {
		err = tx.addFirstCapacities(teachers)
	}
	return tx.afterRosterWrite(len(teachers), err)
}

// AddStudents adds new students, each with a record in state Init.
func (tx *Tx) AddStudents(students []selection.Student) error {
	err := tx.insertMany("student (id, name, major, grade)", len(students), func(args []any, i int) []any {
		s := &students[i]
		return append(args, string(s.ID), s.Name, s.Major, gradeValue(s.Grade))
	})
	if err == nil && len(students) > 0 {
		// A student whose row was deleted by hand may still have a record. Records
		// go in out of order: in order they would pack their pages full, and each
		// one that grew by a seat would have its page rebuilt in mid-rush.
		_, err = tx.exec(`INSERT INTO choose_record (student_id) SELECT id FROM student s
			WHERE NOT EXISTS (SELECT 1 FROM choose_record r WHERE r.student_id = s.id) ORDER BY SUBSTR(id, -1), id`)
	}
	return tx.afterRosterWrite(len(students), err)
}

// UpdateTeachers writes teachers' names, departments, areas, majors and whether
// they are removed. Capacity changes through Apply, like every seat.
func (tx *Tx) UpdateTeachers(teachers []selection.Teacher) error {
	update := bulkUpdate{table: "teacher", set: []string{"name", "department", "areas", "majors", "removed"}, key: "id"}
	err := tx.updateMany(update, len(teachers), func(args []any, i int) []any {
		t := &teachers[i]
		return append(args, t.Name, t.Department, t.Areas, listValue(t.Majors), t.Removed, string(t.ID))
	})
	return tx.afterRosterWrite(len(teachers), err)
}

// UpdateStudents writes students' names, majors, grades and whether they are removed.
func (tx *Tx) UpdateStudents(students []selection.Student) error {
	update := bulkUpdate{table: "student", set: []string{"name", "major", "grade", "removed"}, key: "id"}
	err := tx.updateMany(update, len(students), func(args []any, i int) []any {
		s := &students[i]
		return append(args, s.Name, s.Major, gradeValue(s.Grade), s.Removed, string(s.ID))
	})
	return tx.afterRosterWrite(len(students), err)
}

func gradeValue(grade *float64) any {
	if grade == nil {
		return nil
	}
	return *grade
}

func (tx *Tx) afterRosterWrite(rows int, err error) error {
	if err != nil || rows == 0 {
		return err
	}
	return tx.rosterChanged()
}

// Names finds the names of some students and teachers, the removed too.
func (tx *Tx) Names(students []selection.StudentID, teachers []selection.TeacherID) (map[selection.Actor]string, error) {
	names := map[selection.Actor]string{}
	read := func(role selection.Role, table string, keys []any) error {
		return tx.eachIn("SELECT id, name FROM "+table+" WHERE id IN", keys, "", func(rows *sql.Rows) error {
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
