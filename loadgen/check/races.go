package check

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A race is what a scenario sets out to provoke. A storm in which it never
// happened has shown nothing, however clean its data.
type race struct {
	en, zh string
	count  func(*checker) int
}

var races = map[plan.Scenario]race{
	plan.Rush:        {"selections in flight with another for the same teacher", "同时争夺同一导师的选择", (*checker).crowdedSelections},
	plan.LastSeat:    {"selections refused while the one that won was in flight", "与得到名额者同时在途却被拒的选择", (*checker).lostLastSeats},
	plan.Duplicates:  {"tokens in flight on several connections at once", "同时经多个连接发送的令牌", (*checker).racedCopies},
	plan.Tabs:        {"decisions in flight with another of the same student", "同一学生同时在途的操作", (*checker).crossedTabs},
	plan.Churn:       {"requests for a seat in flight with a release by that full teacher", "与满额导师释放名额同时在途的申请", (*checker).crossedReleases},
	plan.ConfirmRace: {"teachers' decisions in flight with their student's", "与学生操作同时在途的导师决定", (*checker).crossedAnswers},
	plan.Deadline:    {"decisions in flight at the close", "截止时刻在途的操作", (*checker).straddlers},
	plan.Ranked:      {"teachers' decisions in flight with another about the same student", "针对同一学生同时在途的导师决定", (*checker).rivalAnswers},
	plan.Mixed:       {"races of any kind", "各类竞争", (*checker).anyRaces},
}

func (c *checker) countRaces() {
	race := races[c.storm.Plan.Scenario]
	c.result.Race, c.result.Races = c.say(race.en, race.zh), race.count(c)
}

func (c *checker) anyRaces() int {
	return c.crowdedSelections() + c.racedCopies() + c.crossedTabs() + c.crossedAnswers()
}

func (c *checker) crowdedSelections() int {
	n := 0
	for _, asking := range c.byTeacher(c.takes, (*decision).answered) {
		n += overlapping(asking, crowded(asking, 2))
	}
	return n
}

func (c *checker) lostLastSeats() int {
	n := 0
	won := c.byTeacher(c.takes, (*decision).succeeded)
	for t, lost := range c.byTeacher(c.takes, (*decision).foundFull) {
		n += overlapping(lost, crowded(won[t], 1))
	}
	return n
}

func (c *checker) crossedReleases() int {
	n := 0
	released, full := c.byTeacher(c.leaves, (*decision).succeeded), c.byTeacher(c.takes, (*decision).foundFull)
	for t, asking := range c.byTeacher(c.takes, (*decision).answered) {
		if len(full[t]) > 0 {
			n += overlapping(asking, crowded(released[t], 1))
		}
	}
	return n
}

func (c *checker) racedCopies() int {
	return c.count(func(d *decision) bool { return d.copiesRaced })
}

func (c *checker) crossedTabs() int {
	return c.sumOverStudents(func(own, _ []history.Span) int { return overlapping(own, crowded(own, 2)) })
}

func (c *checker) crossedAnswers() int {
	return c.sumOverStudents(func(own, teachers []history.Span) int { return overlapping(teachers, crowded(own, 1)) })
}

func (c *checker) rivalAnswers() int {
	return c.sumOverStudents(func(_, teachers []history.Span) int { return overlapping(teachers, crowded(teachers, 2)) })
}

func (c *checker) straddlers() int {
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
			spans[of(d)] = append(spans[of(d)], d.span)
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
