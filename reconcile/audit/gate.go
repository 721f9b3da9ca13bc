package audit

import (
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// findingsPerRefusal keeps a refusal to one screen.
const findingsPerRefusal = 10

// RequireClean audits the cohort as tx sees it, and returns a *ViolatedError
// unless it is clean. It is the office's check before a round is published.
func RequireClean(snap *store.Snapshot) (warnings []selection.Text, err error) {
	snapshot, err := readAll(snap)
	if err != nil {
		return nil, selection.Refusef("nothing was published, because the audit could not be made: %w", err)
	}
	snapshot.Outbox = Backlog{} // says nothing about the results
	report := Audit(snapshot)
	if !report.Clean() {
		return nil, &ViolatedError{report}
	}
	for _, warning := range report.Warnings {
		warnings = append(warnings, warning.Message)
	}
	return warnings, nil
}

// ViolatedError refuses to publish a round whose audit has findings.
type ViolatedError struct{ Report Report }

func (e *ViolatedError) Error() string { return e.text().String() }

// Unwrap gives the refusal that a page shows.
func (e *ViolatedError) Unwrap() error { return &selection.Refusal{Text: e.text()} }

// Summary says what was refused, without the findings.
func (e *ViolatedError) Summary() selection.Text {
	return selection.Textf("Nothing was published: the audit is violated (findings: %d). Put them right, then publish again.", len(e.Report.Findings))
}

func (e *ViolatedError) text() selection.Text {
	lines := []selection.Text{e.Summary()}
	shown := e.Report.Findings[:min(len(e.Report.Findings), findingsPerRefusal)]
	var fixes []selection.Text
	named := map[[2]selection.NextStep]bool{}
	for _, f := range shown {
		lines = append(lines, selection.Textf("• %s", f.Message()))
		fix := selection.Textf("The administrator's fix: %s", f.Fix)
		if !f.Otherwise.IsZero() {
			fix = selection.Textf("%s; or, with nobody losing a seat: %s", fix, f.Otherwise)
		}
		if steps := [2]selection.NextStep{f.Fix, f.Otherwise}; !f.Fix.IsZero() && !named[steps] {
			fixes, named[steps] = append(fixes, fix), true
		}
	}
	if hidden := len(e.Report.Findings) - len(shown); hidden > 0 {
		lines = append(lines, selection.Textf("… and %d more; see %s", hidden, selection.NextAudit))
	}
	return selection.Lines(append(lines, fixes...))
}
