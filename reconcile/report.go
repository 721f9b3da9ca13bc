package reconcile

import (
	"github.com/duoselect/duoselect/selection"
)

// Report is the result of an audit.
type Report struct {
	Teachers, Students, Seats int
	Findings                  []Finding
	// Unchecked gives the reason for each check that could not be made.
	Unchecked map[Kind]selection.Text
	// Warnings change neither the verdict nor the exit status.
	Warnings []Warning
}

// Warning is something worth knowing that is no violation.
type Warning struct {
	Kind    string
	Message selection.Text
}

// Clean reports whether nothing was found.
func (r Report) Clean() bool { return len(r.Findings) == 0 }

// Verdict is "clean" or "violated".
func (r Report) Verdict() string {
	if r.Clean() {
		return "clean"
	}
	return "violated"
}

// Of returns the findings of one kind.
func (r Report) Of(kind Kind) []Finding {
	var found []Finding
	for _, f := range r.Findings {
		if f.Kind == kind {
			found = append(found, f)
		}
	}
	return found
}
