package roster

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// The longest texts that a roster may have, in characters.
const (
	maxName = 200
	maxList = 2000
)

// Read reads a roster. All that is wrong with the files is in its Problems.
func Read(files Files) Roster {
	var r reading
	var roster Roster
	rows := r.rows(files.Teachers, teacherSchema)
	for _, row := range r.distinct(rows, func(row sheet.Row) { r.teacher(row) }) {
		roster.Teachers = append(roster.Teachers, r.teacher(row))
	}
	r.noteOwnMajors(rows, files.Teachers)
	rows = r.distinct(r.rows(files.Students, studentSchema), func(row sheet.Row) { r.student(row) })
	roster.Students = make([]StudentRow, len(rows))
	for i, row := range rows {
		roster.Students[i] = r.student(row)
	}
	roster.Remarks = r.Remarks
	return roster
}

// distinct returns the rows whose IDs are sound and new. The others are still
// checked, so that one run tells all that is wrong with them.
func (r *reading) distinct(rows []sheet.Row, check func(sheet.Row)) []sheet.Row {
	kept := make([]sheet.Row, 0, len(rows))
	first := make(map[string]int, len(rows))
	for _, row := range rows {
		id, sound := r.id(row, fieldID)
		earlier, repeated := first[id.ID]
		if sound && !repeated {
			first[id.ID], kept = len(kept), append(kept, row)
			continue
		}
		if repeated {
			r.report(id.At.Problem("the ID %s is repeated: it is also at %s",
				sheet.Quote(id.ID), kept[earlier].At("").Beside(id.At)))
		}
		check(row)
	}
	r.Problems = append(r.Problems, lostZeros(kept)...)
	r.Problems = append(r.Problems, lostDigits(kept)...)
	return kept
}

func (r *reading) name(row sheet.Row) string {
	name := r.text(row, fieldName, maxName)
	if name == "" {
		r.report(row.At(fieldName).Problem("the name is empty"))
	}
	return name
}

func (r *reading) teacher(row sheet.Row) TeacherRow {
	capacity := r.capacity(row)
	return TeacherRow{
		Teacher: selection.Teacher{
			ID:         selection.TeacherID(row.Get(fieldID)),
			Name:       r.name(row),
			Department: r.text(row, fieldDepartment, maxName),
			Areas:      r.text(row, fieldAreas, maxList),
			Majors:     r.majors(row),
			Capacity:   capacity,
			Remain:     capacity,
		},
		At: row.At(fieldID), CapacityAt: row.At(fieldCapacity),
		HasDepartment: row.Has(fieldDepartment), HasAreas: row.Has(fieldAreas), HasMajors: row.Has(fieldMajors),
	}
}

// capacity returns -1 for a cell that it has reported.
func (r *reading) capacity(row sheet.Row) int {
	capacity, problem := sheet.Count(row, fieldCapacity)
	switch at := row.At(fieldCapacity); {
	case row.Get(fieldCapacity) == "":
		r.report(at.Problem("the capacity is empty; write 0 for a teacher who takes nobody"))
	case problem != nil:
		r.report(*problem)
	case capacity < 0:
		r.report(at.Problem("the capacity %d is negative", capacity))
	case capacity > selection.MaxCapacity:
		r.report(at.Problem("the capacity %d is above the limit of %d", capacity, selection.MaxCapacity))
	default:
		return capacity
	}
	return -1
}

// noteOwnMajors says how a column was read that could mean two things.
func (r *reading) noteOwnMajors(rows []sheet.Row, file *sheet.File) {
	if len(rows) == 0 || file.Columns[fieldMajors] != "" {
		return
	}
	if at := rows[0].At(fieldMajors); slices.Contains(ownMajorHeaders, strings.ToLower(at.Header)) {
		at.Row = 0
		r.Notes = append(r.Notes, at.Problem(
			"read as the only majors that each teacher takes; if it is not, rename it or give %s", selection.NextColumn.With("majors=")))
	}
}

func (r *reading) student(row sheet.Row) StudentRow {
	return StudentRow{
		Student: selection.Student{
			ID:    selection.StudentID(row.Get(fieldID)),
			Name:  r.name(row),
			Major: r.text(row, fieldMajor, maxName),
			Grade: r.grade(row),
		},
		At: row.At(fieldID), HasMajor: row.Has(fieldMajor), HasGrade: row.Has(fieldGrade),
	}
}

// No grade average reaches a thousand, so a comma can only be a decimal one.
var typedGrade = regexp.MustCompile(`^\+?(\d{1,3}(?:[.,]\d*)?|\.\d+|\d(?:\.\d+)?[eE][-+]0?[0-2]) ?分?$`)

func (r *reading) grade(row sheet.Row) *float64 {
	cell := row.Get(fieldGrade)
	if sheet.SaysNothing(cell) {
		return nil
	}
	if m := typedGrade.FindStringSubmatch(width.Fold.String(cell)); m != nil {
		if grade, err := strconv.ParseFloat(strings.Replace(m[1], ",", ".", 1), 64); err == nil {
			return &grade
		}
	}
	r.report(row.At(fieldGrade).Problem(
		"%s is not a grade average such as 3.6 or 85; correct it, or leave the column out with %s", sheet.Quote(cell), selection.NextColumn.With("grade=")))
	return nil
}

// majors splits the cell as it is, since a line break in it separates too.
func (r *reading) majors(row sheet.Row) []string {
	problems := len(r.Problems)
	if r.text(row, fieldMajors, maxList); len(r.Problems) > problems {
		return nil
	}
	return splitMajors(row.Get(fieldMajors))
}

var anyMajor = regexp.MustCompile(`(?i)^((专业)?不限(专业|制)?|无限制|(全部|所有)(专业)?|all( majors)?|any|\*)$`)

// splitMajors cuts a cell at separators outside brackets. A plain comma may be
// part of an English name, so it separates only where nothing else does.
func splitMajors(cell string) []string {
	if sheet.SaysNothing(cell) || anyMajor.MatchString(cell) {
		return nil
	}
	parts := splitOutsideBrackets(cell, "/／、;；，|\n")
	if len(parts) == 1 {
		parts = splitOutsideBrackets(cell, ",")
	}
	var majors []string
	for _, part := range parts {
		if major := strings.Join(strings.FieldsFunc(part, isSpacing), " "); major != "" && !slices.Contains(majors, major) {
			majors = append(majors, major)
		}
	}
	return majors
}

func splitOutsideBrackets(text, separators string) []string {
	var parts []string
	start, depth := 0, 0
	for i, r := range text {
		switch {
		case strings.ContainsRune("(（[【", r):
			depth++
		case strings.ContainsRune(")）]】", r):
			depth = max(0, depth-1)
		case depth == 0 && strings.ContainsRune(separators, r):
			parts, start = append(parts, text[start:i]), i+len(string(r))
		}
	}
	return append(parts, text[start:])
}
