// Package report computes a run's figures from its history, holds them against
// thresholds, and draws them as one self-contained HTML page.
package report

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection"
)

// A Report is the verdict on a run, and its figures.
type Report struct {
	Verdict  check.Verdict   `json:"verdict"`
	Findings []check.Finding `json:"findings"`
	history.Ending
	ThresholdsMissed int             `json:"thresholds_missed"`
	Storms           []Storm         `json:"storms"`
	Setting          history.Setting `json:"setting"`
	Students         int             `json:"students"`
	Teachers         int             `json:"teachers"`
	// Repeat runs the storms that were not clean again.
	Repeat string `json:"repeat,omitempty"`
	// Evidence is the directory that the run was kept in.
	Evidence string `json:"evidence,omitempty"`

	Lang selection.Lang `json:"-"`
}

// New reports on a run whose storms had these results.
func New(run *history.Run, results []check.Result, thresholds []Threshold, lang selection.Lang) *Report {
	r := &Report{
		Verdict: check.Clean, Findings: []check.Finding{}, Storms: []Storm{}, Ending: run.Ending, Setting: run.Setting,
		Students: len(run.Cohort.Students), Teachers: len(run.Cohort.Teachers), Lang: lang,
	}
	if len(run.Storms) == 0 || run.Ending.Unfinished != "" {
		r.Verdict = check.Undetermined
	}
	var unclean []string
	for i, recorded := range run.Storms {
		storm := summarise(recorded, results[i], lang)
		storm.Missed = append(missed(&storm, thresholds, lang), missedRate(recorded, lang)...)
		r.Storms, r.Findings = append(r.Storms, storm), append(r.Findings, storm.Findings...)
		r.Verdict, r.ThresholdsMissed = r.Verdict.Worse(storm.Verdict), r.ThresholdsMissed+len(storm.Missed)
		if storm.Verdict != check.Clean {
			unclean = append(unclean, string(storm.Scenario))
		}
	}
	if len(unclean) > 0 {
		r.Repeat = r.Setting.Repeat(slices.Compact(unclean))
	}
	return r
}

// Passed reports whether the run was clean and met its thresholds.
func (r *Report) Passed() bool { return r.Verdict == check.Clean && r.ThresholdsMissed == 0 }
