package roster

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// reading gathers what is wrong with some files instead of stopping at it.
type reading struct{ Remarks }

func (r *reading) report(problem sheet.Problem) { r.Problems.Add(problem) }

// table returns a file's data, and none if no file was given.
func (r *reading) table(file *sheet.File, schema sheet.Schema) sheet.Table {
	if file == nil {
		return sheet.Table{}
	}
	table, err := sheet.Read(*file, schema)
	problems, _ := errors.AsType[sheet.Problems](err)
	r.Problems.Add(problems...)
	r.Notes.Add(table.Notes...)
	if err == nil && len(table.Rows) == 0 {
		r.report(sheet.Place{File: file.Name}.Problem("there are no rows below the header"))
	}
	return table
}

// rows is table for a file of which only the fields are read.
func (r *reading) rows(file *sheet.File, schema sheet.Schema) []sheet.Row {
	table := r.table(file, schema)
	for _, s := range table.Sheets {
		s.NoteUnread(&r.Notes, nil)
	}
	return table.Rows
}

// id returns a cell that must be an ID, and whether it is one.
func (r *reading) id(row sheet.Row, field string) (string, bool) {
	id := row.Get(field)
	switch problem, bad := sheet.IDProblem(row, field); {
	case bad:
		r.report(problem)
	case !selection.ValidID(id):
		r.report(row.At(field).Problem("the ID %s is longer than %d characters", sheet.Quote(id), selection.MaxIDLength))
	default:
		return id, true
	}
	return id, false
}

// text returns a cell on one line, and reports one of more than most characters.
func (r *reading) text(row sheet.Row, field string, most int) string {
	text := row.Get(field)
	if text == "" {
		return ""
	}
	if strings.ContainsFunc(text, isSpacing) {
		text = strings.Join(strings.FieldsFunc(text, isSpacing), " ")
	}
	switch {
	case utf8.RuneCountInString(text) > most:
		r.report(row.At(field).Problem("%s is longer than %d characters", sheet.Quote(text), most))
	case strings.HasPrefix(text, "??"):
		r.report(row.At(field).Problem("%s lost its characters when the file was saved; save the original again as .xlsx", sheet.Quote(text)))
	case sheet.IsErrorValue(text):
		r.report(row.At(field).Problem("%s is a spreadsheet's error value", sheet.Quote(text)))
	}
	return text
}

// paragraphs is text that keeps its line breaks.
func (r *reading) paragraphs(row sheet.Row, field string, most int) string {
	lines := strings.Split(row.Get(field), "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.FieldsFunc(line, isSpacing), " ")
	}
	text := strings.Join(lines, "\n")
	if utf8.RuneCountInString(text) > most {
		r.report(row.At(field).Problem("%s is longer than %d characters", sheet.Quote(text), most))
	}
	return text
}

func isSpacing(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
