package render

import (
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
)

// Storms prints a run: one table, what else is known of each storm, and the verdict.
func (p *Printer) Storms(r *report.Report) {
	p.verbatim("", r.Subject())
	var rows [][]string
	for _, storm := range r.Storms {
		rows = append(rows, r.Row(storm))
	}
	p.stormTable(r, rows)
	for _, storm := range r.Storms {
		p.Linef("%s: %s; %d of %d students seated", storm.Name, storm.Tally(), storm.Seated, r.Students)
		p.verbatim("  ", r.Remarks(storm)...)
	}
	p.stormFindings(r)
	p.stormVerdict(r, r.Verdict, r.ThresholdsMissed)
}

// Comparison prints the same storms under several strategies, side by side.
func (p *Printer) Comparison(c *report.Comparison) {
	first := c.Reports[0]
	p.Linef("%d students, %d teachers; %s, %d server(s); seed %d",
		first.Students, first.Teachers, first.Setting.Env, first.Setting.Servers, first.Setting.Seed)
	var rows [][]string
	for _, entry := range c.Entries() {
		row := first.Row(entry.Storm)
		row[0] = entry.Name()
		rows = append(rows, row)
	}
	p.stormTable(first, rows)
	for _, entry := range c.Entries() {
		p.Linef("%s: %s", entry.Name(), entry.Storm.Tally())
		p.verbatim("  ", first.Remarks(entry.Storm)...)
	}
	for _, r := range c.Reports {
		p.stormFindings(r)
	}
	for _, strategy := range c.LeftOut {
		p.Linef("%s was left out: it needs Redis, so --env local or containers", strategy)
	}
	p.stormVerdict(first, c.Verdict, c.ThresholdsMissed)
}

func (p *Printer) stormTable(r *report.Report, rows [][]string) {
	if len(rows) > 0 {
		p.Table(r.Headings(), rows)
	}
}

func (p *Printer) stormFindings(r *report.Report) {
	for _, finding := range r.Examples() {
		p.Blank()
		p.verbatim("", r.Headline(finding))
		p.verbatim("  ", report.Proof(finding)...)
	}
	if len(r.Findings) > 0 {
		p.Blank()
	}
	p.verbatim("", r.Omissions()...)
	if r.Repeat != "" {
		p.Linef("Repeat with: %s", r.Repeat)
	}
	if r.Evidence != "" {
		p.Linef("Evidence: %s", r.Evidence)
	}
}

func (p *Printer) stormVerdict(r *report.Report, verdict check.Verdict, missed int) {
	if missed > 0 {
		p.Linef("Verdict: %s, %d threshold(s) missed", r.Word(verdict), missed)
		return
	}
	p.Linef("Verdict: %s", r.Word(verdict))
}

func (p *Printer) verbatim(indent string, lines ...string) {
	for _, line := range lines {
		p.Line(selection.Verbatim(indent + line))
	}
}

// StormSuite makes a JUnit case of each storm, and of whatever kept the run from being whole.
func StormSuite(r *report.Report) JUnitSuite {
	suite := JUnitSuite{Name: strings.TrimSpace("loadgen " + r.Setting.Strategy)}
	for _, storm := range r.Storms {
		c := stormCase(r, storm)
		suite.Cases, suite.Took = append(suite.Cases, c), suite.Took+c.Took
	}
	for _, out := range r.LeftOut {
		suite.Cases = append(suite.Cases, JUnitCase{Name: out.Name(), Status: JUnitSkipped, Message: out.Reason})
	}
	if r.Unfinished != "" || len(r.Storms) == 0 {
		suite.Cases = append(suite.Cases, JUnitCase{Name: "run", Status: JUnitErrored, Message: strings.Join(r.Omissions(), "; ")})
	}
	return suite
}

func stormCase(r *report.Report, storm report.Storm) JUnitCase {
	remarks := r.Remarks(storm)
	detail := slices.Concat([]string{storm.Tally()}, remarks)
	for _, finding := range storm.Findings {
		detail = append(append(detail, r.Headline(finding)), report.Proof(finding)...)
	}
	c := JUnitCase{
		Name: storm.Name, Message: strings.Join(remarks, "; "), Detail: strings.Join(detail, "\n"),
		Took: time.Duration(storm.Seconds * float64(time.Second)),
	}
	switch {
	case storm.Verdict == check.Undetermined:
		c.Status = JUnitErrored
	case storm.Verdict == check.Violated || len(storm.Missed) > 0:
		c.Status = JUnitFailed
	}
	return c
}
