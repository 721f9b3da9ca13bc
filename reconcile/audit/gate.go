package audit

import (
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// findingsPerRefusal keeps a refusal to one screen.
const findingsPerRefusal = 10

// RequireClean audits the cohort as tx sees it, and returns a *ViolatedError
// unless it is clean. It is the office's check before a round is published.
func RequireClean(tx *store.Tx) (warnings []selection.Text, err error) {
	snapshot, err := readAll(tx)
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

func (e *ViolatedError) Error() string { return e.in(selection.English) }

// Unwrap gives the refusal that a page shows.
func (e *ViolatedError) Unwrap() error { return &selection.Refusal{Text: selection.Worded(e.in)} }

// Summary says what was refused, without the findings.
func (e *ViolatedError) Summary() selection.Text {
	return selection.Textf("Nothing was published: the audit is violated (findings: %d). Put them right, then publish again.", len(e.Report.Findings))
}

func (e *ViolatedError) in(lang selection.Lang) string {
	lines := []string{e.Summary().In(lang)}
	shown := e.Report.Findings[:min(len(e.Report.Findings), findingsPerRefusal)]
	var fixes []string
	for _, f := range shown {
		lines = append(lines, "• "+f.Message().In(lang))
		fix := selection.Textf("The administrator's fix: %s", f.Fix)
		if f.Otherwise != "" {
			fix = selection.Textf("%s; or, with nobody losing a seat: %s", fix, f.Otherwise)
		}
		if f.Fix != "" && !slices.Contains(fixes, fix.In(lang)) {
			fixes = append(fixes, fix.In(lang))
		}
	}
	if hidden := len(e.Report.Findings) - len(shown); hidden > 0 {
		lines = append(lines, selection.Textf("… and %d more; see `duoselect reconcile`", hidden).In(lang))
	}
	return strings.Join(append(lines, fixes...), "\n")
}
