package sheet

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
	// Headers are its other names. Case, width, spaces, punctuation and hints
	// in brackets are ignored when they are compared.
	Headers []string
	// Vague headers count only when no column has a better one.
	Vague    []string
	Required bool
}

// Schema describes one kind of table.
type Schema struct {
	// Fields has the key first.
	Fields []Field
	// Foreign headers mark a table of another kind, such as teachers where
	// students were asked for.
	Foreign []string
}

// Table is the data rows of every sheet that fits a schema.
type Table struct {
	Rows []Row
	// Notes tell what was left unread, so that nothing is dropped in silence.
	Notes []Problem
}

// Layout says where one sheet keeps its fields.
type Layout struct {
	File, Sheet string
	Headers     []string
	// Columns gives the index in Headers of each field that was found.
	Columns map[string]int
}

// Row is one data row. Number counts from 1, as a spreadsheet shows it.
type Row struct {
	Layout *Layout
	Number int
	Cells  []string
}

// Has reports whether the row's sheet has a column for the field.
func (r Row) Has(field string) bool {
	_, ok := r.Layout.Columns[field]
	return ok
}

// Get returns the field's text without surrounding white space, or "".
func (r Row) Get(field string) string {
	if i, ok := r.Layout.Columns[field]; ok && i < len(r.Cells) {
		return r.Cells[i]
	}
	return ""
}

// At returns where the field's cell is, or the row if there is no such column.
func (r Row) At(field string) Place {
	place := Place{File: r.Layout.File, Sheet: r.Layout.Sheet, Row: r.Number}
	if i, ok := r.Layout.Columns[field]; ok {
		place.Column, place.Header = i+1, r.Layout.Headers[i]
	}
	return place
}

// Output is a table to write.
type Output struct {
	// Name is the sheet's name in a workbook.
	Name    string
	Columns []Column
	Rows    [][]string
}

// Column is one column of an Output. Cells are text unless Number is set.
type Column struct {
	Header string
	Number bool
}
