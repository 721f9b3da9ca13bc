package sheet

import (
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// File is an opened or uploaded table, with the user's hints for reading it.
type File struct {
	Name string
	Data []byte
	// Encoding names the encoding of a text file; empty means detect it.
	Encoding string
	// Sheet picks one sheet of a workbook; empty means all that fit.
	Sheet string
	// Columns maps a Field's name to a header that is not recognised, or to ""
	// to leave the field unread.
	Columns map[string]string
}

// Field is one column that a table is expected to have.
type Field struct {
	// Name is the key for Row.Get and --column, and a recognised header.
	Name string
	// Headers are its other names. Case, width, spaces, punctuation, a question's
	// wording and hints in brackets are ignored when they are compared.
	Headers []string
	// Vague headers count only when no column has a better one, and Fallback ones after those.
	Vague, Fallback []string
	// Hints are remarks in brackets that are harmless for this field, though not for every one.
	Hints []string
	// Subquestion allows the field's name to follow a question, as in "Your advisors [First choice]".
	Subquestion bool
	// Shared lets a column that is mapped to this field keep its own meaning too.
	Shared bool
	// Several allows more than one column to fit the field equally well.
	Several  bool
	Required bool
	// Instead are other fields, any of which will do for a required one.
	Instead []string
}

// Schema describes one kind of table.
type Schema struct {
	// Fields has the key first.
	Fields []Field
	// Foreign headers mark a table of another kind, such as teachers where
	// students were asked for.
	Foreign []string
	// Open says that the caller may read columns that are no field's.
	Open bool
}

// Table is the data rows of every sheet that fits a schema.
type Table struct {
	Rows []Row
	// Sheets has the same rows, sheet by sheet.
	Sheets []Sheet
	// Hidden are the sheets that were left unread because they are hidden.
	Hidden []Place
	// Notes tell which sheets and rows were left unread, so that nothing is dropped in silence.
	Notes Problems
}

// Sheet is the data rows under one header.
type Sheet struct {
	*Layout
	Rows []Row
}

// Layout says where one sheet keeps its fields.
type Layout struct {
	File, Sheet string
	HeaderRow   int
	Headers     Cells
	// Columns gives the column, counted from 0, of each field that was found.
	Columns map[string]int
	// Others are the further columns that fit a field, which are the caller's to use or leave.
	Others map[string][]int
}

// Has reports whether the sheet has a column for the field.
func (l *Layout) Has(field string) bool {
	_, ok := l.Columns[field]
	return ok
}

// At is the place of the whole sheet.
func (l *Layout) At() Place { return Place{File: l.File, Sheet: l.Sheet} }

// AtHeader is the place of a column's header.
func (l *Layout) AtHeader(column int) Place {
	return Row{Layout: l, Number: l.HeaderRow}.AtColumn(column)
}

// Unread lists the columns that have a header and are no field's.
func (l *Layout) Unread() (columns []int) {
	read := slices.Collect(maps.Values(l.Columns))
	for column := range l.Headers.All() {
		if !slices.Contains(read, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// NoteUnread names the columns that are no field's and that the caller has not
// used, since one may be a field under a header that is not known.
func (s Sheet) NoteUnread(notes *Problems, used map[int]bool) {
	const most = 100
	var names []selection.Text
	for _, column := range s.Unread() {
		if !used[column] {
			names = append(names, selection.Verbatim(Quote(s.Headers.At(column))))
		}
	}
	headless := map[int]bool{}
	for _, row := range s.Rows {
		for column := range row.Cells.All() {
			if s.Headers.At(column) == "" {
				headless[column] = true
			}
		}
	}
	for _, column := range slices.Sorted(maps.Keys(headless)) {
		names = append(names, selection.Textf("column %s (no header)", ColumnName(column+1)))
	}
	if len(names) > most {
		names = append(names[:most], selection.Verbatim("…"))
	}
	if len(names) > 0 {
		notes.Add(s.At().Problem("these columns were not read: %s; %s maps one", selection.Listed(names), selection.NextMapping))
	}
}

// Row is one data row. Number counts from 1, as a spreadsheet shows it.
type Row struct {
	Layout *Layout
	Number int
	Cells  Cells
}

// Has reports whether the row's sheet has a column for the field.
func (r Row) Has(field string) bool { return r.Layout.Has(field) }

// Get returns the field's text without surrounding white space, or "".
func (r Row) Get(field string) string {
	if column, ok := r.Layout.Columns[field]; ok {
		return r.Cells.At(column)
	}
	return ""
}

// At returns where the field's cell is, or the row if there is no such column.
func (r Row) At(field string) Place {
	if column, ok := r.Layout.Columns[field]; ok {
		return r.AtColumn(column)
	}
	return Place{File: r.Layout.File, Sheet: r.Layout.Sheet, Row: r.Number}
}

// Ref is a cell's Place in a quarter of the memory, for callers that keep one for every cell.
type Ref struct {
	layout      *Layout
	row, column int32
}

// Ref refers to the row's cell in a column.
func (r Row) Ref(column int) Ref { return Ref{r.Layout, int32(r.Number), int32(column)} }

// At returns where the cell is.
func (r Ref) At() Place { return Row{Layout: r.layout, Number: int(r.row)}.AtColumn(int(r.column)) }

// AtColumn returns where the row's cell in a column is.
func (r Row) AtColumn(column int) Place {
	return Place{File: r.Layout.File, Sheet: r.Layout.Sheet, Row: r.Number, Column: column + 1, Header: r.Layout.Headers.At(column)}
}
