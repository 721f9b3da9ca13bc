package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
)

const (
	// rowsPerKind keeps thousands of findings on one screen or two.
	rowsPerKind = 15
	namesPerRow = 3
)

// Audit prints an audit's findings, what to type next, and its verdict.
func (p *Printer) Audit(report audit.Report) {
	p.Linef("Audited teachers: %d. Students: %d. Seats held: %d.",
		report.Teachers, report.Students, report.Seats)
	p.checks(report)
	p.findings(report)
	for _, warning := range report.Warnings {
		p.Linef("Warning: %s", warning.Message)
	}
	switch {
	case report.Clean():
		p.Linef("Verdict: clean")
	case report.Undetermined():
		p.Linef("Verdict: undetermined")
	default:
		p.Linef("Verdict: violated (findings: %d)", len(report.Findings))
	}
}

// checks says which checks were made, where some could not be.
func (p *Printer) checks(report audit.Report) {
	if len(report.Unchecked) == 0 {
		return
	}
	var rows [][]string
	for _, kind := range audit.Kinds {
		result := selection.Textf("checked, %d found", len(report.Of(kind)))
		if reason, skipped := report.Unchecked[kind]; skipped && len(report.Of(kind)) > 0 {
			result = selection.Textf("checked in part, %d found: %s", len(report.Of(kind)), reason)
		} else if skipped {
			result = selection.Textf("not checked: %s", reason)
		}
		rows = append(rows, []string{kind.Text().In(p.Lang), result.In(p.Lang)})
	}
	p.Table([]selection.Text{selection.Textf("Check"), selection.Textf("Result")}, rows)
}

func (p *Printer) findings(report audit.Report) {
	for _, kind := range audit.Kinds {
		findings := report.Of(kind)
		if len(findings) == 0 {
			continue
		}
		p.Blank()
		p.Linef("%s: %d", kind.Text(), len(findings))
		shown := findings[:min(len(findings), rowsPerKind)]
		p.findingsOfKind(shown)
		p.more(len(findings) - len(shown))
		p.fixes(shown)
	}
	if len(report.Findings) > 0 {
		p.Blank()
	}
}

func (p *Printer) more(hidden int) {
	if hidden > 0 {
		p.Linef("… and %d more; --json lists them all", hidden)
	}
}

func (p *Printer) findingsOfKind(findings []audit.Finding) {
	header := []selection.Text{selection.Textf("Who"), selection.Textf("What"), selection.Textf("Expected"), selection.Textf("Found")}
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{f.Subject, f.What.In(p.Lang), f.Expected.In(p.Lang), f.Found.In(p.Lang)})
	}
	if findings[0].Kind == audit.Oversubscription {
		header = append(header, selection.Textf("Students"))
		for i, f := range findings {
			rows[i] = append(rows[i], someNames(f.Students))
		}
	}
	p.Table(header, rows)
}

func someNames(students []audit.Student) string {
	names := mapCells(students[:min(len(students), namesPerRow)], audit.Student.String)
	if len(students) > namesPerRow {
		names = append(names, fmt.Sprintf("+%d", len(students)-namesPerRow))
	}
	return strings.Join(names, ", ")
}

// fixes stand below the table, since many findings share one.
func (p *Printer) fixes(findings []audit.Finding) {
	for _, fix := range []selection.NextStep{audit.RepairFix, audit.EvictFix} {
		var subjects []string
		for _, f := range findings {
			if f.Fix == fix {
				subjects = append(subjects, f.Subject)
			}
		}
		if len(subjects) == len(findings) {
			p.Linef("Fix: %s", fix.Command)
		} else if len(subjects) > 0 {
			p.Linef("Fix %s: %s", strings.Join(subjects, ", "), fix.Command)
		}
	}
	for _, f := range findings {
		switch {
		case audit.Accepts(f.Fix):
			p.Linef("No repair can tell what is right for %s. Read their history, then keep the present state: %s", f.Subject, f.Fix.Command)
		case audit.Accepts(f.Otherwise):
			p.Linef("  or, to keep %s as they are and put that on record: %s", f.Subject, f.Otherwise.Command)
		case !f.Otherwise.IsZero():
			p.Linef("  or, for %s, with nobody losing a seat: %s", f.Subject, f.Otherwise.Command)
		}
	}
}

var stepNames = map[repair.StepKind]selection.Text{
	repair.RestoreColumn: selection.Textf("put back what is on record"),
	repair.RestoreRecord: selection.Textf("restore from the journal"),
	repair.DeleteRecord:  selection.Textf("delete the record"),
	repair.EvictStudent:  selection.Textf("evict"),
	repair.RecountSeats:  selection.Textf("recount"),
	repair.KeepFirstUse:  selection.Textf("keep the token's first answer"),
	repair.RestoreKey:    selection.Textf("restore the unique key"),
}

// Steps prints the steps of a repair. Those that take a seat are never left out.
func (p *Printer) Steps(steps []repair.Step) {
	var rows [][]string
	shown := map[repair.StepKind]int{}
	for _, step := range steps {
		name := stepNames[step.Kind]
		if !step.Takes {
			if shown[step.Kind]++; shown[step.Kind] > rowsPerKind {
				continue
			}
		} else if step.Kind != repair.EvictStudent {
			name = selection.Textf("%s (takes a seat)", name)
		}
		rows = append(rows, []string{name.In(p.Lang), step.Student.String(), step.Where(), step.From, cmp.Or(step.To, step.Key)})
	}
	p.Table([]selection.Text{
		selection.Textf("Step"), selection.Textf("Student"), selection.Textf("Teacher"), selection.Textf("From"), selection.Textf("To"),
	}, rows)
	p.more(len(steps) - len(rows))
}
