package audit

import (
	"github.com/duoselect/duoselect/selection"
)

// Report is the result of an audit.
type Report struct {
	Teachers, Students, Seats int
	Findings                  []Finding
	// Unchecked gives the reason for each check that could not be made.
	Unchecked map[Kind]selection.Text
	// Incomplete, if set, says why finding nothing would not prove the data clean.
	Incomplete selection.Text
	// Warnings change neither the verdict nor the exit status.
	Warnings []Warning
}

// Warning is something worth knowing that is no violation.
type Warning struct {
	Kind    string
	Message selection.Text
}

// Clean reports whether a complete audit found nothing.
func (r Report) Clean() bool { return len(r.Findings) == 0 && !r.Undetermined() }

// Undetermined reports whether nothing was found, but too little was checked.
func (r Report) Undetermined() bool { return len(r.Findings) == 0 && !r.Incomplete.IsZero() }

// Verdict is "clean", "violated" or "undetermined".
func (r Report) Verdict() string {
	switch {
	case r.Clean():
		return "clean"
	case r.Undetermined():
		return "undetermined"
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
