package roster

import (
	"maps"
	"slices"
	"strconv"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

func (m *rosterMerge) mergeTopics(rows []TopicRow, studied studied) {
	m.Topics.Absent = absent(rows, func(row TopicRow) selection.TopicID { return row.ID }, m.before.Topics, func(t selection.Topic) bool { return t.Status == selection.TopicApproved })
	teachers, start := directoryOf(ofTeachers, maps.Values(m.after.Teachers), teacherListing), len(m.Changes)
	for _, row := range rows {
		teacher, applies := m.teacherOf(row.source, teachers)
		old, known := m.before.Topics[row.ID]
		switch row.Teacher = teacher.ID; {
		case !applies:
		case !known:
			m.after.Topics[row.ID] = row.Topic
		case old.Teacher != teacher.ID:
			m.problems.Add(row.At(fieldTeacher).Problem("topic %s is that of %s, and a topic never changes its teacher; give this one a new ID", sheet.Quote(string(row.ID)), sheet.Quote(m.before.Teacher(old.Teacher).Label())))
		default:
			m.updateTopic(row, old)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.after.Topics)) {
		t := m.after.Topics[id]
		t.Majors = studied.regroup(t.Majors)
		if old, known := m.before.Topics[id]; known {
			m.compare(topicAsPerson(t), fieldMajors, joinMajors(old.Majors), joinMajors(t.Majors))
		} else {
			m.newTopics, m.AddedTopics = append(m.newTopics, t), append(m.AddedTopics, query.TopicName{ID: id, Title: t.Title})
		}
		m.after.Topics[id] = t
	}
	changed := changedSince(m.Changes, start)
	for _, id := range slices.Sorted(maps.Keys(changed)) {
		m.changedTopics = append(m.changedTopics, m.after.Topics[selection.TopicID(id)])
	}
	m.Topics.Added = len(m.newTopics)
	for _, row := range rows {
		if _, known := m.before.Topics[row.ID]; known {
			m.Topics.count(changed[string(row.ID)])
		}
	}
}

func topicAsPerson(t selection.Topic) query.Person {
	return query.Person{Role: RoleTopic, ID: string(t.ID), Name: t.Title}
}

func (m *rosterMerge) updateTopic(row TopicRow, t selection.Topic) {
	who := topicAsPerson(row.Topic)
	if t.Status != selection.TopicApproved && !m.override {
		m.Notes.Add(row.At(fieldID).Problem("topic %s was withdrawn or declined, or waits for review, and stays so; %s puts it on offer as the file has it", sheet.Quote(string(t.ID)), selection.NextOverride))
		return
	}
	m.compare(who, "status", string(t.Status), string(selection.TopicApproved))
	t.Status = selection.TopicApproved
	if changesTexts(row, t) && m.overwrites(t.TeacherWrote, t.Title, row.At(fieldTitle)) {
		t.TeacherWrote = false
		m.update(who, row.source, fieldTitle, &t.Title, row.Title)
		m.update(who, row.source, fieldDescription, &t.Description, row.Description)
		if row.Has(fieldMajors) {
			t.Majors = row.Majors
		}
		if row.Has(fieldTypes) {
			m.compare(who, fieldTypes, joinMajors(t.Types), joinMajors(row.Types))
			t.Types = row.Types
		}
	}
	if m.resizes(quoted(t.Title), t.Limit(), t.CapacitySet, row.Capacity, row.At(fieldCapacity)) {
		m.compare(who, fieldCapacity, strconv.Itoa(t.Capacity), strconv.Itoa(row.Capacity))
		m.raised = append(m.raised, resizing{teacher: t.Teacher, topic: t.ID, capacity: row.Capacity})
	}
	m.after.Topics[t.ID] = t
}

func changesTexts(row TopicRow, t selection.Topic) bool {
	return row.Title != t.Title || (row.Has(fieldDescription) && row.Description != t.Description) ||
		(row.Has(fieldMajors) && !slices.Equal(row.Majors, t.Majors)) || (row.Has(fieldTypes) && !slices.Equal(row.Types, t.Types))
}
