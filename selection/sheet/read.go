// Package sheet reads tables as offices save them and writes tables that
// spreadsheets open intact. It knows nothing of cohorts.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// Limits on one file. A roster of 100,000 students is about a tenth of each.
const (
	MaxFileBytes     = 64 << 20
	MaxUnpackedBytes = 256 << 20
	MaxRows          = 1_000_000
	MaxCells         = 20_000_000
	MaxColumns       = 16_384
	// MaxPieceBytes is the limit on one row of a text file, and on one cell of a workbook.
	MaxPieceBytes = 1 << 20
)

// Open loads a file for Read, which refuses it if it is past MaxFileBytes.
func Open(path string) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxFileBytes+1))
	return File{Name: path, Data: data}, err
}

// Read finds the table that the schema describes in delimited text, .xlsx or
// .xls; the content decides which. Its error is a Problems, and comes
// with the rows that could be read, so that callers can add their own findings.
func Read(file File, schema Schema) (Table, error) {
	headers := newMatcher(schema, file.Columns)
	grids, err := readGrids(file, headers)
	if err == nil {
		grids, err = chooseSheets(file, grids)
	}
	if err != nil {
		return Table{}, asProblems(file, err)
	}
	return collect(file, grids, headers)
}

func readGrids(file File, headers matcher) (grids []*grid, err error) {
	// The workbook parsers index by what the file says, and a page upload
	// must not bring a server down.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	switch {
	case len(file.Data) > MaxFileBytes:
		return nil, refuse(file, "the file is over the limit of %d MB; split it", MaxFileBytes>>20)
	case bytes.HasPrefix(file.Data, []byte("PK\x03\x04")):
		return readXLSX(file)
	case bytes.HasPrefix(file.Data, []byte("\xd0\xcf\x11\xe0")):
		return readXLS(file)
	default:
		return readText(file, headers)
	}
}

// refuse reports a problem with the whole file.
func refuse(file File, phrase selection.Phrase, args ...any) error {
	return Problems{Place{File: file.Name}.Problem(phrase, args...)}
}

func asProblems(file File, err error) error {
	var problems Problems
	switch {
	case errors.As(err, &problems):
		return problems
	case errors.Is(err, errTooMany):
		return refuse(file, "the file is over the limit of %d rows or %d cells; split it", MaxRows, MaxCells)
	case errors.Is(err, errTooLong):
		return refuse(file, "a row is over the limit of %d columns or %d MB", MaxColumns, MaxPieceBytes>>20)
	default:
		return refuse(file, "the workbook is damaged or of another kind (%s); open it and save it again as .xlsx", Quote(err.Error()))
	}
}

// chooseSheets drops empty sheets and applies --sheet, which text files ignore.
func chooseSheets(file File, grids []*grid) ([]*grid, error) {
	grids = slices.DeleteFunc(grids, func(g *grid) bool { return len(g.lines) == 0 })
	if len(grids) == 0 {
		return nil, refuse(file, "the file is empty")
	}
	if file.Sheet == "" || grids[0].separator != 0 {
		return grids, nil
	}
	names := make([]string, len(grids))
	for i, g := range grids {
		if strings.EqualFold(strings.TrimSpace(g.name), strings.TrimSpace(file.Sheet)) {
			g.hidden = false
			return []*grid{g}, nil
		}
		names[i] = g.name
	}
	return nil, refuse(file, "no sheet named %s has data; choose from %s",
		Quote(file.Sheet), QuoteAll(names))
}

// collect reads every sheet that fits, since offices keep a sheet per class.
// A sheet that half fits is a problem: skipping it could lose people.
func collect(file File, grids []*grid, headers matcher) (Table, error) {
	var table Table
	var problems, unfit Problems
	heads := make([]header, len(grids))
	for i, g := range grids {
		if !g.hidden {
			heads[i] = headers.find(g.lines)
		}
	}
	// A sheet with only stand-ins for the required columns counts only if no sheet has better.
	better := slices.ContainsFunc(heads, func(h header) bool { return h.required > 0 })
	for i, g := range grids {
		at := Place{File: file.Name, Sheet: g.name}
		if g.hidden {
			table.Hidden = append(table.Hidden, at)
			table.Notes = append(table.Notes, at.Problem("this hidden sheet was not read"))
			unfit = append(unfit, at.Problem("the sheet is hidden; name it with %s to read it", selection.NextSheet))
			continue
		}
		head := heads[i]
		faults := headers.faults(at, head)
		switch {
		case len(faults) == 0 && (head.required > 0 || !better):
			headers.takeRows(&table, &problems, file, g, head)
		case head.required > 0 && head.foreign == "":
			problems = append(problems, faults...)
		default:
			table.Notes = append(table.Notes, at.Problem("this sheet holds something else and was not read"))
			unfit = append(unfit, faults...)
		}
	}
	if len(table.Sheets) == 0 && len(problems) == 0 {
		problems = unfit
	}
	return table, problems.Err()
}
