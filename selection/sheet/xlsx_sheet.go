package sheet

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// modernSheet reads the rows of one worksheet into its grid.
type modernSheet struct {
	*modernBook
	*xmlPart
	grid *grid
	// row and column are those of the last cell, for the next one that does not give its own.
	row    line
	column int
}

func (b *modernBook) readSheet(file File, g *grid, name string) error {
	s := modernSheet{modernBook: b, grid: g}
	err := b.read(name, func(part *xmlPart, e element) error {
		switch s.xmlPart = part; e.Name.Local {
		case "sheetData":
			return part.children(s.readRow)
		case "mergeCells":
			return part.children(s.readMerge)
		}
		return nil
	})
	if err == nil || errors.Is(err, errTooMany) || errors.Is(err, errTooLong) {
		return err
	}
	return Problems{Place{File: file.Name, Sheet: g.name}.Problem(
		"the sheet is damaged near row %d (%s); export it again, or open it and save it again as .xlsx", max(s.row.number, 1), Quote(err.Error()))}
}

func (s *modernSheet) readRow(e element) error {
	if e.Name.Local != "row" {
		return errors.New("a cell lies outside the rows")
	}
	s.row = line{number: cmp.Or(e.number("r"), s.row.number+1), cells: s.row.cells[:0], hidden: isTrue(e.attribute("hidden")) || e.attribute("ht") == "0"}
	s.column = -1
	if err := s.children(s.readCell); err != nil {
		return err
	}
	return s.grid.add(s.row, &s.spent)
}

// storedCell is a cell as the file has it.
type storedCell struct {
	kind, value, formula   string
	calculated, hasFormula bool
	struck                 bool
}

func (s *modernSheet) readCell(e element) (err error) {
	switch e.Name.Local {
	case "c":
	case "row":
		return errors.New("a row lies inside another")
	default:
		return nil
	}
	if s.column++; e.attribute("r") != "" {
		if s.column, err = excelize.ColumnNameToNumber(strings.TrimRight(e.attribute("r"), "0123456789")); err != nil {
			return err
		}
		s.column--
	}
	stored := storedCell{kind: e.attribute("t")}
	err = s.children(func(e element) (err error) {
		switch e.Name.Local {
		case "v":
			stored.value, err = s.text()
			stored.calculated = stored.value != "" || stored.kind == "str"
		case "is":
			stored.value, stored.struck, err = s.richText()
			stored.kind, stored.calculated = "inlineStr", true
		case "f":
			stored.formula, err = s.text()
			stored.hasFormula = true
		}
		return err
	})
	if err != nil {
		return err
	}
	c, err := s.show(stored, s.styles.at(e.number("s")))
	if err == nil {
		s.row.cells, err = s.spent.put(s.row.cells, c)
	}
	return err
}

func (s *modernSheet) show(stored storedCell, look style) (c cell, err error) {
	c = cell{text: stored.value, column: int32(min(s.column, MaxColumns)), struck: stored.struck}
	switch {
	// Some writers save 0 for every formula, and leave the rest to the spreadsheet.
	case stored.hasFormula && (!stored.calculated || s.recalculate && stored.value == "0"):
		c.text, c.uncalculated = "="+stored.formula, true
	case stored.value == "":
	case stored.kind == "s":
		index, badIndex := strconv.Atoi(strings.TrimSpace(stored.value))
		c.text, c.struck, err = s.strings.at(index)
		c.text, err = look.text.show(c.text), cmp.Or(badIndex, err)
	case stored.kind == "inlineStr":
		c.text = look.text.show(c.text)
	case stored.kind == "str":
		c.text = look.text.show(unescape(c.text))
	case stored.kind == "b":
		c.text = strings.ToUpper(strconv.FormatBool(isTrue(stored.value)))
	case stored.kind == "" || stored.kind == "n":
		if value, err := strconv.ParseFloat(strings.TrimSpace(stored.value), 64); err == nil {
			c.text = look.number(value)
		}
	}
	c.struck = c.struck || look.struck
	return c, err
}

func (s *modernSheet) readMerge(e element) error {
	first, last, isRange := strings.Cut(e.attribute("ref"), ":")
	if !isRange {
		return nil
	}
	column, top, firstErr := excelize.CellNameToCoordinates(first)
	_, bottom, lastErr := excelize.CellNameToCoordinates(last)
	if err := errors.Join(firstErr, lastErr); err != nil {
		return err
	}
	return s.grid.fillDown(top, bottom, column-1, &s.spent)
}
