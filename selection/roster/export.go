package roster

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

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

// ExportSchema recognises an export by student or by teacher, in either language.
var ExportSchema = sheet.Schema{Fields: []sheet.Field{
	{Name: "teacher_name", Headers: []string{"导师姓名"}, Required: true},
	{Name: "placed_by", Headers: []string{"录取方式", "student_names", "名下学生姓名"}, Required: true},
}}

// exportedStudent is a student with the teacher whose seat they hold, if any.
type exportedStudent struct {
	selection.Student
	record  selection.Record
	teacher selection.Teacher
	chose   bool
	// round and since are empty without a seat.
	round, since string
}

var sourceNames = map[selection.Source]selection.Phrase{
	selection.FromRush:    "rush ## how a seat was got",
	selection.FromRanked:  "ranked ## how a seat was got",
	selection.FromStable:  "stable ## how a seat was got",
	selection.FromOptimal: "optimal ## how a seat was got",
	selection.FromFill:    "fill ## how a seat was got",
	selection.FromOffice:  "office ## how a seat was got",
}

func studentExport(lang selection.Lang) []exportColumn[exportedStudent] {
	type row = exportedStudent
	return []exportColumn[row]{
		{"student_id", false, func(r row) string { return string(r.ID) }},
		{"student_name", false, func(r row) string { return r.Name }},
		{"major", false, func(r row) string { return r.Major }},
		{"state", false, func(r row) string { return string(r.record.State) }},
		{"teacher_id ## beside a student", false, func(r row) string { return string(r.teacher.ID) }},
		{"teacher_name", false, func(r row) string { return r.teacher.Name }},
		{"department", false, func(r row) string { return r.teacher.Department }},
		{"outcome", false, func(r row) string { return query.OutcomeOf(r.record, r.chose).Label().In(lang) }},
		{"placed_by", false, func(r row) string { return sourceNames[r.record.Source].In(lang) }},
		{"choice_rank", true, func(r row) string {
			return rankText(r.record.Rank(selection.Choice{Teacher: r.teacher.ID, Topic: r.record.Topic}))
		}},
		{"round", false, func(r row) string { return r.round }},
		{"placed_at", false, func(r row) string { return r.since }},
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
			row.teacher, row.round, row.since = people.Teachers[seat], roundsByID[row.record.Round].Name, clock.Stamp(row.record.Since)
		}
		if !row.Removed {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// exportedTeacher is a teacher with the students who hold their seats.
type exportedTeacher struct {
	selection.Teacher
	confirmed  int
	ids, names []string
}

var teacherExport = []exportColumn[exportedTeacher]{
	{"teacher_id ## beside a student", false, func(r exportedTeacher) string { return string(r.ID) }},
	{"teacher_name", false, func(r exportedTeacher) string { return r.Name }},
	{"capacity", true, func(r exportedTeacher) string { return strconv.Itoa(r.Capacity) }},
	{"remain", true, func(r exportedTeacher) string { return strconv.Itoa(r.Remain) }},
	{"held", true, func(r exportedTeacher) string { return strconv.Itoa(len(r.ids)) }},
	{"confirmed", true, func(r exportedTeacher) string { return strconv.Itoa(r.confirmed) }},
	{"department", false, func(r exportedTeacher) string { return r.Department }},
	{"student_ids", false, func(r exportedTeacher) string { return strings.Join(r.ids, "; ") }},
	{"student_names", false, func(r exportedTeacher) string { return strings.Join(r.names, "; ") }},
}

// ExportTeachers has a row for every teacher, with the students whom they hold.
func (r *Registrar) ExportTeachers(ctx context.Context, lang selection.Lang) (table sheet.Output, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) error {
		people, err := query.LoadEnrolled(snap)
		table = exportTable(selection.Textf("teachers"), lang, teacherExport, exportedTeachers(people))
		return err
	})
	return table, err
}

func exportedTeachers(people query.Enrolled) (rows []exportedTeacher) {
	seated := map[selection.TeacherID][]selection.StudentID{}
	for id, record := range people.Records {
		seated[record.Seat()] = append(seated[record.Seat()], id)
	}
	for _, id := range slices.Sorted(maps.Keys(people.Teachers)) {
		row := exportedTeacher{Teacher: people.Teachers[id]}
		for _, student := range slices.Sorted(slices.Values(seated[id])) {
			row.ids, row.names = append(row.ids, string(student)), append(row.names, people.Students[student].Name)
			if people.Records[student].State == selection.Confirmed {
				row.confirmed++
			}
		}
		if !row.Removed {
			rows = append(rows, row)
		}
	}
	return rows
}

func ownListExport(lang selection.Lang) []exportColumn[store.Applicant] {
	type row = store.Applicant
	return []exportColumn[row]{
		{"student_id", false, func(r row) string { return string(r.Student.ID) }},
		{"student_name", false, func(r row) string { return r.Student.Name }},
		{"major", false, func(r row) string { return r.Student.Major }},
		{"grade", true, func(r row) string { return gradeText(r.Student.Grade) }},
		{"choice_rank", true, func(r row) string { return rankText(r.Record.Rank(r.Record.Choice())) }},
		{"decision", false, func(r row) string {
			if r.Record.State == selection.Confirmed {
				return selection.Textf("confirmed").In(lang)
			}
			return selection.Textf("waiting ## for confirmation").In(lang)
		}},
	}
}

// ExportOwnList is what one teacher may know: their students, then those who
// wait for their answer.
func (r *Registrar) ExportOwnList(ctx context.Context, teacher selection.TeacherID, lang selection.Lang) (sheet.Output, error) {
	var rows []store.Applicant
	err := r.store.View(ctx, func(snap *store.Snapshot) error {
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
		return nil
	})
	return exportTable(selection.Textf("my students"), lang, ownListExport(lang), rows), err
}
