package roster

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
)

// holders are the students who hold the seats of a teacher or a topic.
type holders struct {
	confirmed                                    int
	ids, names, topicIDs, titles, types, classes []string
}

// holdersOf lists them by ID under each teacher, and under each topic.
func holdersOf(people query.Enrolled) map[selection.Choice]holders {
	all := map[selection.Choice]holders{}
	for _, id := range people.StudentIDs() {
		record, student := people.Records[id], people.Students[id]
		seat := record.HeldSeat()
		if seat.Teacher == "" {
			continue
		}
		for _, under := range slices.Compact([]selection.Choice{{Teacher: seat.Teacher}, seat.Choice}) {
			h := all[under]
			h.ids, h.names = append(h.ids, string(id)), append(h.names, student.Name)
			h.topicIDs, h.titles = append(h.topicIDs, string(seat.Topic)), append(h.titles, people.Topics[seat.Topic].Title)
			h.types, h.classes = append(h.types, student.Type), append(h.classes, student.Class)
			if record.State == selection.Confirmed {
				h.confirmed++
			}
			all[under] = h
		}
	}
	return all
}

// inOrder has a place for each student, so that the columns can be read side by side. It is empty if all are.
func inOrder(values []string) string {
	if !slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
		return ""
	}
	return strings.Join(values, "; ")
}

// exportedLimit is a teacher, or one of their topics, with those who hold its seats.
type exportedLimit struct {
	teacher selection.Teacher
	topic   selection.Topic
	limit   selection.Limit
	holders
}

var (
	seatColumns = []exportColumn[exportedLimit]{
		{"teacher_id ## beside a student", false, func(r exportedLimit) string { return string(r.teacher.ID) }},
		{"teacher_name", false, func(r exportedLimit) string { return r.teacher.Name }},
		{"capacity", true, func(r exportedLimit) string { return strconv.Itoa(r.limit.Capacity) }},
		{"remain", true, func(r exportedLimit) string { return strconv.Itoa(r.limit.Remain) }},
		{"held", true, func(r exportedLimit) string { return strconv.Itoa(len(r.ids)) }},
		{"confirmed", true, func(r exportedLimit) string { return strconv.Itoa(r.confirmed) }},
		{"department", false, func(r exportedLimit) string { return r.teacher.Department }},
		{"student_ids", false, func(r exportedLimit) string { return inOrder(r.ids) }},
		{"student_names", false, func(r exportedLimit) string { return inOrder(r.names) }},
	}
	studentColumns = []exportColumn[exportedLimit]{
		{"type ## of students, in a file", false, func(r exportedLimit) string { return inOrder(r.types) }},
		{"class ## a field of a roster", false, func(r exportedLimit) string { return inOrder(r.classes) }},
	}
	teacherExport = slices.Concat(seatColumns, []exportColumn[exportedLimit]{
		{"topic_id", false, func(r exportedLimit) string { return inOrder(r.topicIDs) }},
		{"topic_title", false, func(r exportedLimit) string { return inOrder(r.titles) }},
	}, studentColumns)
	topicExport = slices.Concat([]exportColumn[exportedLimit]{
		{"topic_id", false, func(r exportedLimit) string { return string(r.topic.ID) }},
		{"topic_title", false, func(r exportedLimit) string { return r.topic.Title }},
	}, seatColumns, studentColumns)
)

// ExportTeachers has a row for every teacher, with the students whom they hold.
func (r *Registrar) ExportTeachers(ctx context.Context, lang selection.Lang) (sheet.Output, error) {
	people, err := r.enrolled(ctx)
	held := holdersOf(people)
	var rows []exportedLimit
	for _, id := range slices.Sorted(maps.Keys(people.Teachers)) {
		if t := people.Teachers[id]; !t.Removed {
			rows = append(rows, exportedLimit{teacher: t, limit: t.Limit(), holders: held[selection.Choice{Teacher: id}]})
		}
	}
	return exportTable(selection.Textf("teachers"), lang, teacherExport, rows), err
}

// ExportTopics has a row for every topic on offer, with the students who hold it.
func (r *Registrar) ExportTopics(ctx context.Context, lang selection.Lang) (sheet.Output, error) {
	people, err := r.enrolled(ctx)
	held := holdersOf(people)
	var rows []exportedLimit
	for _, id := range slices.Sorted(maps.Keys(people.Topics)) {
		t := people.Topics[id]
		row := exportedLimit{people.Teachers[t.Teacher], t, t.Limit(), held[t.Choice()]}
		if t.Status == selection.TopicApproved && !row.teacher.Removed || len(row.ids) > 0 {
			rows = append(rows, row)
		}
	}
	return exportTable(selection.Textf("topics ## the sheet of an export"), lang, topicExport, rows), err
}

func (r *Registrar) enrolled(ctx context.Context) (people query.Enrolled, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) (err error) {
		people, err = query.LoadEnrolled(snap)
		return err
	})
	return people, err
}

// Exports are the ways to export a cohort, by what has a row.
var Exports = map[string]func(*Registrar, context.Context, selection.Lang) (sheet.Output, error){
	"student": (*Registrar).ExportStudents, "teacher": (*Registrar).ExportTeachers, "topic": (*Registrar).ExportTopics,
}
