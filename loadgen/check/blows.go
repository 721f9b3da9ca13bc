package check

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
)

// heldUp is how long a request must wait for a blow to end, for the blow to be what it waited for.
const heldUp = 500 * time.Millisecond

// faultMissed reports whether a fault that must be felt left no trace in the requests.
func (c *checker) faultMissed() bool {
	fault := c.storm.Fault
	if fault == nil || !fault.MustBite {
		return false
	}
	return !slices.ContainsFunc(fault.Blows, func(blow history.Blow) bool {
		return slices.ContainsFunc(c.storm.Requests, func(r history.Request) bool { return c.bites(&blow, &r) })
	})
}

func (c *checker) bites(blow *history.Blow, r *history.Request) bool {
	locksOthers := len(blow.Teachers)+len(blow.Students) > 0 &&
		!slices.Contains(blow.Teachers, c.cohort.TeacherID(r.Teacher)) && !slices.Contains(blow.Students, c.cohort.StudentID(r.Student))
	switch {
	case blow.Server != nil && *blow.Server != r.Server, locksOthers, !blow.Overlaps(history.Span{From: r.Sent, To: r.Answered}):
		return false
	case blow.Skew != 0:
		return r.Op.Decides() && r.Code.Final() && r.Sent >= blow.From && r.Answered <= blow.To
	}
	return r.Code.Failure() || r.Sent+heldUp <= blow.To && r.Answered >= blow.To
}

// judgedByWrongClock reports whether a copy of the decision met a server whose clock
// was skewed. Each server judges the deadline by its own, so it may fall either way.
func (c *checker) judgedByWrongClock(d *decision) bool {
	fault := c.storm.Fault
	if fault == nil || len(fault.Blows) == 0 || fault.Blows[0].Skew == 0 || fault.Blows[0].Server == nil {
		return false
	}
	if c.skewed == nil {
		c.skewed = map[history.Token]bool{}
		for r := range c.decidingRequests {
			if r.Server == *fault.Blows[0].Server && fault.Overlaps(history.Span{From: r.Sent, To: r.Answered}) {
				c.skewed[r.Token] = true
			}
		}
	}
	return c.skewed[d.Token]
}
