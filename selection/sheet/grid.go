package sheet

import (
	"errors"
	"slices"
	"strings"
	"unicode"
)

var errTooMany = errors.New("too many rows or cells")

// grid is the rows of one sheet that are not empty, whatever the file's format.
type grid struct {
	name      string
	hidden    bool
	delimited bool
	lines     []line
}

type line struct {
	number int
	cells  []string
}

// budget counts what all the sheets of one file hold against the limits.
type budget struct{ rows, cells int }

func (b *budget) spend(rows, cells int) error {
	b.rows += rows
	b.cells += cells
	if b.rows > MaxRows || b.cells > MaxCells {
		return errTooMany
	}
	return nil
}

// add trims a row's cells and keeps it unless it is empty.
func (g *grid) add(number int, cells []string, spent *budget) error {
	for i, cell := range cells {
		cells[i] = strings.TrimFunc(cell, isBlank)
	}
	if firstText(cells) == "" {
		return spent.spend(0, len(cells))
	}
	g.lines = append(g.lines, line{number, cells})
	return spent.spend(1, len(cells))
}

// isBlank includes the zero-width marks that come along with pasted text.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}

func firstText(cells []string) string {
	for _, cell := range cells {
		if cell != "" {
			return cell
		}
	}
	return ""
}

// fillDown gives each row of a merged cell the value that the reader sees
// beside it. Rows count from 1 and the column from 0.
func (g *grid) fillDown(top, bottom, column int, spent *budget) error {
	start, ok := slices.BinarySearchFunc(g.lines, top, func(l line, number int) int { return l.number - number })
	if !ok || column >= len(g.lines[start].cells) {
		return nil
	}
	for i := start + 1; i < len(g.lines) && g.lines[i].number <= bottom; i++ {
		l := &g.lines[i]
		if err := spent.spend(0, max(1, column+1-len(l.cells))); err != nil {
			return err
		}
		l.cells = setCell(l.cells, column, g.lines[start].cells[column])
	}
	return nil
}

func setCell(cells []string, column int, value string) []string {
	if missing := column + 1 - len(cells); missing > 0 {
		cells = append(cells, make([]string, missing)...)
	}
	cells[column] = value
	return cells
}
