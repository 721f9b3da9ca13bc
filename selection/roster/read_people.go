package roster

import (
	"net/mail"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// The longest texts that a roster may have, in characters.
const (
	maxName  = 200
	maxList  = 2000
	maxEmail = 254
)

// Read reads a roster. All that is wrong with the files themselves is in its Problems.
func Read(files Files) Roster {
	var r reading
	var roster Roster
	roster.Students = r.studentRows(files.Students)
	types := map[string]bool{}
	for _, s := range roster.Students {
		types[s.Type] = true
	}
	roster.Teachers, roster.Quotas = r.teacherRows(files, types)
	roster.Quotas = append(roster.Quotas, r.quotas(files.Quotas, types)...)
	for _, row := range r.distinct(r.rows(files.Topics, topicSchema), func(row sheet.Row) { r.topic(row) }) {
		roster.Topics = append(roster.Topics, r.topic(row))
	}
	studied := studiedBy(func(yield func(selection.Student) bool) {
		for _, row := range roster.Students {
			if !yield(row.Student) {
				return
			}
		}
	})
	for i := range roster.Teachers {
		roster.Teachers[i].Majors = studied.regroup(roster.Teachers[i].Majors)
	}
	roster.Remarks = r.Remarks
	return roster
}

// distinct returns the rows whose IDs are sound and new. The others are still
// checked, so that one run tells all that is wrong with them.
func (r *reading) distinct(rows []sheet.Row, check func(sheet.Row)) []sheet.Row {
	kept := make([]sheet.Row, 0, len(rows))
	first := make(map[string]int, len(rows))
	for _, row := range r.withoutStrays(rows) {
		id, sound := r.id(row, fieldID)
		if sound && strings.ContainsAny(id, "、，；;") {
			r.report(row.At(fieldID).Problem("%s is more than one ID; give each a row of its own", sheet.Quote(id)))
		}
		earlier, repeated := first[id]
		if sound && !repeated {
			first[id], kept = len(kept), append(kept, row)
			continue
		}
		if repeated {
			r.report(row.At(fieldID).Problem("the ID %s is repeated: it is also at %s",
				sheet.Quote(id), kept[earlier].At("").Beside(row.At(fieldID))))
		}
		check(row)
	}
	r.Problems.Add(lostZeros(kept)...)
	r.Problems.Add(lostDigits(kept)...)
	return kept
}

func (r *reading) name(row sheet.Row) string {
	name, family := r.text(row, fieldName, maxName), r.text(row, fieldLastName, maxName/2-1)
	switch {
	case name == "":
		name = joinName(r.text(row, fieldFirstName, maxName/2), family)
	case !strings.Contains(name, family) && !row.Has(fieldFirstName): // beside a surname, a name is the given one
		name = joinName(r.text(row, fieldName, maxName/2), family)
	}
	if name == "" {
		r.report(row.At(fieldName).Problem("the name is empty"))
	}
	return name
}

// email leaves out, with a note, what is no address: a round can do without one.
func (r *reading) email(row sheet.Row) string {
	cell := row.Get(fieldEmail)
	if sheet.SaysNothing(cell) {
		return ""
	}
	address, err := mail.ParseAddress(strings.TrimRight(strings.TrimPrefix(width.Fold.String(cell), "mailto:"), ";,"))
	if err != nil || len(address.Address) > maxEmail || !strings.Contains(address.Address[strings.LastIndex(address.Address, "@"):], ".") {
		r.Notes.Add(row.At(fieldEmail).Problem("%s is not one e-mail address, and was read as none", sheet.Quote(cell)))
		return ""
	}
	return address.Address
}

func (r *reading) teacherRows(files Files, types map[string]bool) (teachers []TeacherRow, quotas []QuotaRow) {
	table := r.table(files.Teachers, teacherSchema)
	columns := map[*sheet.Layout][]quotaColumn{}
	for _, s := range table.Sheets {
		columns[s.Layout] = r.quotaColumns(s, types)
	}
	read := func(row sheet.Row) TeacherRow {
		return r.teacher(row, files, len(columns[row.Layout]) > 0)
	}
	for _, row := range r.distinct(table.Rows, func(row sheet.Row) { read(row) }) {
		teachers, quotas = append(teachers, read(row)), r.appendQuotas(quotas, row, columns[row.Layout])
	}
	r.noteOwnMajors(table.Rows, files.Teachers)
	return teachers, quotas
}

func (r *reading) teacher(row sheet.Row, files Files, hasQuotas bool) TeacherRow {
	t := TeacherRow{source: source{row}, Teacher: selection.Teacher{
		ID:         selection.TeacherID(row.Get(fieldID)),
		Name:       r.name(row),
		Department: r.text(row, fieldDepartment, maxName),
		Areas:      r.text(row, fieldAreas, maxList),
		Majors:     r.list(row, fieldMajors),
		Email:      r.email(row),
	}}
	switch cell := row.Get(fieldCapacity); {
	case cell == "" && files.Capacity != nil:
		t.Capacity, t.HasCapacity = *files.Capacity, true
	case cell == "" && (!row.Has(fieldCapacity) || hasQuotas || files.Quotas != nil):
	default:
		t.Capacity, t.HasCapacity = r.capacity(cell, row.At(fieldCapacity)), true
	}
	if cell := row.Get(fieldMinimum); !sheet.SaysNothing(cell) {
		t.Minimum = r.capacity(cell, row.At(fieldMinimum))
	}
	t.Remain = t.Capacity
	return t
}

// capacity returns -1 for a cell that it has reported.
func (r *reading) capacity(cell string, at sheet.Place) int {
	switch capacity, problem := sheet.CountAt(cell, at); {
	case cell == "":
		r.report(emptyCapacity(at))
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

func emptyCapacity(at sheet.Place) sheet.Problem {
	return at.Problem("the capacity is empty; write 0 for a teacher who takes nobody")
}

func (r *reading) studentRows(file *sheet.File) []StudentRow {
	table := r.table(file, studentSchema)
	for _, s := range table.Sheets {
		r.chooseMerit(s, file.Columns)
		s.NoteUnread(&r.Notes, nil)
	}
	rows := r.distinct(table.Rows, func(row sheet.Row) { r.student(row) })
	students := make([]StudentRow, len(rows))
	for i, row := range rows {
		students[i] = r.student(row)
	}
	return students
}

var rankHeader = regexp.MustCompile(`(?i)排名|名次|rank`)

// chooseMerit keeps one of a grade and a class rank: the one that was mapped, or else the grade.
func (r *reading) chooseMerit(s sheet.Sheet, mapped map[string]string) {
	switch {
	case mapped[fieldRank] != "" && mapped[fieldGrade] == "":
		delete(s.Columns, fieldGrade)
	case s.Has(fieldGrade) && mapped[fieldRank] == "":
		delete(s.Columns, fieldRank)
	}
	if column, ok := s.Columns[fieldRank]; ok && mapped[fieldRank] == "" {
		r.Notes.Add(s.AtHeader(column).Problem("read as a class rank, 1 being best, in place of a grade average; %s leaves it unread", selection.NextColumn.With("rank=")))
	}
	for column, header := range s.Headers.All() {
		if grade, ok := s.Columns[fieldGrade]; (ok && grade == column || !ok && !s.Has(fieldRank)) && rankHeader.MatchString(header) {
			r.Notes.Add(s.AtHeader(column).Problem("if this is a class rank, 1 being best, read it with %s", selection.NextColumn.With("rank="+header)))
		}
	}
}

func (r *reading) student(row sheet.Row) StudentRow {
	s := StudentRow{source: source{row}, Student: selection.Student{
		ID:        selection.StudentID(row.Get(fieldID)),
		Name:      r.name(row),
		Major:     r.text(row, fieldMajor, maxName),
		Class:     r.text(row, fieldClass, maxName),
		Email:     r.email(row),
		Grade:     r.grade(row),
		ClassRank: r.classRank(row),
	}}
	if !sheet.SaysNothing(row.Get(fieldType)) {
		s.Type = r.text(row, fieldType, maxName)
	}
	return s
}

// classRank also reads "3/120".
func (r *reading) classRank(row sheet.Row) int {
	if sheet.SaysNothing(row.Get(fieldRank)) {
		return 0
	}
	place, _, _ := strings.Cut(width.Fold.String(row.Get(fieldRank)), "/")
	rank, problem := sheet.CountAt(strings.TrimSpace(place), sheet.Place{})
	if problem != nil || rank < 1 || rank > sheet.MaxRows {
		r.report(row.At(fieldRank).Problem("%s is not a class rank such as 3 or 3/120; correct it, or leave the column out with %s", sheet.Quote(row.Get(fieldRank)), selection.NextColumn.With("rank=")))
	}
	return rank
}

// No grade average reaches a thousand, so a comma can only be a decimal one.
var typedGrade = regexp.MustCompile(`^\+?(\d{1,3}(?:[.,]\d*)?|\.\d+|\d(?:\.\d+)?[eE][-+]0?[0-2]) ?分?$`)

func (r *reading) grade(row sheet.Row) *float64 {
	cell := row.Get(fieldGrade)
	if sheet.SaysNothing(cell) {
		return nil
	}
	if grade, err := strconv.ParseFloat(cell, 64); err == nil && len(cell) <= len("99.99") && strings.Trim(cell, "0123456789.") == "" && grade < 1000 {
		return &grade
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
