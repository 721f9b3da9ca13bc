package sheet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/duoselect/duoselect/selection"
)

// Place is where in a file something is. Row and Column count from 1, and
// zero means the whole sheet or row.
type Place struct {
	File   string `json:"file,omitempty"`
	Sheet  string `json:"sheet,omitempty"`
	Row    int    `json:"row,omitempty"`
	Column int    `json:"column,omitempty"`
	Header string `json:"header,omitempty"`
}

// ColumnName returns the spreadsheet's letters for a column counted from 1.
func ColumnName(column int) string {
	name := ""
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

// In spells the place out for a reader of the language.
func (p Place) In(lang selection.Lang) string {
	var parts []string
	if p.File != "" {
		parts = append(parts, p.File)
	}
	if p.Sheet != "" {
		parts = append(parts, selection.Textf("sheet ").In(lang)+Quote(p.Sheet))
	}
	if p.Row > 0 {
		parts = append(parts, selection.Textf("row %d", p.Row).In(lang))
	}
	if p.Column > 0 {
		column := selection.Textf("column %s", ColumnName(p.Column)).In(lang)
		if p.Header != "" {
			column += " " + Quote(p.Header)
		}
		parts = append(parts, column)
	}
	return strings.Join(parts, selection.Textf(",  ## between the parts of a place").In(lang))
}

// Problem words a cause at this place, as selection.Textf does.
func (p Place) Problem(phrase selection.Phrase, args ...any) Problem {
	return Problem{Place: p, Cause: selection.Textf(phrase, args...)}
}

// Beside names the place in a problem at other, leaving out what they share.
func (p Place) Beside(other Place) selection.Text {
	if p.File == other.File {
		p.File = ""
		if p.Sheet == other.Sheet {
			p.Sheet = ""
		}
		if p.Column == other.Column {
			p.Column = 0
		}
	}
	return selection.Worded(p.In)
}

// Problem is one thing wrong with a file, or worth a note.
type Problem struct {
	Place
	Cause selection.Text `json:"cause"`
}

// In gives the place and the cause on one line.
func (p Problem) In(lang selection.Lang) string { return p.text().In(lang) }

// OnPage is like In, but names next steps as the pages do.
func (p Problem) OnPage(lang selection.Lang) string { return p.text().OnPage(lang) }

// Buttons lists the next steps that a page can offer.
func (p Problem) Buttons() []selection.NextStep { return p.Cause.Buttons() }

func (p Problem) text() selection.Text {
	if p.Place == (Place{}) {
		return p.Cause
	}
	return selection.Join([]selection.Text{selection.Worded(p.Place.In), p.Cause}, selection.Textf(": "))
}

// Problems is everything wrong with some files, as one error.
type Problems []Problem //nolint:errname // first of all a list, which readers append to

// MostProblems is how many problems, or notes, are listed for one import.
const MostProblems = 10_000

// Add lists problems up to MostProblems, and then says once that there are more.
func (ps *Problems) Add(problems ...Problem) {
	for _, p := range problems {
		switch {
		case len(*ps) < MostProblems:
			*ps = append(*ps, p)
		case len(*ps) == MostProblems:
			*ps = append(*ps, Place{}.Problem("there are more than the %d that are listed", MostProblems))
		}
	}
}

// Err returns nil if there are none, and else the problems in reading order.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Sheet, b.Sheet),
			cmp.Compare(a.Row, b.Row), cmp.Compare(a.Column, b.Column))
	})
	return ps
}

// In gives a line for each problem.
func (ps Problems) In(lang selection.Lang) string { return ps.text().In(lang) }

func (ps Problems) text() selection.Text {
	lines := make([]selection.Text, len(ps))
	for i, p := range ps {
		lines[i] = p.text()
	}
	return selection.Lines(lines)
}

func (ps Problems) Error() string { return ps.In(selection.English) }

// Unwrap lets selection.Explain word the problems in either language.
func (ps Problems) Unwrap() error {
	return &selection.Refusal{Text: ps.text()}
}

// Quote makes a cell safe and short enough to stand in a message.
func Quote(cell string) string {
	const most = 60
	if runes := []rune(cell); len(runes) > most {
		cell = strings.TrimRightFunc(string(runes[:most]), unicode.IsSpace) + "…"
	}
	return strconv.QuoteToGraphic(cell)
}

// QuoteAll quotes the first few cells that are not empty.
func QuoteAll(cells []string) string {
	const most = 12
	var quoted []string
	for _, cell := range cells {
		if len(quoted) == most {
			quoted = append(quoted, "…")
			break
		}
		if cell != "" {
			quoted = append(quoted, Quote(cell))
		}
	}
	return strings.Join(quoted, ", ")
}
