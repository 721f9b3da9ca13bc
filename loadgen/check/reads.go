package check

import (
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// gatherReads reports the reads that are wrong whatever happened, and keeps the others for later.
func (c *checker) gatherReads() {
	c.meReads = map[plan.Student][]*history.Request{}
	for i := range c.storm.Requests {
		switch r := &c.storm.Requests[i]; {
		case !r.Op.Reads() || r.Code != history.OK:
		case r.Flaw != history.NoFlaw:
			c.reportFlaw(r)
		case c.storm.Plan.Ranked:
			// Until the round is published, neither seats nor a student's state are shown as they are.
		case r.Op == plan.ReadMe && r.State != history.NoState:
			c.meReads[r.Student] = append(c.meReads[r.Student], r)
		case r.Op != plan.ReadMe && c.storm.ListingOf(r) != nil:
			c.listReads = append(c.listReads, r)
		}
	}
}

func (c *checker) reportFlaw(r *history.Request) {
	about := c.aboutStudent(FalseRead, r.Student)
	switch r.Flaw {
	case history.SomeoneElse:
		c.report(about, c.say("`me` answered with another person"), r)
	case history.Incomplete:
		c.report(about, c.say("`%s` left out an entry, or had one twice", r.Op), r)
	default:
		c.report(about, c.say("`%s` succeeded with an answer that cannot be read", r.Op), r)
	}
}

// checkMe finds, for each `me`, a moment of its request at which it was true.
func (l *timeline) checkMe() {
	for _, r := range l.meReads[l.student] {
		span, i := history.Span{From: r.Sent, To: r.Answered}, r.Version-l.chain[0].version
		if i >= 0 && i < int64(len(l.chain)) && l.chain[i].shows(r.State, r.Held) && l.chain[i].current.Overlaps(span) {
			continue
		}
		truth := 0
		for l.chain[truth].current.To < r.Sent {
			truth++
		}
		var proof []*history.Request
		if cause := l.chain[truth].cause; cause != nil {
			proof = append(proof, cause.Request)
		}
		told := snapshot{state: r.State, held: r.Held, version: r.Version}
		message := l.say("`me` said %s while they were %s", l.describe(told), l.describe(l.chain[truth].snapshot))
		l.report(l.aboutStudent(FalseRead, l.student), message, append(proof, r)...)
	}
}
