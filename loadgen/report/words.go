package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/selection"
)

// Say words a phrase in the report's language.
func (r *Report) Say(phrase selection.Phrase, args ...any) string {
	return selection.Textf(phrase, args...).In(r.Lang)
}

// Word names a verdict.
func (r *Report) Word(v check.Verdict) string {
	return verdictNames[v].In(r.Lang)
}

var verdictNames = map[check.Verdict]selection.Phrase{
	check.Clean:        "clean ## a storm's verdict",
	check.Undetermined: "undetermined ## a storm's verdict",
	check.Violated:     "violated ## a storm's verdict",
}

// Subject says what was stormed.
func (r *Report) Subject() string {
	s := r.Setting
	where := strings.TrimSuffix(s.Env+", "+s.Strategy, ", ")
	return r.Say("%d students, %d teachers; %s, %d server(s); seed %d",
		r.Students, r.Teachers, where, s.Servers, s.Seed)
}

// Headings are those of Row.
func (r *Report) Headings() []selection.Text {
	return []selection.Text{
		selection.Textf("Storm"), selection.Textf("Verdict"), selection.Textf("Races"), selection.Textf("Requests"),
		selection.Textf("All final"), selection.Textf("Req/s"), selection.Textf("Seats/s"),
		selection.Textf("p50 ms"), selection.Textf("p99 ms"), selection.Textf("Max ms"),
	}
}

// Row is a storm's line in a table.
func (r *Report) Row(s Storm) []string {
	return []string{
		s.Name, r.Word(s.Verdict), strconv.Itoa(s.Races), strconv.Itoa(s.Requests), fmt.Sprintf("%.2fs", s.Seconds),
		fmt.Sprintf("%.0f", s.Rate), fmt.Sprintf("%.0f", s.SeatsPerSecond),
		fmt.Sprintf("%.1f", s.Latency.P50), fmt.Sprintf("%.1f", s.Latency.P99), fmt.Sprintf("%.1f", s.Latency.Max),
	}
}

// Tally lists the storm's outcomes, the most frequent first.
func (s Storm) Tally() string { return tally(s.Outcomes) }

// Remarks are what a reader must know about a storm besides its figures and findings.
func (r *Report) Remarks(s Storm) []string {
	remarks := slices.Concat(s.Inconclusive, s.Missed)
	if s.Failover != nil {
		remarks = append(remarks, s.Failover.describe().In(r.Lang))
	}
	if s.Behind != "" {
		remarks = append(remarks, s.Behind)
	}
	if len(s.Counts) > 0 {
		remarks = append(remarks, r.Say("found %s", tally(s.Counts)))
	}
	if before := s.recorded.Before; before != nil && len(before.Findings) > 0 {
		remarks = append(remarks, r.Say("the data was already damaged when this storm began, so some findings may be inherited"))
	}
	return remarks
}

// Omissions say what the run did not do.
func (r *Report) Omissions() []string {
	var omissions []string
	for _, out := range r.LeftOut {
		omissions = append(omissions, r.Say("%s was left out: %s", out.Name(), out.Reason))
	}
	if r.Unfinished != "" {
		omissions = append(omissions, r.Say("The run stopped early: %s", r.Unfinished))
	}
	return omissions
}

// Examples are one finding of each kind, the first that has requests to prove it if any has.
func (r *Report) Examples() []check.Finding {
	var examples []check.Finding
	for _, f := range r.Findings {
		i := slices.IndexFunc(examples, func(example check.Finding) bool { return example.Kind == f.Kind })
		if i < 0 {
			examples = append(examples, f)
		} else if len(examples[i].Proof) == 0 && len(f.Proof) > 0 {
			examples[i] = f
		}
	}
	return examples
}

// Headline says what a finding is and whom it concerns.
func (r *Report) Headline(f check.Finding) string {
	who := ""
	for _, id := range f.Teachers {
		who += r.Say(", teacher %s", id)
	}
	for _, id := range f.Students {
		who += r.Say(", student %s", id)
	}
	return r.Say("%s in %s%s: %s", f.Kind, f.Storm, who, f.Message)
}

// tally lists counts by name, the largest first.
func tally[Name ~string](counts map[Name]int) string {
	var parts []string
	for _, name := range largestFirst(counts) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[name], name))
	}
	return strings.Join(parts, ", ")
}

func largestFirst[Name ~string](counts map[Name]int) []Name {
	return slices.SortedFunc(maps.Keys(counts), func(a, b Name) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}
