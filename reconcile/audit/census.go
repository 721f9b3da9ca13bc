package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Census indexes a snapshot by person.
type Census struct {
	*Snapshot
	TeacherByID map[selection.TeacherID]*selection.Teacher
	StudentByID map[selection.StudentID]*selection.Student
	Rows        map[selection.StudentID][]selection.Record
	// Limits has the seats of all rows counted.
	Limits Limits
}

// NewCensus indexes s, which it shares and does not change.
func NewCensus(s *Snapshot) Census {
	c := Census{
		Snapshot:    s,
		Limits:      newLimits(s.Teachers, s.Topics),
		TeacherByID: make(map[selection.TeacherID]*selection.Teacher, len(s.Teachers)),
		StudentByID: make(map[selection.StudentID]*selection.Student, len(s.Students)),
		Rows:        make(map[selection.StudentID][]selection.Record, len(s.Records)),
	}
	for i := range s.Teachers {
		c.TeacherByID[s.Teachers[i].ID] = &s.Teachers[i]
	}
	for i := range s.Students {
		c.StudentByID[s.Students[i].ID] = &s.Students[i]
	}
	for i, r := range s.Records {
		c.Limits.Count(&s.Records[i], 1)
		if earlier := c.Rows[r.Student]; earlier != nil {
			c.Rows[r.Student] = append(earlier, r)
		} else {
			c.Rows[r.Student] = s.Records[i : i+1 : i+1] // shared, to spare a copy per student
		}
	}
	return c
}

// everyStudent lists, in order, whoever is on the roster, has a record, or
// has a seat by the journal.
func (c Census) everyStudent() []selection.StudentID {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(c.Rows)), maps.Keys(c.StudentByID))
	ids = append(ids, slices.DeleteFunc(c.Replay.seated(), func(id selection.StudentID) bool { return c.StudentByID[id] != nil })...)
	slices.Sort(ids)
	return slices.Compact(ids)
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

func (c Census) hasTeacher(id selection.TeacherID) bool {
	return c.TeacherByID[id] != nil && !c.TeacherByID[id].Removed
}

// topicOf is nil unless a choice names a topic of its own teacher.
func (c Census) topicOf(choice selection.Choice) *Limit {
	if choice.Topic == "" {
		return nil
	}
	return c.Limits.Get(selection.LimitID{Teacher: choice.Teacher, Topic: choice.Topic})
}

// exists reports whether a choice has its rows, on offer or not.
func (c Census) exists(choice selection.Choice) bool {
	return c.TeacherByID[choice.Teacher] != nil && (choice.Topic == "" || c.topicOf(choice) != nil)
}

// onOffer reports whether a choice's teacher is in the cohort, and its topic approved.
func (c Census) onOffer(choice selection.Choice) bool {
	return c.exists(choice) && c.hasTeacher(choice.Teacher) && (choice.Topic == "" || c.topicOf(choice).offered)
}

// Teacher names a teacher, who may be on no roster.
func (c Census) Teacher(id selection.TeacherID) Teacher {
	if t := c.TeacherByID[id]; t != nil {
		return Teacher{id, t.Name}
	}
	return Teacher{ID: id}
}

// Student names a student, who may be on no roster.
func (c Census) Student(id selection.StudentID) Student {
	if s := c.StudentByID[id]; s != nil {
		return Student{id, s.Name}
	}
	return Student{ID: id}
}

// TeachersOf names each teacher that the records point at, once.
func (c Census) TeachersOf(records ...selection.Record) []Teacher {
	var teachers []Teacher
	seen := map[selection.TeacherID]bool{"": true}
	for _, r := range records {
		if !seen[r.Teacher] {
			seen[r.Teacher] = true
			teachers = append(teachers, c.Teacher(r.Teacher))
		}
	}
	return teachers
}
