package office

import (
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// enrolled is everyone in a cohort, the removed too, by ID.
type enrolled struct {
	teachers map[selection.TeacherID]selection.Teacher
	students map[selection.StudentID]selection.Student
	records  map[selection.StudentID]selection.Record
	held     map[selection.TeacherID]int
}

func loadEnrolled(tx *store.Tx) (e enrolled, err error) {
	teachers, err := tx.Teachers()
	if err != nil {
		return e, err
	}
	students, err := tx.Students()
	if err != nil {
		return e, err
	}
	records, err := tx.Records()
	removed := map[selection.TeacherID]bool{}
	for _, teacher := range teachers {
		if teacher.Removed {
			removed[teacher.ID] = true
		}
	}
	for i := range records {
		records[i].MarkDeparted(removed)
	}
	e.teachers = keyed(teachers, func(t selection.Teacher) selection.TeacherID { return t.ID })
	e.students = keyed(students, func(s selection.Student) selection.StudentID { return s.ID })
	e.records = keyed(records, func(r selection.Record) selection.StudentID { return r.Student })
	e.held = make(map[selection.TeacherID]int, len(teachers))
	for _, record := range records {
		e.held[record.Seat()]++
	}
	return e, err
}

func keyed[Key comparable, Row any](rows []Row, key func(Row) Key) map[Key]Row {
	byKey := make(map[Key]Row, len(rows))
	for _, row := range rows {
		byKey[key(row)] = row
	}
	return byKey
}

// studentIDs lists everyone with a record, in order.
func (e enrolled) studentIDs() []selection.StudentID { return slices.Sorted(maps.Keys(e.records)) }

func (e enrolled) student(id selection.StudentID) Person {
	return Person{Role: selection.RoleStudent, ID: string(id), Name: e.students[id].Name}
}

func (e enrolled) teacher(id selection.TeacherID) Person {
	if id == "" {
		return Person{}
	}
	return Person{Role: selection.RoleTeacher, ID: string(id), Name: e.teachers[id].Name}
}

func (e enrolled) move(before, after selection.Record) Move {
	return Move{e.student(before.Student), e.teacher(before.Teacher), e.teacher(after.Teacher), after.State, after.Rank(after.Teacher)}
}

func (e enrolled) free(t selection.Teacher) int { return t.Limit().Free(e.held[t.ID]) }
