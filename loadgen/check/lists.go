package check

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// promisedAge is how old the API's manual lets a list be, and a hundredth for clocks that run apart.
var promisedAge = map[plan.Op]time.Duration{plan.ReadTeachers: 1010 * time.Millisecond, plan.ReadTopics: 10100 * time.Millisecond}

// A listChecker finds the moments at which a list may have been true.
type listChecker struct {
	*checker
	// holding remembers when a limit may have had so many seats held.
	holding map[heldUnder][]history.Span
}

type heldUnder struct {
	limit limit
	held  int
}

// checkLists holds each list against the seats of one moment, no longer before its request than is promised.
// The seats are known only if every decision is explained, and otherwise the storm is not clean anyway.
func (c *checker) checkLists() {
	if c.unexplained || c.storm.After == nil {
		return
	}
	byListing := make([][]*history.Request, len(c.storm.Listings))
	for _, r := range c.listReads {
		byListing[r.Version-1] = append(byListing[r.Version-1], r)
	}
	lists := listChecker{c, map[heldUnder][]history.Span{}}
	for _, reads := range byListing {
		if len(reads) == 0 {
			continue
		}
		lists.checkCapacities(reads[0])
		// An early read may rightly show the round before this storm's.
		lists.checkAge(slices.DeleteFunc(reads, func(r *history.Request) bool { return allowedFor(r).From < 0 }))
	}
}

// allowedFor is the time from which a read's list may date.
func allowedFor(r *history.Request) history.Span {
	return history.Span{From: r.Sent - promisedAge[r.Op], To: r.Answered}
}

// A listed entry is one teacher or topic as a list showed it.
type listed struct {
	limit            limit
	capacity, remain int
}

func (c *listChecker) entries(r *history.Request) (entries []listed) {
	listing, size := c.storm.ListingOf(r), len(c.cohort.Teachers)
	if r.Op == plan.ReadTopics {
		size = len(c.cohort.Topics)
	}
	for i := range min(size, len(listing.Capacity), len(listing.Remain)) {
		l := limit{kind: history.TeacherLimit, owner: plan.Teacher(i)}
		if r.Op == plan.ReadTopics {
			l = limit{kind: history.TopicLimit, owner: c.cohort.TopicAt(i)}
		}
		entries = append(entries, listed{l, int(listing.Capacity[i]), int(listing.Remain[i])})
	}
	return entries
}

// checkCapacities allows the capacity that a teacher began or ended with, since the office may change it once.
func (c *listChecker) checkCapacities(r *history.Request) {
	for _, entry := range c.entries(r) {
		endedWith := func(t history.Teacher) bool {
			return t.Capacity == entry.capacity && r.Op == plan.ReadTeachers && t.ID == c.cohort.TeacherID(entry.limit.owner)
		}
		if capacity := c.capacityOf(entry.limit); entry.capacity != capacity && !slices.ContainsFunc(c.storm.After.Teachers, endedWith) {
			c.reportLimit(FalseRead, entry.limit, c.say("a list gave it %d seats, not %d", entry.capacity, capacity), r)
		}
	}
}

// checkAge checks reads that were all shown the same list.
func (c *listChecker) checkAge(reads []*history.Request) {
	if len(reads) == 0 {
		return
	}
	entries, all := c.entries(reads[0]), allowedFor(reads[0])
	for _, r := range reads {
		all = history.Span{From: min(all.From, allowedFor(r).From), To: max(all.To, r.Answered)}
	}
	moments, _ := c.trueDuring(entries, all)
	i := slices.IndexFunc(reads, func(r *history.Request) bool { return !touches(moments, allowedFor(r)) })
	if i < 0 {
		return
	}
	r := reads[i]
	_, wrong := c.trueDuring(entries, allowedFor(r))
	message := c.say("a list that showed %d of its seats free was true at no moment from %s before the request until its answer",
		wrong.remain, promisedAge[r.Op].Truncate(time.Second))
	c.reportLimit(StaleList, wrong.limit, message, append(c.seatsUnder(wrong.limit).lastTaken(allowedFor(r).From), r)...)
}

// trueDuring returns the moments of span at which all entries may have been true or, if there are none, the entry that left none.
func (c *listChecker) trueDuring(entries []listed, span history.Span) ([]history.Span, listed) {
	moments := []history.Span{span}
	for _, entry := range entries {
		if moments = within(c.mayHold(heldUnder{entry.limit, entry.capacity - entry.remain}), moments); len(moments) == 0 {
			return nil, entry
		}
	}
	return moments, listed{}
}

// mayHold is when that many seats were possibly held, and no more were certainly held.
func (c *listChecker) mayHold(key heldUnder) []history.Span {
	spans, known := c.holding[key]
	if !known && key.held >= 0 {
		under := c.seatsUnder(key.limit)
		spans = within(overlapOf(under.possible, key.held), gapsIn(overlapOf(under.certain, key.held+1)))
		c.holding[key] = spans
	}
	return spans
}

// gapsIn returns all the time that the ordered, disjoint spans leave.
func gapsIn(ordered []history.Span) []history.Span {
	gaps := []history.Span{{To: forever}}
	for _, span := range ordered {
		gaps[len(gaps)-1].To = span.From
		gaps = append(gaps, history.Span{From: span.To, To: forever})
	}
	return gaps
}
