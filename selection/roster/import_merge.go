package roster

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

// rosterMerge works out, without I/O, what a roster does to a cohort.
type rosterMerge struct {
	ImportPlan
	newTeachers, changedTeachers, resized []selection.Teacher
	newStudents, changedStudents          []selection.Student
	restored                              []query.Person

	before   query.Enrolled
	override bool
	problems sheet.Problems
}

func mergeRoster(before query.Enrolled, roster Roster, overrideExceptions bool) (rosterMerge, error) {
	m := rosterMerge{before: before, override: overrideExceptions, problems: slices.Clone(roster.Problems)}
	m.Notes = slices.Clone(roster.Notes)
	teachers, students := presentIn(before)
	for _, row := range roster.Teachers {
		m.mergeTeacher(row, teachers)
	}
	for _, row := range roster.Students {
		m.mergeStudent(row, students)
	}
	m.findTwins(roster, teachers, students)
	if len(roster.Teachers) > 0 {
		m.Teachers.Absent = len(teachers)
	}
	if len(roster.Students) > 0 {
		m.Students.Absent = len(students)
	}
	m.noteMajors()
	return m, m.problems.Err()
}

// unseen is the people of one role whom the roster has not named yet, by ID.
type unseen map[string]query.Person

func presentIn(people query.Enrolled) (teachers, students unseen) {
	teachers, students = make(unseen, len(people.Teachers)), make(unseen, len(people.Students))
	for id, t := range people.Teachers {
		if !t.Removed {
			teachers[string(id)] = query.TeacherPerson(t)
		}
	}
	for id, s := range people.Students {
		if !s.Removed {
			students[string(id)] = query.StudentPerson(s)
		}
	}
	return teachers, students
}

func (m *rosterMerge) mergeTeacher(row TeacherRow, left unseen) {
	who := query.TeacherPerson(row.Teacher)
	old, known := m.before.Teachers[row.ID]
	if !known {
		m.Teachers.Added++
		m.Added, m.newTeachers = append(m.Added, who), append(m.newTeachers, row.Teacher)
		return
	}
	delete(left, who.ID)
	changes := len(m.Changes)
	if m.admits(who, old.Removed, row.At) {
		teacher := old
		teacher.Name, teacher.Removed = row.Name, false
		teacher.Department = ifGiven(row.HasDepartment, row.Department, old.Department)
		teacher.Areas = ifGiven(row.HasAreas, row.Areas, old.Areas)
		teacher.Majors = ifGiven(row.HasMajors, row.Majors, old.Majors)
		m.compare(who, "name", old.Name, teacher.Name)
		m.compare(who, "department", old.Department, teacher.Department)
		m.compare(who, "areas", old.Areas, teacher.Areas)
		m.compare(who, "majors", joinMajors(old.Majors), joinMajors(teacher.Majors))
		if len(m.Changes) > changes {
			m.changedTeachers = append(m.changedTeachers, teacher)
		}
		m.mergeCapacity(row, old)
	}
	m.Teachers.count(len(m.Changes) > changes)
}

func (m *rosterMerge) mergeCapacity(row TeacherRow, old selection.Teacher) {
	switch held := m.before.Held.Of(row.ID); {
	case row.Capacity == old.Capacity || row.Capacity < 0: // the reader has reported a bad one
	case old.CapacitySet && !m.override:
		m.Notes = append(m.Notes, row.CapacityAt.Problem(
			"the capacity of %[1]s stays %[2]d, as the office set it; %[4]s makes it %[3]d", sheet.Quote(row.Name), old.Capacity, row.Capacity, selection.NextOverride))
	case row.Capacity < held:
		m.problems = append(m.problems, row.CapacityAt.Problem(
			"the capacity %d is below the seats that %s holds (%d); raise it, or unassign students first", row.Capacity, sheet.Quote(row.Name), held))
	default:
		m.compare(query.TeacherPerson(row.Teacher), "capacity", strconv.Itoa(old.Capacity), strconv.Itoa(row.Capacity))
		m.resized = append(m.resized, row.Teacher)
	}
}

func (m *rosterMerge) mergeStudent(row StudentRow, left unseen) {
	who := query.StudentPerson(row.Student)
	old, known := m.before.Students[row.ID]
	if !known {
		m.Students.Added++
		m.Added, m.newStudents = append(m.Added, who), append(m.newStudents, row.Student)
		return
	}
	delete(left, who.ID)
	changes := len(m.Changes)
	if m.admits(who, old.Removed, row.At) {
		student := selection.Student{
			ID: row.ID, Name: row.Name,
			Major: ifGiven(row.HasMajor, row.Major, old.Major),
			Grade: ifGiven(row.HasGrade, row.Grade, old.Grade),
		}
		m.compare(who, "name", old.Name, student.Name)
		m.compare(who, "major", old.Major, student.Major)
		m.compare(who, "grade", gradeText(old.Grade), gradeText(student.Grade))
		if len(m.Changes) > changes {
			m.changedStudents = append(m.changedStudents, student)
		}
	}
	m.Students.count(len(m.Changes) > changes)
}

