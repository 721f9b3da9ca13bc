// Package paper lays out what the office prints, as HTML files that need nothing beside them.
package paper

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"github.com/duoselect/duoselect/selection"
)

var (
	//go:embed paper.html
	layout string
	//go:embed paper.css
	style string
)

// Document is one thing to print.
type Document struct {
	// Title heads each sheet, such as the faculty's name.
	Title     string
	Rehearsal bool
	Heading   selection.Text
	// Remark is shown on the screen, and is not printed. It may be zero.
	Remark selection.Text

	// One of these has the content.
	Forms  []Form
	Lists  []List
	Notice *Notice
	Slips  *Slips
}

func newDocument(cohort selection.Cohort, heading selection.Text) Document {
	return Document{Title: cohort.Title, Rehearsal: cohort.IsRehearsal(), Heading: heading}
}

// ContentPolicy lets a browser apply a document's own style, and nothing else.
func ContentPolicy() string {
	sum := sha256.Sum256([]byte(style))
	return "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'; base-uri 'none'; frame-ancestors 'none'"
}

// Write writes the document in one language.
func (d Document) Write(w io.Writer, lang selection.Lang) error {
	d.Title = cmp.Or(d.Title, selection.Textf("Thesis advisor selection").In(lang))
	page, err := template.New("").Funcs(template.FuncMap{
		"t":     func(phrase selection.Phrase, args ...any) string { return selection.Textf(phrase, args...).In(lang) },
		"say":   func(text selection.Text) string { return text.In(lang) },
		"lang":  func() selection.Lang { return lang },
		"style": func() template.CSS { return template.CSS(style) }, //nolint:gosec // our own embedded file
		"next":  func(i int) int { return i + 1 },
	}).Parse(layout)
	if err != nil {
		return err
	}
	return page.Execute(w, d)
}
