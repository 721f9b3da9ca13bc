package report_test

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
)

// hundred is a run of 100 selections scheduled together, the nth answered after n ms, the last two busy.
func hundred() *history.Run {
	s := &history.Storm{Plan: plan.Plan{Scenario: plan.Rush}}
	for n := 1; n <= 100; n++ {
		r := history.Request{Op: plan.Select, Token: history.Token(n), Answered: time.Duration(n) * time.Millisecond}
		if n > 98 {
			r.Code = history.Busy
		}
		s.Requests = append(s.Requests, r)
	}
	return &history.Run{Cohort: &plan.Cohort{}, Storms: []*history.Storm{s}}
}

var clean = []check.Result{{Verdict: check.Clean}}

func TestFigures(t *testing.T) {
	s := report.New(hundred(), clean, nil, selection.English).Storms[0]
	want := report.Latency{Mean: 50.5, P50: 50, P90: 90, P95: 95, P99: 99, P999: 100, Max: 100}
	if s.Latency != want || s.Rate != 1000 || s.SeatsPerSecond != 980 || s.Errors != 2 || s.Outcomes["ok"] != 98 {
		t.Errorf("%+v", s)
	}
}

func TestThresholds(t *testing.T) {
	for text, holds := range map[string]bool{
		"p99<200ms": true, "p99<99ms": false, "P99 <= 99 ms": true, "p99.9<0.1s": false, "decision-p50<51ms": true,
		"rate>999": true, "rate>1000/s": false, "seats>=980": true,
		"errors<3": true, "errors<1%": false, "errors<2.5%": true, "busy<1": false, "full<1": true,
		"no_reply<1": true, "rate_limited>1%": false,
	} {
		threshold, err := report.ParseThreshold(text)
		if err != nil {
			t.Fatal(err)
		}
		if r := report.New(hundred(), clean, []report.Threshold{threshold}, selection.English); r.Passed() != holds {
			t.Errorf("%s: passed %t, missed %v", text, r.Passed(), r.Storms[0].Missed)
		}
	}
	for _, text := range []string{"", "p99", "p99<200", "p98<1s", "speed>1", "errors<0.01", "rate>1%", "p99=1s"} {
		if _, err := report.ParseThreshold(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestAPacedStormThatFellBehindSaysSo(t *testing.T) {
	run := hundred()
	run.Storms[0].Shape.Pace = plan.Pace{From: 1000, To: 1000}
	if behind := report.New(run, clean, nil, selection.English).Storms[0].Behind; behind != "" {
		t.Errorf("on time, but: %s", behind)
	}
	for i := 90; i < 100; i++ {
		run.Storms[0].Requests[i].Sent = 80 * time.Millisecond
	}
	if behind := report.New(run, clean, nil, selection.English).Storms[0].Behind; !strings.Contains(behind, "10% of requests went out late, by up to 80ms") {
		t.Errorf("late, but: %q", behind)
	}
}

func TestTheWorstVerdictStands(t *testing.T) {
	run := hundred()
	run.Storms = append(run.Storms, run.Storms[0], run.Storms[0])
	results := []check.Result{{Verdict: check.Violated}, {Verdict: check.Undetermined}, {Verdict: check.Clean}}
	if got := report.New(run, results, nil, selection.English).Verdict; got != check.Violated {
		t.Errorf("got %s", got)
	}
	run.Storms = nil
	if got := report.New(run, nil, nil, selection.English).Verdict; got != check.Undetermined {
		t.Errorf("a run with no storm is %s", got)
	}
}

func TestThePageKeepsTextAsTextAndMarksTheFault(t *testing.T) {
	run := hundred()
	run.Storms[0].Fault = &history.Fault{Name: "kill-server", Span: history.Span{From: 10 * time.Millisecond, To: 20 * time.Millisecond}}
	finding := check.Finding{Kind: check.Drift, Teachers: []string{"<script>x</script>"}}
	var page strings.Builder
	results := []check.Result{{Verdict: check.Violated, Findings: []check.Finding{finding}}}
	if err := report.New(run, results, nil, selection.Chinese).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{"<script": 0, "&lt;script&gt;": 1, "<svg": 3, `<rect class="fault"`: 3, "NaN": 0, "压测报告": 1} {
		if got := strings.Count(page.String(), text); got != want {
			t.Errorf("%q appears %d times, want %d", text, got, want)
		}
	}
}
