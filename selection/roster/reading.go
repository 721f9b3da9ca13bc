package roster

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/sheet"
)

// reading gathers what is wrong with some files instead of stopping at it.
type reading struct{ Remarks }

func (r *reading) report(problem sheet.Problem) { r.Problems = append(r.Problems, problem) }

// rows returns a file's data rows, and none if no file was given.
func (r *reading) rows(file *sheet.File, schema sheet.Schema) []sheet.Row {
	if file == nil {
		return nil
	}
	table, err := sheet.Read(*file, schema)
	problems, _ := errors.AsType[sheet.Problems](err)
	r.Problems, r.Notes = append(r.Problems, problems...), append(r.Notes, table.Notes...)
	if err == nil && len(table.Rows) == 0 {
		r.report(sheet.Place{File: file.Name}.Problem("there are no rows below the header"))
	}
	for i, row := range table.Rows {
		if i == 0 || row.Layout != table.Rows[i-1].Layout {
			r.noteUnread(row.Layout)
		}
	}
	return table.Rows
}

// bystander matches the columns that offices keep and a round has no use for.
var bystander = regexp.MustCompile(`(?i)序号|姓\s*名|性别|班级|年级|职称|电话|手机|邮箱|备注|时间|^(no\.?|#)$|name|gender|class|phone|mail|note|remark|time`)

// noteUnread names the other columns, since one may be a field under a header that is not known.
func (r *reading) noteUnread(layout *sheet.Layout) {
	read := slices.Collect(maps.Values(layout.Columns))
	var unread []string
	for i, header := range layout.Headers {
		if header != "" && !slices.Contains(read, i) && !bystander.MatchString(header) {
			unread = append(unread, header)
		}
	}
	if len(unread) > 0 {
		r.Notes = append(r.Notes, sheet.Place{File: layout.File, Sheet: layout.Sheet}.Problem(
			"these columns were not read: %s; %s maps one", sheet.QuoteAll(unread), selection.NextMapping))
	}
}

// id returns a cell that must be an ID, and whether it is one.
func (r *reading) id(row sheet.Row, field string) (Mention, bool) {
	mention := Mention{ID: row.Get(field), At: row.At(field)}
	problem, bad := sheet.IDProblem(row, field)
	switch {
	case bad:
		r.report(problem)
	case !selection.ValidID(mention.ID):
		r.report(mention.At.Problem("the ID %s is longer than %d characters",
			sheet.Quote(mention.ID), selection.MaxIDLength))
	default:
		return mention, true
	}
	return mention, false
}

// text returns a cell on one line, and reports one of more than most characters.
func (r *reading) text(row sheet.Row, field string, most int) string {
	text := row.Get(field)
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

func isSpacing(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// saysNothing reports whether a cell is one of the ways to write "none", which
// include those of questionnaire exports.
func saysNothing(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "—", "——", "/", "无", "暂无", "n/a", "na", "none", "null", "(空)", "（空）", "(跳过)":
		return true
	}
	return false
}
