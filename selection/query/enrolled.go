package query

import (
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Enrolled is everyone in a cohort, the removed too, by ID.
type Enrolled struct {
	Teachers map[selection.TeacherID]selection.Teacher
	Students map[selection.StudentID]selection.Student
	Records  map[selection.StudentID]selection.Record
	Held     map[selection.TeacherID]int
}

// LoadEnrolled reads everyone, and counts each teacher's seats from the records.
func LoadEnrolled(snap *store.Snapshot) (e Enrolled, err error) {
	teachers, err := snap.Teachers()
	if err != nil {
		return e, err
	}
	students, err := snap.Students()
	if err != nil {
		return e, err
	}
	records, err := snap.Records()
	removed := map[selection.TeacherID]bool{}
	for _, teacher := range teachers {
		if teacher.Removed {
			removed[teacher.ID] = true
		}
	}
	for i := range records {
		records[i].MarkDeparted(removed)
	}
	e.Teachers = Keyed(teachers, func(t selection.Teacher) selection.TeacherID { return t.ID })
	e.Students = Keyed(students, func(s selection.Student) selection.StudentID { return s.ID })
	e.Records = Keyed(records, func(r selection.Record) selection.StudentID { return r.Student })
	e.Held = make(map[selection.TeacherID]int, len(teachers))
	for _, record := range records {
		e.Held[record.Seat()]++
	}
	return e, err
}

// Keyed makes a map of rows.
func Keyed[Key comparable, Row any](rows []Row, key func(Row) Key) map[Key]Row {
	byKey := make(map[Key]Row, len(rows))
	for _, row := range rows {
		byKey[key(row)] = row
	}
	return byKey
}

// StudentIDs lists everyone with a record, in order.
func (e Enrolled) StudentIDs() []selection.StudentID { return slices.Sorted(maps.Keys(e.Records)) }

// Student names a student.
func (e Enrolled) Student(id selection.StudentID) Person {
	return Person{Role: selection.RoleStudent, ID: string(id), Name: e.Students[id].Name}
}

// Teacher names a teacher, or nobody for an empty ID.
func (e Enrolled) Teacher(id selection.TeacherID) Person {
	if id == "" {
		return Person{}
	}
	return Person{Role: selection.RoleTeacher, ID: string(id), Name: e.Teachers[id].Name}
}

// Free is the seats that a teacher can still give.
func (e Enrolled) Free(t selection.Teacher) int { return t.Limit().Free(e.Held[t.ID]) }
