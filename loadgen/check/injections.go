package check

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
)

// heldUp is how long a request must wait for an injection to end, for the injection to be what it waited for.
const heldUp = 500 * time.Millisecond

// faultMissed reports whether a fault that must be felt left no trace in the requests.
func (c *checker) faultMissed() bool {
	fault := c.storm.Fault
	if fault == nil || !fault.MustBite {
		return false
	}
	return !slices.ContainsFunc(fault.Injections, func(injection history.Injection) bool {
		return slices.ContainsFunc(c.storm.Requests, func(r history.Request) bool { return c.bites(&injection, &r) })
	})
}

func (c *checker) bites(injection *history.Injection, r *history.Request) bool {
	locksOthers := len(injection.Teachers)+len(injection.Students) > 0 &&
		!slices.Contains(injection.Teachers, c.cohort.TeacherID(r.Teacher)) && !slices.Contains(injection.Students, c.cohort.StudentID(r.Student))
	switch {
	case injection.Server != nil && *injection.Server != r.Server, locksOthers, !injection.Overlaps(history.Span{From: r.Sent, To: r.Answered}):
		return false
	case injection.Skew != 0:
		return r.Op.Decides() && r.Code.Final() && r.Sent >= injection.From && r.Answered <= injection.To
	}
	return r.Code.Failure() || r.Sent+heldUp <= injection.To && r.Answered >= injection.To
}

// judgedByWrongClock reports whether a copy of the decision met a server whose clock
// was skewed. Each server judges the deadline by its own, so it may fall either way.
func (c *checker) judgedByWrongClock(d *decision) bool {
	fault := c.storm.Fault
	if fault == nil || len(fault.Injections) == 0 || fault.Injections[0].Skew == 0 || fault.Injections[0].Server == nil {
		return false
	}
	if c.skewed == nil {
		c.skewed = map[history.Token]bool{}
		for r := range c.decidingRequests {
			if r.Server == *fault.Injections[0].Server && fault.Overlaps(history.Span{From: r.Sent, To: r.Answered}) {
				c.skewed[r.Token] = true
			}
		}
	}
	return c.skewed[d.Token]
}
