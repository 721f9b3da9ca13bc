package roster

import (
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

func (m *rosterMerge) mergeStudents(rows []StudentRow) {
	m.Students.Absent = absent(rows, func(row StudentRow) selection.StudentID { return row.ID }, m.before.Students, func(s selection.Student) bool { return !s.Removed })
	m.newStudents = make([]selection.Student, 0, max(len(rows)-len(m.before.Students), 0))
	for _, row := range rows {
		who, changes := query.StudentPerson(row.Student), len(m.Changes)
		student, known := m.before.Students[row.ID]
		if !known {
			m.Students.Added++
			m.newStudents = append(m.newStudents, row.Student)
			continue
		}
		if m.admits(who, student.Removed, row.At(fieldID)) {
			student = m.updateStudent(row, student)
		}
		if len(m.Changes) > changes {
			m.changedStudents, m.after.Students[row.ID] = append(m.changedStudents, student), student
		}
		m.Students.count(len(m.Changes) > changes)
	}
}

// student is one who was in the cohort, as the import leaves them.
func (m *rosterMerge) student(id selection.StudentID) selection.Student {
	if s, updated := m.after.Students[id]; updated {
		return s
	}
	return m.before.Students[id]
}

// students visits everyone as the import leaves them.
func (m *rosterMerge) students(yield func(selection.Student) bool) {
	for id := range m.before.Students {
		if !yield(m.student(id)) {
			return
		}
	}
	slices.Values(m.newStudents)(yield)
}

func (m *rosterMerge) updateStudent(row StudentRow, s selection.Student) selection.Student {
	who := query.StudentPerson(row.Student)
	m.compare(who, fieldName, s.Name, row.Name)
	s.Name, s.Removed = row.Name, false
	m.update(who, row.source, fieldMajor, &s.Major, row.Major)
	// A class rank counts only for a student without a grade, so one that comes alone takes the grade's place.
	if row.Has(fieldGrade) || row.ClassRank > 0 {
		m.compare(who, fieldGrade, gradeText(s.Grade), gradeText(row.Grade))
		s.Grade = row.Grade
	}
	if row.Has(fieldRank) {
		m.compare(who, "class_rank", classRankText(s.ClassRank), classRankText(row.ClassRank))
		s.ClassRank = row.ClassRank
	}
	m.update(who, row.source, fieldClass, &s.Class, row.Class)
	m.update(who, row.source, fieldEmail, &s.Email, row.Email)
	if row.Has(fieldType) && row.Type != s.Type {
		seat := m.before.Records[row.ID].HeldSeat()
		m.after.Held.Add(seat, -1)
		seat.Type = row.Type
		m.after.Held.Add(seat, 1)
		m.retyped = append(m.retyped, row)
		m.update(who, row.source, fieldType, &s.Type, row.Type)
	}
	return s
}

// checkRetyped refuses a new type whose quota has no room for the seat that the student holds.
func (m *rosterMerge) checkRetyped() {
	for _, row := range m.retyped {
		seat := m.before.Records[row.ID].HeldSeat()
		teacher := m.after.Teachers[seat.Teacher]
		quota, bound := teacher.Quota(row.Type)
		if bound && selection.TypeKey(row.Type) != selection.TypeKey(seat.Type) && m.after.Held[quota.Limit(teacher.ID).LimitID] > quota.Capacity {
			m.problems.Add(row.At(fieldType).Problem("%s holds a seat with %s, whose quota of %d for %s is full; raise that quota, or unassign the student first", sheet.Quote(query.StudentPerson(row.Student).Label()), sheet.Quote(query.TeacherPerson(teacher).Label()), quota.Capacity, sheet.Quote(quota.Type)))
		}
	}
}

// noteSharedEmails warns of an address that would get two people's codes and results.
func (m *rosterMerge) noteSharedEmails(roster Roster) {
	owners := map[string]query.Person{}
	check := func(who query.Person, email string, row source) {
		if email == "" {
			return
		}
		if other, taken := owners[strings.ToLower(email)]; taken {
			m.Notes.Add(row.At(fieldEmail).Problem("%s has this address too, so mail for both would go to one of them", sheet.Quote(other.Label())))
		}
		owners[strings.ToLower(email)] = who
	}
	for _, row := range roster.Teachers {
		check(query.TeacherPerson(row.Teacher), row.Email, row.source)
	}
	for _, row := range roster.Students {
		check(query.StudentPerson(row.Student), row.Email, row.source)
	}
}

func gradeText(grade *float64) string {
	if grade == nil {
		return ""
	}
	return strconv.FormatFloat(*grade, 'f', -1, 64)
}

// classRankText cannot be taken for a grade.
func classRankText(rank int) string {
	if rank == 0 {
		return ""
	}
	return "#" + strconv.Itoa(rank)
}
