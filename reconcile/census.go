package reconcile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// census indexes a snapshot by person.
type census struct {
	*Snapshot
	teachers map[selection.TeacherID]*selection.Teacher
	students map[selection.StudentID]*selection.Student
	rows     map[selection.StudentID][]selection.Record
}

func newCensus(s *Snapshot) census {
	c := census{
		Snapshot: s,
		teachers: make(map[selection.TeacherID]*selection.Teacher, len(s.Teachers)),
		students: make(map[selection.StudentID]*selection.Student, len(s.Students)),
		rows:     make(map[selection.StudentID][]selection.Record, len(s.Records)),
	}
	for i := range s.Teachers {
		c.teachers[s.Teachers[i].ID] = &s.Teachers[i]
	}
	for i := range s.Students {
		c.students[s.Students[i].ID] = &s.Students[i]
	}
	for i, r := range s.Records {
		if earlier := c.rows[r.Student]; earlier != nil {
			c.rows[r.Student] = append(earlier, r)
		} else {
			c.rows[r.Student] = s.Records[i : i+1 : i+1] // shared, to spare a copy per student
		}
	}
	return c
}

// everyStudent lists, in order, whoever is on the roster, has a record, or
// has a seat by the journal.
func (c census) everyStudent() []selection.StudentID {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(c.rows)), maps.Keys(c.students))
	ids = append(ids, slices.DeleteFunc(c.Replay.seated(), func(id selection.StudentID) bool { return c.students[id] != nil })...)
	slices.Sort(ids)
	return slices.Compact(ids)
}

// holders groups the rows that take up a seat by teacher.
func holders(rows map[selection.StudentID][]selection.Record) map[selection.TeacherID][]*selection.Record {
	byTeacher := map[selection.TeacherID][]*selection.Record{}
	for _, own := range rows {
		for i := range own {
			if seat := seatOf(own[i]); seat != "" {
				byTeacher[seat] = append(byTeacher[seat], &own[i])
			}
		}
	}
	return byTeacher
}

// evictionOrder puts the unconfirmed before the confirmed, and the latest first.
func evictionOrder(a, b *selection.Record) int {
	if a.State != b.State {
		if a.State == selection.Selected {
			return -1
		}
		return 1
	}
	return cmp.Or(b.Since.Compare(a.Since), cmp.Compare(b.Student, a.Student))
}

func (c census) hasTeacher(id selection.TeacherID) bool {
	return c.teachers[id] != nil && !c.teachers[id].Removed
}

func (c census) teacher(id selection.TeacherID) Teacher {
	if t := c.teachers[id]; t != nil {
		return Teacher{id, t.Name}
	}
	return Teacher{ID: id}
}

func (c census) student(id selection.StudentID) Student {
	if s := c.students[id]; s != nil {
		return Student{id, s.Name}
	}
	return Student{ID: id}
}

// teachersOf names each teacher that the records point at, once.
func (c census) teachersOf(records ...selection.Record) []Teacher {
	var teachers []Teacher
	seen := map[selection.TeacherID]bool{"": true}
	for _, r := range records {
		if !seen[r.Teacher] {
			seen[r.Teacher] = true
			teachers = append(teachers, c.teacher(r.Teacher))
		}
	}
	return teachers
}
