package check

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// seats is what is known about when the seats under one limit were held.
type seats struct {
	// certain spans run from a seat's acknowledgement to the first request that
	// gave it up; possible ones from the request for it to the acknowledged release.
	certain, possible []history.Span
	// certainlyFull and possiblyFull are the times at which those reach the capacity.
	certainlyFull, possiblyFull []history.Span
	// taken are the successes that took a seat.
	taken []*decision
	// holders are the certain spans that a success of this storm began.
	holders []holder
	// narrower has a teacher's quotas and topics.
	narrower map[limit]*seats
}

// A holder is a success, and the time for which its seat was certainly held.
type holder struct {
	cause *decision
	span  history.Span
}

func (s *seats) holdCertainly(cause *decision, span history.Span) {
	if s.certain = append(s.certain, span); cause != nil {
		s.holders = append(s.holders, holder{cause, span})
	}
}

// holdSeats notes the seats held along a student's chain.
func (c *checker) holdSeats(s plan.Student, chain []link) {
	for _, kind := range limitKinds {
		for i := 0; i < len(chain); i++ {
			first := chain[i]
			l, binds := c.limitOn(kind, s, first.held)
			if !first.state.HoldsSeat() || !binds {
				continue
			}
			for i+1 < len(chain) && chain[i+1].state.HoldsSeat() && c.binds(l, s, chain[i+1].held) {
				i++
			}
			c.seatsUnder(l).hold(first, chain[i:])
		}
	}
}

// hold notes a seat that was held from first until the end of rest[0].
func (s *seats) hold(first link, rest []link) {
	certain := history.Span{To: forever}
	if first.cause != nil {
		certain.From = first.cause.span.To
		s.taken = append(s.taken, first.cause)
	}
	if len(rest) > 1 {
		certain.To = rest[1].current.From
	}
	if certain.From < certain.To {
		s.holdCertainly(first.cause, certain)
	}
	s.possible = append(s.possible, history.Span{From: first.current.From, To: rest[0].current.To})
}

// mayHoldSeats lets a student whose timeline is unexplained have held any seat
// that they asked for and were not refused, so that no `full` is blamed on them.
func (c *checker) mayHoldSeats(s plan.Student, start snapshot, decisions []*decision) {
	mayHold := func(choice plan.Choice, from time.Duration) {
		for l := range c.limitsOn(s, choice) {
			under := c.seatsUnder(l)
			under.possible = append(under.possible, history.Span{From: from, To: forever})
		}
	}
	if start.state.HoldsSeat() {
		mayHold(start.held, 0)
	}
	for _, d := range decisions {
		if c.asksForRoom(d) && !d.refused() {
			for _, choice := range c.wishes(d) {
				mayHold(choice, d.span.From)
			}
		}
	}
}

// checkSeats checks that no limit was ever passed, and that `full` was true.
func (c *checker) checkSeats() {
	for _, l := range c.allLimits() {
		under := c.seatsUnder(l)
		for _, e := range c.eras(l) {
			era := []history.Span{e.Span}
			if over := within(overlapOf(under.certain, e.most+1), era); len(over) > 0 {
				message := c.say("more than its %d seats were acknowledged and held at once", e.most)
				c.reportLimit(Oversubscription, l, message, under.holdersAt(over[0].From)...)
			}
			under.certainlyFull = append(under.certainlyFull, within(overlapOf(under.certain, e.most), era)...)
			under.possiblyFull = append(under.possiblyFull, within(overlapOf(under.possible, e.least), era)...)
		}
	}
	for i := range c.decisions {
		c.checkFull(&c.decisions[i])
		c.checkRoom(&c.decisions[i])
	}
}

// overlapOf returns, in order, the times during which at least n of the spans overlap.
func overlapOf(spans []history.Span, n int) []history.Span {
	if n <= 0 {
		return []history.Span{{To: forever}}
	}
	starts, ends := sortedEnds(spans)
	var found []history.Span
	for open, s, e := 0, 0, 0; e < len(ends); {
		if s < len(starts) && starts[s] <= ends[e] {
			if open++; open == n {
				found = append(found, history.Span{From: starts[s]})
			}
			s++
			continue
		}
		if open == n {
			found[len(found)-1].To = ends[e]
		}
		open--
		e++
	}
	return found
}

func sortedEnds(spans []history.Span) (starts, ends []time.Duration) {
	starts, ends = make([]time.Duration, len(spans)), make([]time.Duration, len(spans))
	for i, span := range spans {
		starts[i], ends[i] = span.From, span.To
	}
	slices.Sort(starts)
	slices.Sort(ends)
	return starts, ends
}

// touches reports whether span overlaps one of the ordered, disjoint spans.
func touches(ordered []history.Span, span history.Span) bool {
	i := sort.Search(len(ordered), func(i int) bool { return ordered[i].To >= span.From })
	return i < len(ordered) && ordered[i].From <= span.To
}

// holdersAt returns the successes whose seats were certainly held at a moment, in the order of their answers.
func (s *seats) holdersAt(moment time.Duration) (requests []*history.Request) {
	for _, h := range s.holders {
		if h.span.From <= moment && moment <= h.span.To {
			requests = append(requests, h.cause.Request)
		}
	}
	slices.SortFunc(requests, func(a, b *history.Request) int { return cmp.Compare(a.Answered, b.Answered) })
	return requests
}

// lastTaken returns the last few successes that took a seat up to a moment.
func (s *seats) lastTaken(until time.Duration) []*history.Request {
	taken := slices.DeleteFunc(slices.Clone(s.taken), func(d *decision) bool { return d.span.To > until })
	slices.SortFunc(taken, func(a, b *decision) int { return cmp.Compare(a.span.To, b.span.To) })
	return requestsOf(taken)
}