// admits reports whether a row applies: to a removed person, only if told to.
func (m *rosterMerge) admits(who query.Person, removed bool, at sheet.Place) bool {
	switch {
	case removed && m.override:
		m.compare(who, "removed", "true", "false")
		m.restored = append(m.restored, who)
	case removed:
		m.Notes = append(m.Notes, at.Problem("%s was removed by the office and stays out; %s brings them back", sheet.Quote(who.Name), selection.NextOverride))
		return false
	}
	return true
}

func (m *rosterMerge) compare(who query.Person, field Field, from, to string) {
	if from != to {
		m.Changes = append(m.Changes, Change{who, field, from, to})
	}
}

func (t *Tally) count(changed bool) {
	if changed {
		t.Changed++
	} else {
		t.Unchanged++
	}
}

func ifGiven[T any](given bool, value, old T) T {
	if given {
		return value
	}
	return old
}

func joinMajors(majors []string) string { return strings.Join(majors, "、") }

func gradeText(grade *float64) string {
	if grade == nil {
		return ""
	}
	return strconv.FormatFloat(*grade, 'f', -1, 64)
}

// findTwins catches a new person who has the name of a known one, and their ID
// but for leading zeros. Saving a roster as CSV twice is enough to cause that,
// and importing it would put everyone in the cohort a second time.
func (m *rosterMerge) findTwins(roster Roster, teachers, students unseen) {
	bare := func(p query.Person) query.Person {
		return query.Person{Role: p.Role, ID: strings.TrimLeft(p.ID, "0"), Name: p.Name}
	}
	known := map[query.Person]string{}
	for _, t := range m.before.Teachers {
		known[bare(query.TeacherPerson(t))] = string(t.ID)
	}
	for _, s := range m.before.Students {
		known[bare(query.StudentPerson(s))] = string(s.ID)
	}
	check := func(who query.Person, at sheet.Place, left unseen) {
		id, found := known[bare(who)]
		if _, absent := left[id]; found && len(id) > len(who.ID) {
			m.problems = append(m.problems, sheet.LostZeros(at, who.ID, id))
		} else if found && absent {
			m.Notes = append(m.Notes, at.Problem("the cohort has this name under the ID %s too; remove that one if it is the same person", sheet.Quote(id)))
		}
	}
	for _, row := range roster.Teachers {
		if _, old := m.before.Teachers[row.ID]; !old {
			check(query.TeacherPerson(row.Teacher), row.At, teachers)
		}
	}
	for _, row := range roster.Students {
		if _, old := m.before.Students[row.ID]; !old {
			check(query.StudentPerson(row.Student), row.At, students)
		}
	}
}

// noteMajors points out majors that are probably misspelt, and seats that the
// new majors would not have allowed. Nobody loses a seat by an import.
func (m *rosterMerge) noteMajors() {
	teachers, students := map[selection.TeacherID]selection.Teacher{}, map[selection.StudentID]selection.Student{}
	maps.Copy(teachers, m.before.Teachers)
	maps.Copy(students, m.before.Students)
	for _, t := range slices.Concat(m.newTeachers, m.changedTeachers) {
		teachers[t.ID] = t
	}
	for _, s := range slices.Concat(m.newStudents, m.changedStudents) {
		students[s.ID] = s
	}
	for _, major := range majorsWithoutStudents(teachers, students) {
		m.Notes = append(m.Notes, sheet.Place{}.Problem("a teacher takes the major %s, which no student has; check its spelling", sheet.Quote(major)))
	}
	for _, id := range slices.Sorted(maps.Keys(m.before.Records)) {
		record := m.before.Records[id]
		if seat := record.Seat(); seat != "" && m.before.Teachers[seat].Takes(record.Major) && !teachers[seat].Takes(students[id].Major) {
			m.Notes = append(m.Notes, sheet.Place{}.Problem("student %s keeps the seat with teacher %s, who no longer takes their major", sheet.Quote(string(id)), sheet.Quote(string(seat))))
		}
	}
}

func majorsWithoutStudents(teachers map[selection.TeacherID]selection.Teacher, students map[selection.StudentID]selection.Student) []string {
	spellings, studied, unmatched := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, s := range students {
		if !s.Removed && !spellings[s.Major] {
			spellings[s.Major], studied[selection.MajorKey(s.Major)] = true, true
		}
	}
	for _, t := range teachers {
		for _, major := range t.Majors {
			if len(studied) > 0 && !t.Removed && !studied[selection.MajorKey(major)] {
				unmatched[major] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(unmatched))
}
