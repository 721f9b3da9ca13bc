package sheet

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// rowTaker adds the data rows of one sheet to a table.
type rowTaker struct {
	matcher
	table    *Table
	problems *Problems
	grid     *grid
	head     header
	layout   *Layout
	// read marks the columns of fields, and key is the first field's or -1.
	read           map[int]bool
	key            int
	hidden, struck []int
}

func (m matcher) takeRows(table *Table, problems *Problems, file File, g *grid, head header) {
	t := rowTaker{matcher: m, table: table, problems: problems, grid: g, head: head, read: map[int]bool{}, key: -1}
	t.layout = &Layout{File: file.Name, Sheet: g.name, HeaderRow: head.number, Headers: head.cells, Columns: head.columns, Others: head.others}
	for column := range maps.Values(head.columns) {
		t.read[column] = true
	}
	if column, ok := head.columns[m.schema.Fields[0].Name]; ok {
		t.key = column
	}
	first := len(table.Rows)
	table.Rows = slices.Grow(table.Rows, len(g.lines))
	for _, l := range g.lines[head.index+1:] {
		t.take(l)
	}
	table.Sheets = append(table.Sheets, Sheet{t.layout, table.Rows[first:len(table.Rows):len(table.Rows)]})
	at := t.layout.At()
	if len(t.hidden) > 0 {
		table.Notes.Add(at.Problem("hidden rows were read like the others: %d (%s); delete any that should be left out", len(t.hidden), listRows(t.hidden)))
	}
	if len(t.struck) > 0 {
		table.Notes.Add(at.Problem("struck-through rows were read like the others: %d (%s); delete any that should be left out", len(t.struck), listRows(t.struck)))
	}
}

// Skipped is the note for a row that is no data. It quotes only the row's first
// words, and those only if they are in its first column: another may hold passwords.
func (r Row) Skipped(what selection.Phrase) Problem {
	if first := r.Cells.At(0); first != "" {
		return r.At("").Problem("%s was not read: %s", what, Quote(first))
	}
	return r.At("").Problem("%s was not read ## a row", what)
}

func listRows(numbers []int) selection.Text {
	const most = 12
	var listed []string
	for _, number := range numbers[:min(len(numbers), most)] {
		listed = append(listed, strconv.Itoa(number))
	}
	if len(numbers) > most {
		listed = append(listed, "…")
	}
	return selection.Textf("row %s ## one or more numbers", strings.Join(listed, ", "))
}

func (t *rowTaker) take(l line) {
	row := Row{Layout: t.layout, Number: l.number, Cells: l.cells}
	if again, ok := t.repeated(t.head, l); ok {
		t.checkRepeat(row, again)
		return
	}
	if t.swallowsRows(row) {
		t.problems.Add(row.At("").Problem(
			"a quotation mark here joins the lines below into one cell; delete it, and the one that closes it"))
		return
	}
	if what := t.aside(l.cells); what != "" {
		t.table.Notes.Add(row.Skipped(what))
		return
	}
	if t.grid.separator != 0 && l.cells.width() > t.head.width {
		t.problems.Add(row.At("").Problem(
			"the row has %d cells and the header %d; put quotes around a cell that holds the separator", l.cells.width(), t.head.width))
		return
	}
	if !t.checkCells(row) {
		return
	}
	if l.hidden {
		t.hidden = append(t.hidden, l.number)
	}
	t.table.Rows = append(t.table.Rows, row)
}

// checkRepeat refuses a second table on the sheet whose columns are in another order.
func (t *rowTaker) checkRepeat(row Row, again header) {
	for field, column := range again.columns {
		if first, ok := t.head.columns[field]; ok && first != column {
			t.problems.Add(row.At("").Problem(
				"this header has its columns in another order than row %d; put its table on a sheet of its own", t.head.number))
			return
		}
	}
}

// checkCells reports cells whose text cannot be trusted, and whether the row is worth reading on.
func (t *rowTaker) checkCells(row Row) (sound bool) {
	sound, struck := true, false
	for _, c := range row.Cells {
		// An encoding may have spoilt a cell now or earlier.
		spoilt := strings.Contains(c.text, "\uFFFD")
		if !c.uncalculated && !c.struck && !spoilt {
			continue
		}
		switch column := int(c.column); {
		case c.uncalculated && (t.read[column] || t.schema.Open):
			t.problems.Add(row.AtColumn(column).Problem(
				"the formula %s has no saved result; open the file in a spreadsheet and save it", Quote(c.text)))
			sound = false
		case spoilt && t.read[column]:
			t.problems.Add(row.AtColumn(column).Problem(
				"%s has unreadable characters; check %s, or save the original again as .xlsx", Quote(c.text), selection.NextEncoding))
		case c.struck && (t.read[column] || t.schema.Open):
			struck = true
		}
	}
	if struck {
		t.struck = append(t.struck, row.Number)
	}
	return sound
}

// swallowsRows finds a cell of a text file that stray quotation marks have
// stretched over other rows. Without the marks, its lines would each be as wide
// as the header, or the second would have an ID like this row's.
func (t *rowTaker) swallowsRows(row Row) bool {
	if t.grid.separator == 0 {
		return false
	}
	separator := string(t.grid.separator)
	for _, c := range row.Cells {
		column, text := int(c.column), c.text
		first, rest, broken := strings.Cut(text, "\n")
		if !broken || !strings.Contains(rest, separator) {
			continue
		}
		second, _, _ := strings.Cut(strings.TrimLeft(rest, "\n"), "\n")
		cells, key := strings.Split(second, separator), row.Cells.At(t.key)
		if t.key >= 0 && t.key < len(cells) && key != "" && shapeOf(cells[t.key]) == shapeOf(key) {
			return true
		}
		gaps := t.head.width - 1
		if gaps > 1 && column+strings.Count(first, separator) == gaps && strings.Count(text, separator) == gaps*strings.Count(text, "\n") {
			return true
		}
	}
	return false
}

// shapeOf is equal for IDs of one series.
func shapeOf(id string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return '0'
		}
		return r
	}, strings.ToLower(strings.TrimSpace(id)))
}
