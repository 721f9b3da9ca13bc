package sheet

import (
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// headerDepth is how many rows of titles and instructions may stand above a header.
const headerDepth = 30

// fit is how surely a header names a field; the surest column wins.
type fit int

const (
	fallback fit = iota + 1
	vague
	hinted
	exact
	mapped
)

type meaning struct {
	field *Field
	fit   fit
}

func (m meaning) name() string {
	if m.field == nil {
		return ""
	}
	return m.field.Name
}

// matcher recognises the headers of one schema.
type matcher struct {
	schema  Schema
	mapping map[string]string
	known   map[string]meaning
	foreign map[string]bool
	// sharing recognises the columns that are mapped to a Shared field, if there are any.
	sharing *matcher
}

func newMatcher(schema Schema, mapping map[string]string) matcher {
	m := matcher{schema, mapping, map[string]meaning{}, map[string]bool{}, nil}
	for i := range schema.Fields {
		f := &schema.Fields[i]
		if _, chosen := mapping[f.Name]; chosen {
			continue
		}
		for _, name := range append([]string{f.Name}, f.Headers...) {
			m.known[fold(name)] = meaning{f, exact}
		}
		for _, name := range f.Fallback {
			m.known[fold(name)] = meaning{f, fallback}
		}
		for _, name := range f.Vague {
			m.known[fold(name)] = meaning{f, vague}
		}
	}
	for i := range schema.Fields {
		f := &schema.Fields[i]
		switch name := fold(mapping[f.Name]); {
		case name == "":
		case !f.Shared:
			m.known[name] = meaning{f, mapped}
		case m.sharing == nil:
			m.sharing = &matcher{known: map[string]meaning{}}
			fallthrough
		default:
			m.sharing.known[name] = meaning{f, mapped}
		}
	}
	delete(m.known, "")
	for _, name := range schema.Foreign {
		m.foreign[fold(name)] = true
	}
	return m
}

// header is one row read as the header.
type header struct {
	line
	index    int // of its last line in the grid
	columns  map[string]int
	rivals   map[string]int // a second column that fits a field as surely
	others   map[string][]int
	required int
	foreign  string
}

func (h header) has(field string) bool {
	_, ok := h.columns[field]
	return ok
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
	if below := best.index + 1; below < len(lines) {
		if joined, ok := m.joinTiers(best, lines[below]); ok {
			best = m.read(joined)
			best.index = below
		}
	}
	return best
}

// joinTiers reads a header of two rows, in which one cell spans several below it:
// 名额 over 学硕 and 专硕 gives 名额（学硕） and 名额（专硕）.
func (m matcher) joinTiers(top header, below line) (joined line, ok bool) {
	if key, found := top.columns[m.schema.Fields[0].Name]; !found || below.cells.At(key) != "" && below.cells.At(key) != top.cells.At(key) {
		return joined, false
	}
	for _, column := range top.columns {
		spans := top.cells.At(column+1) == "" && below.cells.At(column+1) != ""
		if text := below.cells.At(column); text != "" && text != top.cells.At(column) && !spans {
			return joined, false // a row of data that lacks its ID
		}
	}
	joined, group := line{number: top.number, width: top.width, cells: slices.Clone(top.cells)}, ""
	for _, c := range below.cells {
		column := int(c.column)
		switch above := top.cells.At(column); {
		case above != "":
			if group = above; above == c.text || top.cells.At(column+1) != "" || below.cells.At(column+1) == "" {
				group = ""
				continue
			}
		case group == "" || below.cells.At(column-1) == "":
			return joined, false
		}
		whole := group + "（" + c.text + "）"
		if alone, _ := m.recognise(c.text); alone.fit == 0 || m.known[fold(whole)].fit > 0 {
			c.text = whole
		}
		joined.cells, ok = joined.cells.with(c), true
	}
	return joined, ok
}

func (m matcher) read(l line) header {
	l.width = max(l.width, l.cells.width())
	h := header{line: l, columns: map[string]int{}, rivals: map[string]int{}, others: map[string][]int{}}
	fits := map[string]fit{}
	for column, cell := range l.cells.All() {
		if m.sharing != nil {
			if means, _ := m.sharing.recognise(cell); means.fit > 0 && !h.has(means.name()) {
				h.columns[means.name()] = column
			}
		}
		means, foreign := m.recognise(cell)
		switch field := means.name(); {
		case foreign:
			h.foreign = cell
		case means.fit == 0:
		case means.fit > fits[field]:
			if h.has(field) {
				h.others[field] = append(h.others[field], h.columns[field])
			}
			fits[field], h.columns[field] = means.fit, column
			delete(h.rivals, field)
		case means.fit == fits[field] && !means.field.Several:
			h.rivals[field] = column
		default:
			h.others[field] = append(h.others[field], column)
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

// repeated reports whether a row is the header again: on another printed page,
// in a second language, or as the lower half of merged cells.
func (m matcher) repeated(h header, l line) (again header, ok bool) {
	key, found := h.columns[m.schema.Fields[0].Name]
	if text := l.cells.At(key); !found || text == "" || isPlainID(text) {
		return h, slices.EqualFunc(l.cells, h.cells, func(a, b cell) bool { return a.text == b.text })
	}
	if means, _ := m.recognise(l.cells.At(key)); means.fit == 0 {
		return h, false
	}
	again = m.read(l)
	return again, again.required == h.required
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
			at.Column, at.Header = rival+1, h.cells.At(rival)
			problems = append(problems, at.Problem(
				"this column and column %s %s could both be %s; rename one, or choose with %s",
				ColumnName(column+1), Quote(h.cells.At(column)), f.Name, selection.NextColumn.With(f.Name+"=HEADER")))
		case !found && m.mapping[f.Name] != "":
			problems = append(problems, at.Problem("%[4]s names %[1]s for %[2]s, but the headers are %[3]s", Quote(m.mapping[f.Name]), f.Name, QuoteAll(h.cells.Texts()), selection.NextColumn))
		case !found && f.Required && !slices.ContainsFunc(f.Instead, h.has):
			names := slices.Concat([]string{f.Name}, f.Headers[:min(len(f.Headers), 3)])
			problems = append(problems, at.Problem(
				"no %s column among %s; head one %s, or choose one with %s",
				f.Name, QuoteAll(h.cells.Texts()), strings.Join(names, " / "), selection.NextColumn.With(f.Name+"=HEADER")))
		}
	}
	return problems
}
