// Package render prints results as tables, JSON and JUnit.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/duoselect/duoselect/selection"
)

// JSON writes one indented document.
func JSON[Document any](w io.Writer, document Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// Plain makes users' text safe for a terminal: it cannot move the cursor,
// reorder the line or start a new one.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// PlainLines is Plain for text whose line breaks are ours.
func PlainLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	return strings.Join(lines, "\n")
}

// Printer writes lines and tables in one language, and keeps its first error.
type Printer struct {
	Lang selection.Lang
	w    io.Writer
	err  error
}

// NewPrinter returns a printer on w.
func NewPrinter(w io.Writer, lang selection.Lang) *Printer { return &Printer{Lang: lang, w: w} }

// Err is the first error in writing.
func (p *Printer) Err() error { return p.err }

// Line prints one line.
func (p *Printer) Line(text selection.Text) {
	if p.err == nil {
		_, p.err = fmt.Fprintln(p.w, Plain(text.In(p.Lang)))
	}
}

// Linef prints one line, formatted as by selection.Textf.
func (p *Printer) Linef(phrase selection.Phrase, args ...any) {
	p.Line(selection.Textf(phrase, args...))
}

// Blank prints an empty line.
func (p *Printer) Blank() { p.Line(selection.Text{}) }

// Table prints rows in columns that line up, Chinese included. header may be nil.
func (p *Printer) Table(header []selection.Text, rows [][]string) {
	if p.err != nil {
		return
	}
	table := tablewriter.NewTable(p.w, tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithEastAsian(tw.Off))
	if header != nil {
		table.Header(mapCells(header, func(title selection.Text) string { return title.In(p.Lang) }))
	}
	if p.err = table.Bulk(mapCells(rows, func(row []string) []string { return mapCells(row, Plain) })); p.err == nil {
		p.err = table.Render()
	}
}

func mapCells[From, To any](cells []From, convert func(From) To) []To {
	converted := make([]To, len(cells))
	for i, cell := range cells {
		converted[i] = convert(cell)
	}
	return converted
}
