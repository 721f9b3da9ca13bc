package roster

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
)

// exportColumn is one column of an export, and how a row fills it.
type exportColumn[Row any] struct {
	phrase selection.Phrase
	number bool
	cell   func(Row) string
}

func exportTable[Row any](name selection.Text, lang selection.Lang, columns []exportColumn[Row], rows []Row) sheet.Output {
	table := sheet.Output{Name: name.In(lang), Rows: make([][]string, len(rows))}
	for _, c := range columns {
		table.Columns = append(table.Columns, sheet.Column{Header: c.phrase.In(lang), Number: c.number})
	}
	for i, row := range rows {
		table.Rows[i] = make([]string, len(columns))
		for n, c := range columns {
			table.Rows[i][n] = c.cell(row)
		}
	}
	return table
}

// ExportSchema recognises an export by student, teacher or topic, in either language.
var ExportSchema = sheet.Schema{Fields: []sheet.Field{
	{Name: "teacher_name", Headers: []string{"导师姓名"}, Required: true},
	{Name: "placed_by", Several: true, Headers: []string{"录取方式", "student_names", "名下学生姓名"}, Required: true},
}}

// exportedStudent is a student with the teacher whose seat they hold, if any.
type exportedStudent struct {
	selection.Student
	record  selection.Record
	teacher selection.Teacher
	topic   selection.Topic
	chose   bool
	// round and since are empty without a seat.
	round, since string
}

var sourceNames = map[selection.Source]selection.Phrase{
	selection.FromRush:    "rush ## how a seat was got",
	selection.FromRanked:  "ranked ## how a seat was got, in an export",
	selection.FromStable:  "stable ## how a seat was got",
	selection.FromOptimal: "optimal ## how a seat was got, in an export",
	selection.FromFill:    "fill ## how a seat was got",
	selection.FromOffice:  "office ## how a seat was got, in an export",
	selection.FromApply:   "apply ## how a seat was got, in an export",
}

// stateNames are the states themselves in English, which scripts read.
var stateNames = map[selection.State]selection.Phrase{
	selection.Init:      "INIT ## a state",
	selection.Selecting: "SELECTING ## a state",
	selection.Selected:  "SELECTED ## a state",
	selection.Confirmed: "CONFIRMED ## a state",
}

// worded words each phrase once, and not for every row. A value that damage left stays as it is.
func worded[Key ~string](phrases map[Key]selection.Phrase, lang selection.Lang) func(Key) string {
	words := make(map[Key]string, len(phrases))
	for key, phrase := range phrases {
		words[key] = phrase.In(lang)
	}
	return func(key Key) string { return cmp.Or(words[key], string(key)) }
}

func studentExport(lang selection.Lang) []exportColumn[exportedStudent] {
	type row = exportedStudent
	state, source := worded(stateNames, lang), worded(sourceNames, lang)
	return []exportColumn[row]{
		{"student_id", false, func(r row) string { return string(r.ID) }},
		{"student_name", false, func(r row) string { return r.Name }},
		{"major", false, func(r row) string { return r.Major }},
		{"state", false, func(r row) string { return state(r.record.State) }},
		{"teacher_id ## beside a student", false, func(r row) string { return string(r.teacher.ID) }},
		{"teacher_name", false, func(r row) string { return r.teacher.Name }},
		{"department", false, func(r row) string { return r.teacher.Department }},
		{"outcome", false, func(r row) string { return query.OutcomeOf(r.record, r.chose).Label().In(lang) }},
		{"placed_by", false, func(r row) string { return source(r.record.Source) }},
		{"choice_rank", true, func(r row) string {
			return rankText(r.record.Rank(selection.Choice{Teacher: r.teacher.ID, Topic: r.record.Topic}))
		}},
		{"round", false, func(r row) string { return r.round }},
		{"placed_at", false, func(r row) string { return r.since }},
		{"topic_id", false, func(r row) string { return string(r.topic.ID) }},
		{"topic_title", false, func(r row) string { return r.topic.Title }},
		{"type ## of students, in a file", false, func(r row) string { return r.Type }},
		{"class ## a field of a roster", false, func(r row) string { return r.Class }},
	}
}

