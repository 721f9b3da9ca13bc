package store

import "github.com/duoselect/duoselect/selection"

// AddTeachers adds new teachers with all their seats free, those of their quotas too.
func (tx *Tx) AddTeachers(teachers []selection.Teacher) error {
	err := tx.insertMany("teacher (id, name, department, areas, majors, recorded_majors, capacity, remain, quotas, minimum, email)", len(teachers), func(args []any, i int) []any {
		t := &teachers[i]
		quotas := make([]selection.Quota, len(t.Quotas))
		for n, quota := range t.Quotas {
			quotas[n] = selection.Quota{Type: quota.Type, Capacity: quota.Capacity, Remain: quota.Capacity}
		}
		majors := listValue(t.Majors)
		return append(args, string(t.ID), t.Name, t.Department, t.Areas, majors, majors, t.Capacity, t.Capacity, listValue(quotas), t.Minimum, t.Email)
	})
	if err == nil {
		err = tx.addFirstCapacities(capacitiesOfTeachers(teachers))
	}
	return tx.afterRosterWrite(len(teachers), err)
}

// AddStudents adds new students, each with a record in state Init.
func (tx *Tx) AddStudents(students []selection.Student) error {
	err := tx.insertMany("student (id, name, major, recorded_major, grade, type, first_type, class, email, class_rank)", len(students), func(args []any, i int) []any {
		s := &students[i]
		return append(args, string(s.ID), s.Name, s.Major, s.Major, gradeValue(s.Grade), s.Type, s.Type, s.Class, s.Email, s.ClassRank)
	})
	if err == nil && len(students) > 0 {
		// A student whose row was deleted by hand may still have a record. Records
		// go in out of order: in order they would pack their pages full, and each
		// one that grew by a seat would have its page rebuilt in mid-rush.
		_, err = tx.exec(`INSERT INTO choose_record (student_id, student_type) SELECT id, type FROM student s
			WHERE NOT EXISTS (SELECT 1 FROM choose_record r WHERE r.student_id = s.id) ORDER BY SUBSTR(id, -1), id`)
	}
	return tx.afterRosterWrite(len(students), err)
}

// UpdateTeachers writes all of teachers but their capacities and quotas, which change through Apply, like every seat.
func (tx *Tx) UpdateTeachers(teachers []selection.Teacher) error {
	if err := tx.recordChanges(teacherMajors, len(teachers), func(i int) (string, any) { return string(teachers[i].ID), listValue(teachers[i].Majors) }); err != nil {
		return err
	}
	update := bulkUpdate{table: "teacher", set: []string{"name", "department", "areas", "majors", "removed", "minimum", "email", "wrote_areas"}, key: "id"}
	err := tx.updateMany(update, len(teachers), func(args []any, i int) []any {
		t := &teachers[i]
		return append(args, t.Name, t.Department, t.Areas, listValue(t.Majors), t.Removed, t.Minimum, t.Email, t.WroteAreas, string(t.ID))
	})
	return tx.afterRosterWrite(len(teachers), err)
}

// UpdateStudents writes all of students but their types. A type can move a seat, so it changes through Apply.
func (tx *Tx) UpdateStudents(students []selection.Student) error {
	if err := tx.recordChanges(studentMajor, len(students), func(i int) (string, any) { return string(students[i].ID), students[i].Major }); err != nil {
		return err
	}
	update := bulkUpdate{table: "student", set: []string{"name", "major", "grade", "removed", "class", "email", "class_rank"}, key: "id"}
	err := tx.updateMany(update, len(students), func(args []any, i int) []any {
		s := &students[i]
		return append(args, s.Name, s.Major, gradeValue(s.Grade), s.Removed, s.Class, s.Email, s.ClassRank, string(s.ID))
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
