package query

import (
	"iter"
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
// The topics lack their descriptions.
func LoadEnrolled(snap *store.Snapshot) (Enrolled, error) {
	return loadEnrolled(snap.Teachers, snap.Students, snap.RecordsWithoutMajors, snap.TopicsInBrief)
}

// LoadEnrolledInFull is LoadEnrolled with the topics' descriptions.
func LoadEnrolledInFull(snap *store.Snapshot) (Enrolled, error) {
	return loadEnrolled(snap.Teachers, snap.Students, snap.RecordsWithoutMajors, snap.Topics)
}

// loadUnseated is LoadEnrolled for the students without a seat.
func loadUnseated(snap *store.Snapshot) (Enrolled, error) {
	return loadEnrolled(snap.Teachers, snap.UnseatedStudents, snap.UnseatedRecords, snap.TopicsInBrief)
}

// LoadAsking is LoadEnrolled for the students who wait with a teacher or a topic, or list it, and
// for the topics that they name. It counts no seats.
func LoadAsking(snap *store.Snapshot, choice selection.Choice) (Enrolled, error) {
	records, err := snap.RecordsAsking(choice)
	if err != nil {
		return Enrolled{}, err
	}
	var students []selection.StudentID
	var named []selection.Choice
	for _, record := range records {
		students, named = append(students, record.Student), append(append(named, record.Choice()), record.Choices...)
	}
	return loadEnrolled(snap.Teachers,
		func() ([]selection.Student, error) { return snap.StudentsByID(students) },
		func() ([]selection.Record, error) { return records, nil },
		func() ([]selection.Topic, error) {
			topics, err := snap.TopicsByID(selection.TopicsOf(named))
			return slices.Collect(maps.Values(topics)), err
		})
}

type rowReader[Row any] func() ([]Row, error)

func loadEnrolled(readTeachers rowReader[selection.Teacher], readStudents rowReader[selection.Student], readRecords rowReader[selection.Record], readTopics rowReader[selection.Topic]) (e Enrolled, err error) {
	teachers, err := readTeachers()
	if err != nil {
		return e, err
	}
	students, err := readStudents()
	if err != nil {
		return e, err
	}
	e.Students = Keyed(students, func(s selection.Student) selection.StudentID { return s.ID })
	topics, err := readTopics()
	if err != nil {
		return e, err
	}
	gone := departed(teachers, topics)
	e.Teachers = Keyed(teachers, func(t selection.Teacher) selection.TeacherID { return t.ID })
	e.Topics = Keyed(topics, func(t selection.Topic) selection.TopicID { return t.ID })
	records, err := readRecords()
	e.Held = make(selection.Tally, len(teachers))
	for i := range records {
		record := &records[i]
		record.Major = e.Students[record.Student].Major
		record.MarkDeparted(gone)
		e.Held.Add(record.HeldSeat(), 1)
	}
	e.Records = Keyed(records, func(r selection.Record) selection.StudentID { return r.Student })
	return e, err
}

// departed is the teachers who were removed and the topics that are not on offer.
func departed(teachers []selection.Teacher, topics []selection.Topic) map[selection.Choice]bool {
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
	return gone
}

// Keyed makes a map of rows.
func Keyed[Key comparable, Row any](rows []Row, key func(Row) Key) map[Key]Row {
	byKey := make(map[Key]Row, len(rows))
	for _, row := range rows {
		byKey[key(row)] = row
	}
	return byKey
}

// SortedByID undoes Keyed.
func SortedByID[ID ~string, Row any](byID map[ID]Row) []Row {
	rows := slices.Grow([]Row(nil), len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		rows = append(rows, byID[id])
	}
	return rows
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
	return typesOf(spellings, maps.Values(e.Teachers))
}

// LoadTypes is Enrolled.Types, without reading every student.
func LoadTypes(snap *store.Snapshot) ([]string, error) {
	types, err := snap.StudentTypes()
	if err != nil {
		return nil, err
	}
	spellings := map[string]bool{}
	for _, name := range types {
		spellings[name] = true
	}
	teachers, err := snap.Teachers()
	return typesOf(spellings, slices.Values(teachers)), err
}

func typesOf(spellings map[string]bool, teachers iter.Seq[selection.Teacher]) []string {
	for teacher := range teachers {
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
