package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/width"

	"github.com/duoselect/duoselect/selection"
)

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

// Writer writes a table in one format.
type Writer func(io.Writer, Output) error

// WriterFor picks the format that a file's name asks for.
func WriterFor(name string) (Writer, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv":
		return WriteCSV, nil
	case ".xlsx":
		return WriteXLSX, nil
	}
	return nil, refuse(File{Name: name}, "the name must end in .csv or .xlsx")
}

// WriteCSV writes UTF-8 with the byte-order mark without which Excel garbles Chinese.
func WriteCSV(w io.Writer, table Output) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	cells := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		cells[i] = column.Header
	}
	// A csv.Writer keeps its first error for Error.
	_ = out.Write(cells)
	for _, row := range table.Rows {
		for i, cell := range row {
			cells[i] = guard(cell)
		}
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

func guard(cell string) string {
	if runsAsFormula(cell) {
		return "'" + cell
	}
	return cell
}

func runsAsFormula(cell string) bool {
	cell = strings.TrimLeft(cell, " \t\r\n")
	first, size := utf8.DecodeRuneInString(cell)
	if size == len(cell) || !strings.ContainsRune("=+-@＝＋－＠", first) {
		return false
	}
	isSignedNumber := (first == '-' || first == '+') && strings.Trim(cell[size:], "0123456789.") == ""
	return !isSignedNumber
}

// WriteXLSX writes one sheet with a frozen header and filters. Text cells are
// stored and formatted as text, so that IDs keep their zeros and nothing runs.
func WriteXLSX(w io.Writer, table Output) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	if err := book.SetSheetName(book.GetSheetName(0), table.Name); err != nil {
		return err
	}
	look, err := formatSheet(book, table)
	if err != nil {
		return err
	}
	stream, err := book.NewStreamWriter(table.Name)
	if err != nil {
		return err
	}
	if err := writeHeader(stream, table, look); err != nil {
		return err
	}
	if err := writeRows(stream, table, look); err != nil {
		return err
	}
	return book.Write(w)
}

// asText is the built-in number format of text.
const asText = 49

// looks are a workbook's numbers for its kinds of cell.
type looks struct{ header, text, number int }

// formatSheet sets what cannot be set once the rows are being streamed.
func formatSheet(book *excelize.File, table Output) (looks, error) {
	header, headerErr := book.NewStyle(&excelize.Style{
		NumFmt: asText,
		Font:   &excelize.Font{Bold: true, Color: "FFFFFF"},
		Fill:   excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"1F4E79"}},
	})
	text, textErr := book.NewStyle(&excelize.Style{NumFmt: asText})
	number, numberErr := book.NewStyle(&excelize.Style{Alignment: &excelize.Alignment{Horizontal: "center"}})
	whole := fmt.Sprintf("A1:%s%d", ColumnName(len(table.Columns)), len(table.Rows)+1)
	return looks{header, text, number}, errors.Join(headerErr, textErr, numberErr,
		book.AutoFilter(table.Name, whole, nil),
		book.SetSheetDimension(table.Name, whole),
		book.SetSheetProps(table.Name, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		book.SetPageLayout(table.Name, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToWidth: new(1), FitToHeight: new(0)}))
}

func writeHeader(stream *excelize.StreamWriter, table Output, look looks) error {
	err := stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
	cells := make([]any, len(table.Columns))
	// excelize lists the column that was set last first.
	for i, column := range slices.Backward(table.Columns) {
		cells[i] = excelize.Cell{StyleID: look.header, Value: column.Header}
		if !column.Number { // so that what is typed in later is text too
			err = errors.Join(err, stream.SetColStyle(i+1, i+1, look.text))
		}
		err = errors.Join(err, stream.SetColWidth(i+1, i+1, columnWidth(table, i)))
	}
	return errors.Join(err, stream.SetRow("A1", cells))
}

func writeRows(stream *excelize.StreamWriter, table Output, look looks) error {
	cells := make([]any, len(table.Columns))
	for n, row := range table.Rows {
		for i, cell := range row {
			if len(cell) > excelize.TotalCellChars && utf8.RuneCountInString(cell) > excelize.TotalCellChars { // it would be cut short
				return selection.Refusef("row %d has more text than a workbook's cell can hold: write a .csv instead", n+2)
			}
			cells[i] = typedCell(cell, table.Columns[i], look)
		}
		if err := stream.SetRow("A"+strconv.Itoa(n+2), cells); err != nil {
			return err
		}
	}
	return stream.Flush()
}

func typedCell(cell string, column Column, look looks) any {
	if cell == "" {
		return nil
	}
	if column.Number {
		if number, err := strconv.ParseFloat(cell, 64); err == nil {
			return excelize.Cell{StyleID: look.number, Value: number}
		}
	}
	return excelize.Cell{StyleID: look.text, Value: cell}
}

// columnWidth fits the longest cell, with room for the header's filter button.
func columnWidth(table Output, column int) float64 {
	const least, most = 10, 60
	widest := displayWidth(table.Columns[column].Header) + 2
	for _, row := range table.Rows {
		if len(row[column]) > widest {
			widest = max(widest, displayWidth(row[column]))
		}
	}
	return float64(min(max(widest+2, least), most))
}

func displayWidth(text string) (cells int) {
	for _, r := range text {
		cells++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells++
		}
	}
	return cells
}
