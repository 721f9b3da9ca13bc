package check

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// seats is what is known about when one teacher's seats were held.
type seats struct {
	// certain spans run from a seat's acknowledgement to the first request that
	// gave it up; possible ones from the request for it to the acknowledged release.
	certain, possible []history.Span
	// taken are the successes that took a seat.
	taken []*decision
}

// holdSeats notes the seats held along a student's chain.
func (c *checker) holdSeats(chain []link) {
	for i := 0; i < len(chain); i++ {
		first := chain[i]
		if !first.state.HoldsSeat() || first.held == plan.Nobody {
			continue
		}
		for i+1 < len(chain) && chain[i+1].held == first.held {
			i++
		}
		teacher, certain := &c.seats[first.held], history.Span{To: forever}
		if first.cause != nil {
			certain.From = first.cause.span.To
			teacher.taken = append(teacher.taken, first.cause)
		}
		if i+1 < len(chain) {
			certain.To = chain[i+1].current.From
		}
		if certain.From < certain.To {
			teacher.certain = append(teacher.certain, certain)
		}
		teacher.possible = append(teacher.possible, history.Span{From: first.current.From, To: chain[i].current.To})
	}
}

// mayHoldSeats lets a student whose timeline is unexplained have held any seat
// that they asked for and were not refused, so that no `full` is blamed on them.
func (c *checker) mayHoldSeats(start snapshot, decisions []*decision) {
	if start.state.HoldsSeat() && start.held != plan.Nobody {
		c.seats[start.held].possible = append(c.seats[start.held].possible, history.Span{To: forever})
	}
	for _, d := range decisions {
		if t := c.takes(d); t != plan.Nobody && !d.refused() {
			c.seats[t].possible = append(c.seats[t].possible, history.Span{From: d.span.From, To: forever})
		}
	}
}

// checkSeats checks that no teacher was ever over capacity, and that `full` was true.
func (c *checker) checkSeats() {
	possiblyFull := make([][]history.Span, len(c.seats))
	for t, info := range c.cohort.Teachers {
		if over := overlapOf(c.seats[t].certain, info.Capacity+1); len(over) > 0 {
			message := c.say("more than its %d seats were acknowledged and held at once", info.Capacity)
			c.report(subject{kind: Oversubscription, teacher: info.ID}, message, c.seats[t].lastTaken(over[0].From)...)
		}
		possiblyFull[t] = overlapOf(c.seats[t].possible, info.Capacity)
	}
	for i := range c.decisions {
		d := &c.decisions[i]
		if t := c.takes(d); d.Code == history.Full && t != plan.Nobody && !touches(possiblyFull[t], d.span) {
			c.reportFalseFull(d, t)
		}
	}
}

func (c *checker) reportFalseFull(d *decision, t plan.Teacher) {
	info := c.cohort.Teachers[t]
	message := c.say("student %s was told full while one of its %d seats was certainly free", c.cohort.StudentID(d.Student), info.Capacity)
	c.report(subject{kind: FalseFull, teacher: info.ID}, message, d.Request)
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
	for _, span := range spans {
		starts, ends = append(starts, span.From), append(ends, span.To)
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

// lastTaken returns the last few successes that took a seat up to a moment.
func (s *seats) lastTaken(until time.Duration) []*history.Request {
	taken := slices.DeleteFunc(slices.Clone(s.taken), func(d *decision) bool { return d.span.To > until })
	slices.SortFunc(taken, func(a, b *decision) int { return cmp.Compare(a.span.To, b.span.To) })
	return requestsOf(taken)
}
