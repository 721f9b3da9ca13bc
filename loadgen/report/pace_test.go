package report_test

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
)

func TestFallingFarShortOfTheRateIsAMissedThreshold(t *testing.T) {
	const duration = 4 * time.Second
	steady, ramp := plan.Pace{From: 1000, To: 1000}, plan.Pace{From: 0, To: 2000, Ramp: duration}
	for name, c := range map[string]struct {
		pace plan.Pace
		// The generator sends one request in every gap at most, and none after stop.
		gap, stop time.Duration
		want      string
	}{
		"on time":             {steady, 0, duration, ""},
		"a little behind":     {steady, 1200 * time.Microsecond, duration, ""},
		"a tenth":             {steady, 10 * time.Millisecond, duration, "100 requests a second went out, of the 1000 asked"},
		"a hang":              {steady, 0, time.Second, "250 requests a second went out, of the 1000 asked"},
		"a ramp, on time":     {ramp, 0, duration, ""},
		"a ramp, far behind":  {ramp, 10 * time.Millisecond, duration, "of the 1000 asked"},
		"a slow rate on time": {plan.Pace{From: 1, To: 1}, 0, duration, ""},
	} {
		storm := &history.Storm{Plan: plan.Plan{Scenario: plan.Mixed, Duration: duration}, Shape: plan.Shape{Pace: c.pace}}
		for n, free := int64(0), time.Duration(0); ; n++ {
			due := c.pace.At(n)
			sent := max(due+time.Microsecond, free)
			if free = sent + c.gap; sent >= c.stop {
				break
			}
			storm.Requests = append(storm.Requests, history.Request{Scheduled: due, Sent: sent, Answered: sent})
		}
		r := report.New(&history.Run{Cohort: &plan.Cohort{}, Storms: []*history.Storm{storm}}, clean, nil, selection.English)
		if missed := strings.Join(r.Storms[0].Missed, ";"); r.Passed() != (c.want == "") || !strings.Contains(missed, c.want) {
			t.Errorf("%s: passed %t, missed %q", name, r.Passed(), missed)
		}
	}
}
