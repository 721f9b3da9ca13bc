package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/duoselect/duoselect/selection"
)

const (
	// headerDepth is how many rows of titles and instructions may stand above a header.
	headerDepth = 30
	// headerWidth is as many columns as a spreadsheet has.
	headerWidth = 16_384
)

// fit is how surely a header names a field; the surest column wins.
type fit int

const (
	vague fit = iota + 1
	hinted
	exact
	mapped
)

type meaning struct {
	field string
	fit   fit
}

// matcher recognises the headers of one schema.
type matcher struct {
	schema  Schema
	mapping map[string]string
	known   map[string]meaning
	foreign map[string]bool
}

func newMatcher(schema Schema, mapping map[string]string) matcher {
	m := matcher{schema, mapping, map[string]meaning{}, map[string]bool{}}
	for _, f := range schema.Fields {
		if _, chosen := mapping[f.Name]; chosen {
			continue
		}
		for _, name := range append([]string{f.Name}, f.Headers...) {
			m.known[fold(name)] = meaning{f.Name, exact}
		}
		for _, name := range f.Vague {
			m.known[fold(name)] = meaning{f.Name, vague}
		}
	}
	for _, f := range schema.Fields {
		if name := mapping[f.Name]; name != "" {
			m.known[fold(name)] = meaning{f.Name, mapped}
		}
	}
	for _, name := range schema.Foreign {
		m.foreign[fold(name)] = true
	}
	return m
}

// fold keeps only a header's letters and digits, in one case and width.
func fold(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(header))
}

var (
	hint           = regexp.MustCompile(`[(（\[【][^)）\]】]*[)）\]】]`)
	questionNumber = regexp.MustCompile(`^\d+\s*[.、．]\s*(您的|你的)?`)
)

// spellings gives a header whole, then without hints, then each half of one
// that is written in two languages.
func spellings(header string) []string {
	bare := questionNumber.ReplaceAllString(hint.ReplaceAllString(header, ""), "")
	halves := strings.FieldsFunc(bare, func(r rune) bool { return r == '/' || r == '\n' })
	names := append([]string{header, bare}, halves...)
	for i, name := range names {
		names[i] = fold(name)
	}
	return names
}

// header is one row read as the header.
type header struct {
	line
	index    int
	columns  map[string]int
	rivals   map[string]int // a second column that fits a field as surely
	required int
	foreign  string
}

func (h header) outranks(other header) bool {
	if h.required != other.required {
		return h.required > other.required
	}
	return len(h.columns) > len(other.columns)
}

// find returns the row near the top that names the most fields.
func (m matcher) find(lines []line) header {
	var best header
	for i, l := range lines[:min(len(lines), headerDepth)] {
		if h := m.read(l); i == 0 || h.outranks(best) {
			best, best.index = h, i
		}
	}
	return best
}

func (m matcher) read(l line) header {
	h := header{line: l, columns: map[string]int{}, rivals: map[string]int{}}
	fits := map[string]fit{}
	for column, cell := range l.cells[:min(len(l.cells), headerWidth)] {
		means, foreign := m.recognise(cell)
		switch {
		case foreign:
			h.foreign = cell
		case means.fit == 0:
		case means.fit > fits[means.field]:
			fits[means.field], h.columns[means.field] = means.fit, column
			delete(h.rivals, means.field)
		case means.fit == fits[means.field]:
			h.rivals[means.field] = column
		}
	}
	// A foreign header beside one that surely names the key is only an extra
	// column, such as the advisor's staff number on a student roster.
	if fits[m.schema.Fields[0].Name] > vague {
		h.foreign = ""
	}
	for _, f := range m.schema.Fields {
		if f.Required && fits[f.Name] > 0 {
			h.required++
		}
	}
	return h
}

// repeats reports whether a row is the header again: on another printed page,
// in a second language, or as the lower half of merged cells.
func (m matcher) repeats(h header, l line) bool {
	key, ok := h.columns[m.schema.Fields[0].Name]
	if !ok || key >= len(l.cells) || strings.ContainsAny(l.cells[key], "0123456789") {
		return slices.Equal(l.cells, h.cells)
	}
	means, _ := m.recognise(l.cells[key])
	return means.fit > 0 && m.read(l).required == h.required
}

func (m matcher) recognise(cell string) (means meaning, foreign bool) {
	if cell == "" {
		return meaning{}, false
	}
	for i, name := range spellings(cell) {
		if means, ok := m.known[name]; ok && name != "" {
			if i > 0 {
				means.fit = min(means.fit, hinted)
			}
			return means, false
		}
		if m.foreign[name] {
			return meaning{}, true
		}
	}
	return meaning{}, false
}

// faults says why a header will not do.
func (m matcher) faults(at Place, h header) (problems Problems) {
	at.Row = h.number
	if h.foreign != "" {
		return Problems{at.Problem("the column %s shows that this is another kind of table; were two files swapped?", Quote(h.foreign))}
	}
	for _, f := range m.schema.Fields {
		column, found := h.columns[f.Name]
		rival, contested := h.rivals[f.Name]
		switch {
		case contested:
			at := at
			at.Column, at.Header = rival+1, h.cells[rival]
			problems = append(problems, at.Problem(
				"this column and column %s %s could both be %s; rename one, or choose with %s",
				ColumnName(column+1), Quote(h.cells[column]), f.Name, selection.NextColumn.With(f.Name+"=HEADER")))
		case !found && m.mapping[f.Name] != "":
			problems = append(problems, at.Problem("%[4]s names %[1]s for %[2]s, but the headers are %[3]s", Quote(m.mapping[f.Name]), f.Name, QuoteAll(h.cells), selection.NextColumn))
		case !found && f.Required:
			names := slices.Concat([]string{f.Name}, f.Headers[:min(len(f.Headers), 3)])
			problems = append(problems, at.Problem(
				"no %s column among %s; head one %s, or choose one with %s",
				f.Name, QuoteAll(h.cells), strings.Join(names, " / "), selection.NextColumn.With(f.Name+"=HEADER")))
		}
	}
	return problems
}
