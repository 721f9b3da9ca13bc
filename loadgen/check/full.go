package check

import (
	"slices"
	"sort"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// wishes are the choices whose seat a decision asks for, best first.
func (c *checker) wishes(d *decision) []plan.Choice {
	switch {
	case !d.Op.ByTeacher():
		return append([]plan.Choice{d.Teacher}, c.storm.Lists[d.Token]...)
	case !c.storm.Plan.ByTopic:
		return []plan.Choice{d.Teacher}
	case d.State != history.NoState && c.cohort.TeacherOf(d.Held) == d.Teacher:
		return []plan.Choice{d.Held} // a teacher names no topic, but is told the student's
	}
	return nil
}

// passedOver are the choices that a decision says, or implies, had no seat for its student.
func (c *checker) passedOver(d *decision) []plan.Choice {
	switch {
	case d.foundFull() && c.asksForRoom(d):
		return c.wishes(d)
	case d.succeeded() && d.Op == plan.Select && len(c.storm.Lists[d.Token]) > 0:
		wishes := c.wishes(d)
		return wishes[:max(slices.Index(wishes, d.Held), 0)]
	}
	return d.notGivenBack
}

// asksForRoom reports whether the decision needs a free seat, as an application does without taking it.
func (c *checker) asksForRoom(d *decision) bool {
	return d.Op == plan.Select || d.Op == plan.Switch || c.storm.Plan.TakesSeat(d.Op)
}

// mustHaveRoom reports whether l could refuse the decision. A switch keeps the student's place under the limits that both seats share.
func (c *checker) mustHaveRoom(l limit, d *decision) bool {
	return d.Op != plan.Switch || c.storm.Plan.Apply || !c.binds(l, d.Student, d.From)
}

// checkFull looks for one moment of the decision at which all that it passed over may have
// been full, and the first of them by the limit that it named.
func (c *checker) checkFull(d *decision) {
	moments, named := []history.Span{d.span}, d.Limit
	for _, choice := range c.passedOver(d) {
		var full []history.Span
		for l := range c.limitsOn(d.Student, choice) {
			if (named == history.NoLimit || named == l.kind) && c.mustHaveRoom(l, d) {
				full = append(full, within(c.seatsUnder(l).possiblyFull, moments)...)
			}
		}
		if len(full) == 0 {
			c.reportFalseFull(d, choice, named)
			return
		}
		if moments, named = full, history.NoLimit; len(full) > 1 {
			moments = overlapOf(full, 1)
		}
	}
}

func (c *checker) reportFalseFull(d *decision, choice plan.Choice, named history.Limit) {
	student := c.cohort.StudentID(d.Student)
	l, binds := c.limitOn(named, d.Student, choice)
	if !binds || named == history.NoLimit {
		l, _ = c.limitOn(history.TeacherLimit, d.Student, choice)
	}
	var message string
	switch {
	case d.succeeded():
		message = c.say("student %s did not get %s (%s), though it certainly had a seat for them", student, c.cohort.ChoiceID(choice), d.Op)
	case !binds:
		message = c.say("student %s was told of a full %s, which is no limit on their seat", student, named)
	default:
		message = c.say("student %s was told full while one of its %d seats was certainly free", student, c.capacityOf(l))
	}
	c.reportLimit(FalseFull, l, message, d.Request)
}

// checkRoom holds against the limits that were certainly full an application,
// which needs room under them all, and a `full`, which names the widest that has none.
func (c *checker) checkRoom(d *decision) {
	applied := c.storm.Plan.Apply && d.succeeded() && (d.Op == plan.Select || d.Op == plan.Switch)
	if !applied && (d.Limit <= history.TeacherLimit || !c.asksForRoom(d)) {
		return
	}
	wishes, student := c.wishes(d), c.cohort.StudentID(d.Student)
	if len(wishes) == 0 {
		return
	}
	for l := range c.limitsOn(d.Student, wishes[0]) {
		switch {
		case !c.mustHaveRoom(l, d) || !slices.Contains(within(c.seatsUnder(l).certainlyFull, []history.Span{d.span}), d.span):
		case applied:
			c.reportLimit(IllegalTransition, l, c.say("student %s applied while all its %d seats were certainly held", student, c.capacityOf(l)), d.Request)
		case l.kind < d.Limit:
			c.reportLimit(FalseRefusal, l, c.say("student %s was told of a full %s, though this wider limit was certainly full", student, d.Limit), d.Request)
		}
	}
}

// within returns the parts of the ordered, disjoint spans that lie in one of the windows.
func within(ordered, windows []history.Span) (parts []history.Span) {
	for _, window := range windows {
		i := sort.Search(len(ordered), func(i int) bool { return ordered[i].To >= window.From })
		for ; i < len(ordered) && ordered[i].From <= window.To; i++ {
			parts = append(parts, history.Span{From: max(ordered[i].From, window.From), To: min(ordered[i].To, window.To)})
		}
	}
	return parts
}
