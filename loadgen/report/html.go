package report

import (
	_ "embed"
	"html/template"
	"io"
	"sync"
)

//go:embed report.html
var pageSource string

// page is parsed on first use, so that other commands do not pay for it when they start.
var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{"timeline": timelineOf, "breakdowns": breakdowns, "charts": charts}).Parse(pageSource))
})

// WriteHTML writes the report as one page that loads nothing and runs no script.
func (r *Report) WriteHTML(w io.Writer) error { return page().Execute(w, r) }
