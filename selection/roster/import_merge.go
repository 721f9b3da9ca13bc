package roster

import (
	"maps"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

// rosterMerge works out, without I/O, what a roster does to a cohort.
type rosterMerge struct {
	ImportPlan
	newTeachers, changedTeachers []selection.Teacher
	newStudents, changedStudents []selection.Student
	newTopics, changedTopics     []selection.Topic
	restored                     []query.Person
	retyped                      []StudentRow
	// raised are the limits that grow or go, and lowered those that shrink or are new.
	raised, lowered []resizing

	// after has the teachers, the topics and the updated students as the import leaves them, and counts the seats under their new types.
	before, after query.Enrolled
	override      bool
	problems      sheet.Problems
}

// resizing is a change to a teacher's capacity, or to that of one of their topics or quotas.
type resizing struct {
	teacher     selection.TeacherID
	topic       selection.TopicID
	studentType string
	capacity    int
	removed     bool
}

func mergeRoster(before query.Enrolled, roster Roster, overrideExceptions bool) (rosterMerge, error) {
	m := rosterMerge{before: before, override: overrideExceptions, problems: slices.Clone(roster.Problems)}
	m.Notes = slices.Clone(roster.Notes)
	m.after = query.Enrolled{Teachers: copyOf(before.Teachers), Students: map[selection.StudentID]selection.Student{}, Topics: copyOf(before.Topics), Held: copyOf(before.Held)}
	m.checkNewIDs(roster)
	m.mergeStudents(roster.Students)
	studentChanges := len(m.Changes)
	studied := studiedBy(m.students)
	m.mergeTeachers(roster, studied)
	m.mergeTopics(roster.Topics, studied)
	m.checkRetyped()
	m.noteUnmatched(studied)
	m.noteSeatsKept()
	m.noteSharedEmails(roster)
	// Teachers come first in what is shown, though students are merged first.
	m.Added = slices.Grow(m.Added, len(m.newStudents))
	for _, s := range m.newStudents {
		m.Added = append(m.Added, query.StudentPerson(s))
	}
	m.Changes = slices.Concat(m.Changes[studentChanges:], m.Changes[:studentChanges])
	return m, m.problems.Err()
}

func copyOf[Key comparable, Value any](original map[Key]Value) map[Key]Value {
	copied := make(map[Key]Value, len(original))
	maps.Copy(copied, original)
	return copied
}

// absent counts those in the cohort, the removed aside, whom a file does not name.
func absent[ID comparable, Row, Stored any](rows []Row, id func(Row) ID, stored map[ID]Stored, counts func(Stored) bool) (n int) {
	if len(rows) == 0 {
		return 0
	}
	for _, s := range stored {
		if counts(s) {
			n++
		}
	}
	for _, row := range rows {
		if s, ok := stored[id(row)]; ok && counts(s) {
			n--
		}
	}
	return n
}

// admits reports whether a row applies: to a removed person, only if told to.
func (m *rosterMerge) admits(who query.Person, removed bool, at sheet.Place) bool {
	switch {
	case removed && m.override:
		m.compare(who, "removed", "true", "false")
		m.restored = append(m.restored, who)
	case removed:
		m.Notes.Add(at.Problem("%s was removed by the office and stays out; %s brings them back", sheet.Quote(who.Name), selection.NextOverride))
		return false
	}
	return true
}

// overwrites reports whether a row may replace a text. One that its teacher wrote stays, with a note.
func (m *rosterMerge) overwrites(teacherWrote bool, name string, at sheet.Place) bool {
	if teacherWrote && !m.override {
		m.Notes.Add(at.Problem("what the teacher wrote for %s stays; %s replaces it with the file's", sheet.Quote(name), selection.NextOverride))
	}
	return !teacherWrote || m.override
}

func (m *rosterMerge) compare(who query.Person, field Field, from, to string) {
	if from != to {
		m.Changes = append(m.Changes, Change{Person: who, Field: field, From: from, To: to})
	}
}

// update gives a text its new value if the row has a column for it.
func (m *rosterMerge) update(who query.Person, row source, field Field, text *string, value string) {
	if row.Has(string(field)) {
		m.compare(who, field, *text, value)
		*text = value
	}
}

// resizes reports whether a limit is to have a new capacity. One that the office set stays, with a note.
func (m *rosterMerge) resizes(name selection.Text, limit selection.Limit, setByOffice bool, capacity int, at sheet.Place) bool {
	switch held := m.after.Held[limit.LimitID]; {
	case capacity == limit.Capacity || capacity < 0: // the reader has reported a bad one
	case setByOffice && !m.override:
		m.Notes.Add(at.Problem("the capacity of %[1]s stays %[2]d, as the office set it; %[4]s makes it %[3]d", name, limit.Capacity, capacity, selection.NextOverride))
	case capacity < held:
		m.problems.Add(at.Problem("the capacity %d is below the seats that %s holds (%d); raise it, or unassign students first", capacity, name, held))
	default:
		return true
	}
	return false
}

func quoted(text string) selection.Text { return selection.Verbatim(sheet.Quote(text)) }

func joinMajors(majors []string) string { return strings.Join(majors, "、") }
