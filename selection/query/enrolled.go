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
	Topics   map[selection.TopicID]selection.Topic // whatever their status
	Held     selection.Tally
}

// LoadEnrolled reads everyone and every topic, and counts the seats under each limit from the records.
func LoadEnrolled(snap *store.Snapshot) (Enrolled, error) {
	return loadEnrolled(snap, snap.Students, snap.RecordsWithMajors)
}

// loadUnseated is LoadEnrolled for the students without a seat.
func loadUnseated(snap *store.Snapshot) (Enrolled, error) {
	return loadEnrolled(snap, snap.UnseatedStudents, func(map[selection.StudentID]selection.Student) ([]selection.Record, error) {
		return snap.UnseatedRecords()
	})
}

// A recordReader reads the records of the students who have been read.
type recordReader func(map[selection.StudentID]selection.Student) ([]selection.Record, error)

// loadEnrolled is LoadEnrolled for some of the students.
func loadEnrolled(snap *store.Snapshot, readStudents func() ([]selection.Student, error), readRecords recordReader) (e Enrolled, err error) {
	teachers, err := snap.Teachers()
	if err != nil {
		return e, err
	}
	students, err := readStudents()
	if err != nil {
		return e, err
	}
	topics, err := snap.Topics()
	if err != nil {
		return e, err
	}
	e.Students = Keyed(students, func(s selection.Student) selection.StudentID { return s.ID })
	records, err := readRecords(e.Students)
	gone := map[selection.Choice]bool{}
	for _, teacher := range teachers {
		if teacher.Removed {
			gone[selection.Choice{Teacher: teacher.ID}] = true
		}
	}
	for _, topic := range topics {
		if topic.Status != selection.TopicApproved {
			gone[topic.Choice()] = true
		}
	}
	for i := range records {
		records[i].MarkDeparted(gone)
	}
	e.Topics = Keyed(topics, func(t selection.Topic) selection.TopicID { return t.ID })
	e.Teachers = Keyed(teachers, func(t selection.Teacher) selection.TeacherID { return t.ID })
	e.Records = Keyed(records, func(r selection.Record) selection.StudentID { return r.Student })
	e.Held = make(selection.Tally, len(teachers))
	for _, record := range records {
		e.Held.Add(record.HeldSeat(), 1)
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
func (e Enrolled) Free(t selection.Teacher) int { return e.Held.Free(t.Limit()) }

// Limits lists all that bind a seat, the widest first.
func (e Enrolled) Limits(seat selection.Seat) []selection.Limit {
	if topic, ok := e.Topics[seat.Topic]; ok {
		return e.Teachers[seat.Teacher].Limits(&topic, seat.Type)
	}
	return e.Teachers[seat.Teacher].Limits(nil, seat.Type)
}

// HasRoom reports whether every limit on a seat has one free.
func (e Enrolled) HasRoom(seat selection.Seat) bool {
	return !slices.ContainsFunc(e.Limits(seat), func(l selection.Limit) bool { return e.Held.Free(l) == 0 })
}

// Types lists, in order and in one spelling each, the types of the students and of the quotas.
func (e Enrolled) Types() []string {
	spellings := map[string]bool{}
	for _, student := range e.Students {
		spellings[student.Type] = true
	}
	for _, teacher := range e.Teachers {
		for _, quota := range teacher.Quotas {
			spellings[quota.Type] = true
		}
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(spellings)), func(name string) bool {
		key := selection.TypeKey(name)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
