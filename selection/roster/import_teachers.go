package roster

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

func (m *rosterMerge) mergeTeachers(roster Roster, studied studied) {
	m.Teachers.Absent = absent(roster.Teachers, func(row TeacherRow) selection.TeacherID { return row.ID }, m.before.Teachers, func(t selection.Teacher) bool { return !t.Removed })
	start := len(m.Changes)
	rows := slices.DeleteFunc(slices.Clone(roster.Teachers), func(row TeacherRow) bool { return !m.updateTeacher(row) })
	for _, id := range slices.Sorted(maps.Keys(m.after.Teachers)) {
		t := m.after.Teachers[id]
		t.Majors = studied.regroup(t.Majors)
		if old, known := m.before.Teachers[id]; known {
			m.compare(query.TeacherPerson(t), fieldMajors, joinMajors(old.Majors), joinMajors(t.Majors))
		}
		m.after.Teachers[id] = t
	}
	for id := range changedSince(m.Changes, start) {
		m.changedTeachers = append(m.changedTeachers, m.after.Teachers[selection.TeacherID(id)])
	}
	slices.SortFunc(m.changedTeachers, func(a, b selection.Teacher) int { return cmp.Compare(a.ID, b.ID) })
	withQuotas := m.mergeQuotas(roster.Quotas)
	lacking := map[*sheet.Layout]bool{}
	for _, row := range rows {
		if !m.mergeCapacity(row, withQuotas[row.ID]) && !lacking[row.Layout] {
			m.reportNoCapacity(row)
			lacking[row.Layout] = !row.Has(fieldCapacity)
		}
	}
	changed := changedSince(m.Changes, start)
	for _, row := range roster.Teachers {
		if _, known := m.before.Teachers[row.ID]; known {
			m.Teachers.count(changed[string(row.ID)])
		} else {
			m.Teachers.Added++
			m.Added, m.newTeachers = append(m.Added, query.TeacherPerson(row.Teacher)), append(m.newTeachers, m.after.Teachers[row.ID])
		}
	}
}

func changedSince(changes []Change, start int) map[string]bool {
	ids := map[string]bool{}
	for _, change := range changes[start:] {
		ids[change.ID] = true
	}
	return ids
}

// updateTeacher takes a row's texts, and reports whether the row applies.
func (m *rosterMerge) updateTeacher(row TeacherRow) bool {
	who := query.TeacherPerson(row.Teacher)
	t, known := m.before.Teachers[row.ID]
	if !known {
		m.after.Teachers[row.ID] = row.Teacher
		return true
	}
	if !m.admits(who, t.Removed, row.At(fieldID)) {
		return false
	}
	m.compare(who, fieldName, t.Name, row.Name)
	t.Name, t.Removed = row.Name, false
	m.update(who, row.source, fieldDepartment, &t.Department, row.Department)
	if row.Has(fieldAreas) && row.Areas != t.Areas && m.overwrites(t.WroteAreas, row.Name, row.At(fieldAreas)) {
		t.WroteAreas = false
		m.update(who, row.source, fieldAreas, &t.Areas, row.Areas)
	}
	m.update(who, row.source, fieldEmail, &t.Email, row.Email)
	if row.Has(fieldMajors) {
		t.Majors = row.Majors
	}
	if row.Has(fieldMinimum) {
		m.compare(who, fieldMinimum, strconv.Itoa(t.Minimum), strconv.Itoa(row.Minimum))
		t.Minimum = row.Minimum
	}
	m.after.Teachers[row.ID] = t
	return true
}

// mergeCapacity takes the row's capacity, or else the sum of the teacher's quotas
// if this import gives any. It reports false if the row leaves it open.
func (m *rosterMerge) mergeCapacity(row TeacherRow, withQuotas bool) bool {
	t := m.after.Teachers[row.ID]
	old, known := m.before.Teachers[row.ID]
	capacity := row.Capacity
	switch {
	case row.HasCapacity:
	case withQuotas:
		for _, quota := range t.Quotas {
			capacity = min(capacity+quota.Capacity, selection.MaxCapacity)
		}
		if row.Has(fieldCapacity) {
			m.Notes.Add(row.At(fieldCapacity).Problem("the capacity is empty, and was read as the sum of the quotas, %d", capacity))
		}
	case known && !row.Has(fieldCapacity):
		capacity = old.Capacity
	default:
		return false
	}
	if !known {
		t.Capacity = capacity
	} else if m.resizes(quoted(row.Name), old.Limit(), old.CapacitySet, capacity, row.At(fieldCapacity)) {
		m.compare(query.TeacherPerson(t), fieldCapacity, strconv.Itoa(old.Capacity), strconv.Itoa(capacity))
		m.raised, t.Capacity = append(m.raised, resizing{teacher: t.ID, capacity: capacity}), capacity
	}
	if row.Minimum > capacity && capacity >= 0 {
		m.problems.Add(row.At(fieldMinimum).Problem("the minimum %d is above the capacity %d", row.Minimum, capacity))
	}
	m.after.Teachers[row.ID] = t
	return true
}

func (m *rosterMerge) reportNoCapacity(row TeacherRow) {
	if row.Has(fieldCapacity) {
		m.problems.Add(emptyCapacity(row.At(fieldCapacity)))
		return
	}
	at := row.Layout.At()
	at.Row = row.Layout.HeaderRow
	m.problems.Add(at.Problem("no capacity column among %s, and %s has no quotas; head one capacity / 名额, choose one with %s, or give every teacher the same with %s", sheet.QuoteAll(row.Layout.Headers.Texts()), sheet.Quote(row.Name), selection.NextColumn.With("capacity=HEADER"), selection.NextCapacity.With("N")))
}

// teacherOf finds the teacher of a topic or a quota, and reports false if the row cannot apply.
func (m *rosterMerge) teacherOf(row source, teachers *directory) (selection.Teacher, bool) {
	field := fieldTeacherName
	switch {
	case row.Get(fieldTeacher) != "" || row.Has(fieldTeacher) && row.Get(fieldTeacherName) == "":
		field = fieldTeacher
	case !row.Has(fieldTeacherName):
		field = fieldID // a row of the teachers' own roster
	}
	match := teachers.find(row.Get(field))
	if !match.found() {
		m.problems.Add(teachers.problem(row.Get(field), match, row.At(field)))
		return selection.Teacher{}, false
	}
	for _, column := range columnsOf(row.Layout, fieldTeacher, fieldTeacherName) {
		if name := row.Cells.At(column); column != row.Layout.Columns[field] && !slices.Contains(plainIDHeaders, strings.ToLower(row.Layout.Headers.At(column))) && !teachers.agrees(match.id, name) {
			m.problems.Add(teachers.contradiction(match.id, name, row.AtColumn(column)))
		}
	}
	t := m.after.Teachers[selection.TeacherID(match.id)]
	if t.Removed && field != fieldID {
		m.Notes.Add(row.At(field).Problem("%s was removed by the office, so this row is left out", sheet.Quote(t.Name)))
	}
	return t, !t.Removed
}
