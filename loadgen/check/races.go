package check

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A race is what a scenario sets out to provoke. A storm in which it never
// happened has shown nothing, however clean its data.
type race struct {
	phrase selection.Phrase
	count  func(*checker) int
}

var races = map[plan.Scenario]race{
	plan.Rush:        {"selections in flight with another for the same teacher", (*checker).contendedSelections},
	plan.LastSeat:    {"selections refused while the one that won was in flight", (*checker).lostLastSeats},
	plan.Duplicates:  {"tokens in flight on several connections at once", (*checker).racedCopies},
	plan.Tabs:        {"decisions in flight with another of the same student", (*checker).crossedTabs},
	plan.Churn:       {"requests for a seat in flight with a release by that full teacher", (*checker).crossedReleases},
	plan.ConfirmRace: {"teachers' decisions in flight with their student's", (*checker).crossedAnswers},
	plan.Deadline:    {"decisions in flight at the close", (*checker).acrossDeadline},
	plan.Ranked:      {"teachers' decisions in flight with another about the same student", (*checker).rivalAnswers},
	plan.Topics:      {"requests refused while another took a seat under the limit that was full", (*checker).lostUnderLimits},
	plan.Apply:       {"teachers' decisions in flight with their student's", (*checker).crossedAnswers},
	plan.Mixed:       {"races of any kind", (*checker).anyRaces},
	plan.Office:      {"steps of the office's in flight with a student's decision", (*checker).crossedOffice},
}

func (c *checker) countRaces() {
	race := races[c.storm.Plan.Scenario]
	c.result.Race, c.result.Races = c.say(race.phrase), race.count(c)
}

func (c *checker) anyRaces() int {
	return c.contendedSelections() + c.racedCopies() + c.crossedTabs() + c.crossedAnswers()
}

func (c *checker) contendedSelections() int {
	n := 0
	for _, asking := range c.byTeacher(c.takes, (*decision).answered) {
		n += overlapping(asking, overlapOf(asking, 2))
	}
	return n
}

func (c *checker) lostLastSeats() int {
	n := 0
	won := c.byTeacher(c.takes, (*decision).succeeded)
	for t, lost := range c.byTeacher(c.takes, (*decision).foundFull) {
		n += overlapping(lost, overlapOf(won[t], 1))
	}
	return n
}

func (c *checker) lostUnderLimits() int {
	won := map[limit][]history.Span{}
	for _, l := range c.allLimits() {
		for _, d := range c.seatsUnder(l).taken {
			won[l] = append(won[l], d.span)
		}
		won[l] = overlapOf(won[l], 1)
	}
	return c.count(func(d *decision) bool {
		l, binds := c.limitOn(d.Limit, d.Student, d.Teacher)
		return d.foundFull() && binds && touches(won[l], d.span)
	})
}

func (c *checker) crossedReleases() int {
	n := 0
	released, full := c.byTeacher(c.leaves, (*decision).succeeded), c.byTeacher(c.takes, (*decision).foundFull)
	for t, asking := range c.byTeacher(c.takes, (*decision).answered) {
		if len(full[t]) > 0 {
			n += overlapping(asking, overlapOf(released[t], 1))
		}
	}
	return n
}

func (c *checker) racedCopies() int {
	return c.count(func(d *decision) bool { return d.copiesRaced })
}

func (c *checker) crossedTabs() int {
	return c.sumOverStudents(func(own, _ []history.Span) int { return overlapping(own, overlapOf(own, 2)) })
}

func (c *checker) crossedAnswers() int {
	return c.sumOverStudents(func(own, teachers []history.Span) int { return overlapping(teachers, overlapOf(own, 1)) })
}

func (c *checker) rivalAnswers() int {
	return c.sumOverStudents(func(_, teachers []history.Span) int { return overlapping(teachers, overlapOf(teachers, 2)) })
}

func (c *checker) acrossDeadline() int {
	if !slices.ContainsFunc(c.decisions, func(d decision) bool { return d.Code == history.RoundClosed }) {
		return 0
	}
	return c.count(func(d *decision) bool { return d.answered() && d.span.Overlaps(c.storm.Closes) })
}

func (d *decision) answered() bool { return d.Code.Final() }

func (d *decision) foundFull() bool { return d.Code == history.Full }

// byTeacher files the spans of the matching decisions under the teacher that `of` names.
func (c *checker) byTeacher(of func(*decision) plan.Teacher, matches func(*decision) bool) [][]history.Span {
	spans := make([][]history.Span, len(c.cohort.Teachers))
	for i := range c.decisions {
		if d := &c.decisions[i]; of(d) != plan.Nobody && matches(d) {
			t := c.cohort.TeacherOf(of(d))
			spans[t] = append(spans[t], d.span)
		}
	}
	return spans
}

// sumOverStudents counts over the spans of each student's own decisions and of
// their teachers'. A student with no success had nothing to race for.
func (c *checker) sumOverStudents(count func(own, teachers []history.Span) int) int {
	n := 0
	var own, teachers []history.Span
	for _, decisions := range c.byStudent {
		if !slices.ContainsFunc(decisions, (*decision).succeeded) {
			continue
		}
		own, teachers = own[:0], teachers[:0]
		for _, d := range decisions {
			switch {
			case !d.answered():
			case d.Op.ByTeacher():
				teachers = append(teachers, d.span)
			default:
				own = append(own, d.span)
			}
		}
		n += count(own, teachers)
	}
	return n
}

// overlapping counts the spans that touch one of the ordered, disjoint ones.
func overlapping(spans, ordered []history.Span) int {
	n := 0
	for _, span := range spans {
		if touches(ordered, span) {
			n++
		}
	}
	return n
}
