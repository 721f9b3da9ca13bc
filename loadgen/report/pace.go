package report

import (
	"math"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A storm misses its rate if it ends at least leastLag behind, with under leastShare of what was due.
const (
	leastShare = 0.5
	leastLag   = 250 * time.Millisecond
)

// missedRate words a paced storm's shortfall as a missed threshold.
func missedRate(storm *history.Storm, lang selection.Lang) []string {
	pace := storm.Shape.Pace
	// A fault holds back the visits of a storm that has no duration.
	heldBack := storm.Fault != nil && storm.Plan.Duration == 0
	if !pace.Open() || storm.Plan.Timed() || heldBack {
		return nil
	}
	start, lastDue, end := time.Duration(math.MaxInt64), time.Duration(0), time.Duration(0)
	for i := range storm.Requests {
		// Retries and the requests before the race are not paced: they are due when they are sent.
		if r := &storm.Requests[i]; r.Scheduled < r.Sent {
			start, lastDue, end = min(start, r.Scheduled), max(lastDue, r.Scheduled), max(end, r.Sent)
		}
	}
	if end == 0 {
		return nil
	}
	if storm.Unfinished == "" {
		end = max(end, start+storm.Plan.Duration)
	}
	// The last request also fills the time until the next is due.
	sent, due := dueBy(pace, lastDue-start)+1, dueBy(pace, end-start)
	if end-lastDue < leastLag || sent >= leastShare*due {
		return nil
	}
	seconds := (end - start).Seconds()
	return []string{selection.Textf("missed --rate: %.0f requests a second went out, of the %.0f asked for", sent/seconds, due/seconds).In(lang)}
}

// dueBy is how many requests a pace asks for in its first stretch of time.
func dueBy(pace plan.Pace, elapsed time.Duration) float64 {
	ramping := min(elapsed, pace.Ramp).Seconds()
	due := pace.To * (elapsed.Seconds() - ramping)
	if ramping > 0 {
		due += ramping * (pace.From + (pace.To-pace.From)*ramping/pace.Ramp.Seconds()/2)
	}
	return due
}
