package sheet

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	errTooMany = errors.New("too many rows or cells")
	errTooLong = errors.New("a row or cell is too long")
)

// grid is the rows of one sheet that are not empty, whatever the file's format.
type grid struct {
	name   string
	hidden bool
	// separator is that of a text file, and 0 for a workbook.
	separator rune
	lines     []line
	// spare is memory for the next rows' cells, so that each row costs no allocation.
	spare Cells
}

const mostSpareCells = 4096

type line struct {
	number int
	cells  Cells
	width  int // in a text file, with the empty cells
	hidden bool
}

// budget counts what all the sheets of one file hold against the limits. Text
// counts each time that it is used, since a workbook stores repeated text once.
type budget struct{ rows, cells, text int }

func (b *budget) spend(rows, cells, text int) error {
	b.rows, b.cells, b.text = b.rows+rows, b.cells+cells, b.text+text
	if b.rows > MaxRows || b.cells > MaxCells || b.text > MaxUnpackedBytes {
		return errTooMany
	}
	return nil
}

// colourCode comes along with text that was copied from a terminal's log.
var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

// put trims a cell and adds it to a row, unless it is empty.
func (b *budget) put(row Cells, c cell) (Cells, error) {
	if err := b.spend(0, 0, len(c.text)); err != nil {
		return row, err
	}
	if strings.Contains(c.text, "\x1b[") {
		c.text = colourCode.ReplaceAllString(c.text, "")
	}
	if c.text = strings.TrimFunc(c.text, isBlank); c.text == "" {
		return row, nil
	}
	if c.column >= MaxColumns {
		return row, errTooLong
	}
	return row.with(c), b.spend(0, 1, 0)
}

// add keeps a copy of a row, unless it is empty.
func (g *grid) add(l line, spent *budget) error {
	if len(l.cells) == 0 {
		return nil
	}
	if len(l.cells) > cap(g.spare) {
		g.spare = make(Cells, 0, max(len(l.cells), min(len(g.lines), mostSpareCells)))
	}
	n := len(l.cells)
	l.cells, g.spare = append(g.spare, l.cells...)[:n:n], g.spare[n:n:cap(g.spare)]
	g.lines = append(g.lines, l)
	return spent.spend(1, 0, 0)
}

// isBlank includes the zero-width marks that come along with pasted text.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}

// fillDown gives each row of a merged cell the value that the reader sees
// beside it. Rows count from 1 and the column from 0.
func (g *grid) fillDown(top, bottom, column int, spent *budget) (err error) {
	start, ok := slices.BinarySearchFunc(g.lines, top, func(l line, number int) int { return l.number - number })
	if !ok {
		return nil
	}
	merged := g.lines[start].cells.cell(column)
	for i := start + 1; merged.text != "" && err == nil && i < len(g.lines) && g.lines[i].number <= bottom; i++ {
		g.lines[i].cells, err = spent.put(g.lines[i].cells, merged)
	}
	return err
}

// pieceLimit stops a parser before it has buffered an overlong row or cell.
type pieceLimit struct {
	io.Reader
	read int // since the piece began
}

func (l *pieceLimit) Read(p []byte) (int, error) {
	if l.read > MaxPieceBytes {
		return 0, errTooLong
	}
	n, err := l.Reader.Read(p)
	l.read += n
	return n, err
}
