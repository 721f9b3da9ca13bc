package sheet

import (
	"iter"
	"slices"
)

// Cells are those of one row that are not empty, by rising column. A row with
// one cell far to the right therefore costs no more than any other.
type Cells []cell

type cell struct {
	text   string
	column int32 // counted from 0
	struck bool
	// uncalculated marks a formula whose result was not saved. The text is then the formula.
	uncalculated bool
}

func (cs Cells) search(column int) (index int, found bool) {
	if column >= 0 && column < len(cs) && int(cs[column].column) == column {
		return column, true
	}
	return slices.BinarySearchFunc(cs, column, func(c cell, column int) int { return int(c.column) - column })
}

func (cs Cells) cell(column int) cell {
	if i, found := cs.search(column); found {
		return cs[i]
	}
	return cell{}
}

// At returns the text in a column counted from 0, or "".
func (cs Cells) At(column int) string { return cs.cell(column).text }

// All visits each column that has text.
func (cs Cells) All() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, c := range cs {
			if !yield(int(c.column), c.text) {
				return
			}
		}
	}
}

// Texts lists the cells without their columns.
func (cs Cells) Texts() []string {
	texts := make([]string, len(cs))
	for i, c := range cs {
		texts[i] = c.text
	}
	return texts
}

// width is the number of columns up to the last that has text.
func (cs Cells) width() int {
	if len(cs) == 0 {
		return 0
	}
	return int(cs[len(cs)-1].column) + 1
}

// with adds a cell, or replaces the one in its column.
func (cs Cells) with(c cell) Cells {
	if int(c.column) >= cs.width() {
		return append(cs, c)
	}
	i, found := cs.search(int(c.column))
	if found {
		cs[i] = c
		return cs
	}
	return slices.Insert(cs, i, c)
}
