package paper

import (
	"cmp"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/roster"
)

// Slips is access codes to cut apart. Each group begins a sheet of its own.
type Slips struct {
	Address string // where to sign in; it may be empty
	Groups  [][]roster.Slip
}

// OfSlips lays out codes by class, and then the teachers' by department.
func OfSlips(slips roster.Slips, address string) Document {
	d := newDocument(slips.Cohort, selection.Textf("Access codes"))
	d.Slips = &Slips{Address: address}
	byGroup := func(a, b roster.Slip) int { return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Group, b.Group)) }
	sorted := slices.SortedFunc(slices.Values(slips.Codes), func(a, b roster.Slip) int { return cmp.Or(byGroup(a, b), cmp.Compare(a.ID, b.ID)) })
	for first, i := 0, 1; i <= len(sorted); i++ {
		if i == len(sorted) || byGroup(sorted[first], sorted[i]) != 0 {
			d.Slips.Groups, first = append(d.Slips.Groups, sorted[first:i]), i
		}
	}
	if slips.Stale > 0 {
		d.Remark = selection.Textf("Codes left out because they no longer work: %d.", slips.Stale)
	}
	return d
}
