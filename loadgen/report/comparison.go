package report

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/selection"
)

// A Comparison is the same plans run under several strategies.
type Comparison struct {
	Verdict          check.Verdict   `json:"verdict"`
	Findings         []check.Finding `json:"findings"`
	Requests         int64           `json:"requests"`
	ThresholdsMissed int             `json:"thresholds_missed"`
	Reports          []*Report       `json:"strategies"`
	// LeftOut are the strategies that need a Redis which the environment lacks.
	LeftOut []selection.Strategy `json:"left_out,omitempty"`
}

// Compare sums up one report for each strategy.
func Compare(reports []*Report, leftOut []selection.Strategy) *Comparison {
	c := &Comparison{Verdict: check.Clean, Findings: []check.Finding{}, Reports: reports, LeftOut: leftOut}
	for _, r := range reports {
		c.Verdict, c.Findings = c.Verdict.Worse(r.Verdict), append(c.Findings, r.Findings...)
		c.Requests += r.Requests
		c.ThresholdsMissed += r.ThresholdsMissed
	}
	return c
}

// An Entry is one storm under one strategy.
type Entry struct {
	Strategy string
	Storm    Storm
}

// Name tells the entry from the others.
func (e Entry) Name() string { return e.Storm.Name + " " + e.Strategy }

// Entries puts the runs of each storm next to each other.
func (c *Comparison) Entries() []Entry {
	var entries []Entry
	var order []string
	for _, r := range c.Reports {
		for _, storm := range r.Storms {
			entries, order = append(entries, Entry{r.Setting.Strategy, storm}), append(order, storm.Name)
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return slices.Index(order, a.Storm.Name) - slices.Index(order, b.Storm.Name)
	})
	return entries
}