func rankText(rank int) string {
	if rank == 0 {
		return ""
	}
	return strconv.Itoa(rank)
}

// ExportStudents has a row for every student, placed or not, published or not.
func (r *Registrar) ExportStudents(ctx context.Context, lang selection.Lang) (table sheet.Output, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) error {
		rows, err := r.exportedStudents(snap)
		table = exportTable(selection.Textf("students"), lang, studentExport(lang), rows)
		return err
	})
	return table, err
}

func (r *Registrar) exportedStudents(snap *store.Snapshot) ([]exportedStudent, error) {
	people, err := query.LoadEnrolled(snap)
	if err != nil {
		return nil, err
	}
	rounds, err := snap.Rounds()
	if err != nil {
		return nil, err
	}
	choosers, err := snap.Choosers()
	if err != nil {
		return nil, err
	}
	clock, err := query.NewClock(r.now(), snap.Cohort.Zone)
	if err != nil {
		return nil, err
	}
	roundsByID := query.Keyed(rounds, func(r selection.Round) int64 { return r.ID })
	rows := make([]exportedStudent, 0, len(people.Students))
	for _, id := range slices.Sorted(maps.Keys(people.Students)) {
		row := exportedStudent{Student: people.Students[id], record: people.Records[id], chose: choosers[id]}
		if seat := row.record.Seat(); seat != "" {
			row.topic = people.Topics[row.record.Topic]
			row.teacher, row.round, row.since = people.Teachers[seat], roundsByID[row.record.Round].Name, clock.Stamp(row.record.Since)
		}
		if !row.Removed {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func ownListExport(lang selection.Lang, topics map[selection.TopicID]selection.Topic) []exportColumn[store.Applicant] {
	type row = store.Applicant
	return []exportColumn[row]{
		{"student_id", false, func(r row) string { return string(r.Student.ID) }},
		{"student_name", false, func(r row) string { return r.Student.Name }},
		{"major", false, func(r row) string { return r.Student.Major }},
		{"grade", true, func(r row) string { return gradeText(r.Student.Grade) }},
		{"choice_rank", true, func(r row) string { return rankText(r.Record.Rank(r.Record.Choice())) }},
		{"decision", false, func(r row) string {
			if r.Record.State == selection.Confirmed {
				return selection.Textf("confirmed ## by the reader").In(lang)
			}
			return selection.Textf("waiting ## for the reader's answer").In(lang)
		}},
		{"topic_id", false, func(r row) string { return string(r.Record.Topic) }},
		{"topic_title", false, func(r row) string { return topics[r.Record.Topic].Title }},
		{"type ## of students, in a file", false, func(r row) string { return r.Student.Type }},
		{"class ## a field of a roster", false, func(r row) string { return r.Student.Class }},
	}
}

// ExportOwnList is what one teacher may know: their students, then those who
// wait for their answer.
func (r *Registrar) ExportOwnList(ctx context.Context, teacher selection.TeacherID, lang selection.Lang) (sheet.Output, error) {
	var rows []store.Applicant
	var topics []selection.Topic
	err := r.store.View(ctx, func(snap *store.Snapshot) (err error) {
		states := []selection.State{selection.Confirmed}
		if waiting, shown := snap.Cohort.Round.AwaitsAnswer(r.now()); shown {
			states = append(states, waiting)
		}
		for _, state := range states {
			applicants, err := snap.Applicants(teacher, state, "", math.MaxInt32)
			if err != nil {
				return err
			}
			rows = append(rows, applicants...)
		}
		topics, err = snap.TopicsOf(teacher)
		return err
	})
	return exportTable(selection.Textf("my students"), lang, ownListExport(lang, query.Keyed(topics, func(t selection.Topic) selection.TopicID { return t.ID })), rows), err
}
