package check

import (
	"math"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

const forever = time.Duration(math.MaxInt64)

// A decision is all the requests that carried one token.
type decision struct {
	// Request is the copy that got the earliest final answer or, failing that, any copy.
	*history.Request
	// span runs from the first send to the first final answer. The decision was made within it.
	span history.Span
	// mayHaveArrived is set once a copy may have reached the database.
	mayHaveArrived bool
	// copiesRaced is set when a second copy was sent before the final answer came.
	copiesRaced bool
	// notGivenBack is the choice that an undo owed its student if there was room.
	notGivenBack []plan.Choice
}

func (d *decision) succeeded() bool { return d.Code == history.OK }

func (d *decision) refused() bool { return d.Code.Final() && !d.succeeded() }

func (d *decision) unknown() bool { return d.mayHaveArrived && !d.Code.Final() }

// gatherDecisions groups requests by token and checks that each token had one effect and one answer.
func (c *checker) gatherDecisions() {
	position := map[history.Token]int32{}
	for r := range c.decidingRequests {
		if _, known := position[r.Token]; !known {
			position[r.Token] = int32(len(position))
		}
	}
	c.decisions = make([]decision, len(position))
	for r := range c.decidingRequests {
		c.decisions[position[r.Token]].add(r)
	}
	for r := range c.decidingRequests {
		if d := &c.decisions[position[r.Token]]; r != d.Request {
			d.copiesRaced = d.copiesRaced || r.Sent <= d.Answered && d.Sent <= r.Answered
			c.checkCopy(d.Request, r)
		}
	}
	c.decisions = append(c.decisions, c.assignments()...)
	c.byStudent = make([][]*decision, len(c.cohort.Students))
	for i := range c.decisions {
		d := &c.decisions[i]
		c.byStudent[d.Student] = append(c.byStudent[d.Student], d)
	}
}

func (c *checker) decidingRequests(yield func(*history.Request) bool) {
	for i := range c.storm.Requests {
		if r := &c.storm.Requests[i]; r.Op.Decides() && !yield(r) {
			return
		}
	}
}

func (d *decision) add(r *history.Request) {
	if d.Request == nil {
		d.Request, d.span = r, history.Span{From: r.Sent, To: forever}
	}
	d.span.From = min(d.span.From, r.Sent)
	d.mayHaveArrived = d.mayHaveArrived || r.Code.Final() || r.Code.Retryable()
	if r.Code.Final() && r.Answered < d.span.To {
		d.Request, d.span.To = r, r.Answered
	}
}

// checkCopy holds another copy of a token against the first final answer.
func (c *checker) checkCopy(first, other *history.Request) {
	if !other.Code.Final() {
		return
	}
	differs := c.aboutStudent(ReplayDiffers, first.Student)
	switch bothOK := first.Code == history.OK && other.Code == history.OK; {
	case bothOK && first.Version != other.Version && !first.Replayed && !other.Replayed:
		c.report(c.aboutStudent(Duplicate, first.Student), c.say("token %d took effect twice", first.Token), first, other)
	case first.Answer != other.Answer:
		c.report(differs, c.say("token %d got two different final answers", first.Token), first, other)
	case other.Sent > first.Answered && !other.Replayed && !first.Replayed:
		c.report(differs, c.say("token %d was decided again instead of replayed", first.Token), first, other)
	}
}

// checkDeadline holds students' answers against the close, allowing for what is unknown about the servers' clocks.
func (c *checker) checkDeadline() {
	closes := c.storm.Closes
	for i := range c.decisions {
		d := &c.decisions[i]
		mayBeClosed, closed := c.closedByOffice(d.span)
		switch {
		case d.Op.ByTeacher(), d.Op == plan.Assign, c.judgedByWrongClock(d):
		case d.succeeded() && closed:
			c.report(c.aboutStudent(DeadlineIgnored, d.Student), c.say("a %s succeeded while the office had the round closed", d.Op), d.Request)
		case d.succeeded() && d.span.From > closes.To:
			message := c.say("a %s sent %s after the deadline succeeded", d.Op, d.span.From-closes.To)
			c.report(c.aboutStudent(DeadlineIgnored, d.Student), message, d.Request)
		case d.Code == history.RoundClosed && d.span.To < closes.From && !mayBeClosed:
			message := c.say("round_closed was answered %s before the deadline", closes.From-d.span.To)
			c.report(c.aboutStudent(FalseRefusal, d.Student), message, d.Request)
		}
	}
}

// takes returns the teacher whose seat the decision asks for, or Nobody.
func (c *checker) takes(d *decision) plan.Teacher {
	if c.storm.Plan.TakesSeat(d.Op) {
		return d.Teacher
	}
	return plan.Nobody
}

// leaves returns the teacher whose seat the decision gives up, or Nobody.
func (c *checker) leaves(d *decision) plan.Teacher {
	switch {
	case d.Op == plan.Switch:
		return d.From
	case d.Op == plan.Withdraw, d.Op == plan.Reject && !c.storm.Plan.Ranked:
		return d.Teacher
	}
	return plan.Nobody
}

func requestsOf(decisions []*decision) []*history.Request {
	decisions = decisions[max(0, len(decisions)-proofLength):]
	requests := make([]*history.Request, len(decisions))
	for i, d := range decisions {
		requests[i] = d.Request
	}
	return requests
}
