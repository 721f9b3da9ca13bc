package check

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// assignments are the office's, as decisions in their students' chains. The command
// tells no version, so each has the first that no answer to its student claims.
func (c *checker) assignments() (decisions []decision) {
	for _, step := range c.storm.Office {
		if step.Act != plan.ActAssign {
			continue
		}
		r := &history.Request{
			Op: plan.Assign, Student: step.Student, Teacher: step.Teacher, From: plan.Nobody,
			Scheduled: step.From, Sent: step.From, Answered: step.To, Answer: history.Answer{Code: history.NoReply, Held: plan.Nobody},
		}
		switch step.Outcome {
		case history.Done:
			r.Answer = history.Answer{Code: history.OK, State: history.Confirmed, Held: step.Teacher, Version: c.unclaimedVersion(step.Student)}
		case history.Refused:
			r.Code = history.Full
		default:
		}
		var d decision
		d.add(r)
		decisions = append(decisions, d)
	}
	return decisions
}

func (c *checker) unclaimedVersion(s plan.Student) int64 {
	claimed := map[int64]bool{}
	for i := range c.decisions {
		if d := &c.decisions[i]; d.Student == s && d.succeeded() {
			claimed[d.Version] = true
		}
	}
	version := c.snapshots(c.storm.Before)[s].version + 1
	for claimed[version] {
		version++
	}
	return version
}

// An era is a stretch of time, and the bounds of a limit throughout it.
type era struct {
	history.Span
	least, most int
}

// eras cover the storm. While the office's command runs, either capacity may hold.
func (c *checker) eras(l limit) []era {
	capacity := c.capacityOf(l)
	for _, step := range c.storm.Office {
		if !step.Resizes() || l != (limit{kind: history.TeacherLimit, owner: step.Teacher}) || step.Outcome == history.Refused {
			continue
		}
		before := era{history.Span{To: step.From}, capacity, capacity}
		during := era{possibly(step), min(capacity, step.Capacity), max(capacity, step.Capacity)}
		if step.Outcome != history.Done {
			return []era{before, during}
		}
		return []era{before, during, {history.Span{From: step.To, To: forever}, step.Capacity, step.Capacity}}
	}
	return []era{{history.Span{To: forever}, capacity, capacity}}
}

// possibly is the time within which the step took effect, if it did.
func possibly(step history.OfficeStep) history.Span {
	if step.Outcome == history.Unsettled {
		step.To = forever
	}
	return step.Span
}

// closedByOffice reports whether the office had the round closed at some moment of span, and throughout it.
func (c *checker) closedByOffice(span history.Span) (sometime, throughout bool) {
	for i, closing := range c.storm.Office {
		if closing.Act != plan.ActClose {
			continue
		}
		reopening := history.Span{From: forever, To: forever}
		if j := slices.IndexFunc(c.storm.Office[i:], func(s history.OfficeStep) bool { return s.Act == plan.ActEdit }); j >= 0 {
			reopening = possibly(c.storm.Office[i+j])
		}
		sometime = sometime || span.Overlaps(history.Span{From: closing.From, To: reopening.To})
		throughout = throughout || span.From > possibly(closing).To && span.To < reopening.From
	}
	return sometime, throughout
}

// checkOffice checks that each step did what it said. Assignments are checked with their students.
func (c *checker) checkOffice() {
	for _, step := range c.storm.Office {
		if !step.Resizes() {
			continue
		}
		info := c.cohort.Teachers[step.Teacher]
		if step.Outcome == history.Refused && !touches(overlapOf(c.seats[step.Teacher].possible, step.Capacity+1), step.Span) {
			c.report(subject{kind: FalseRefusal, teacher: info.ID},
				c.say("the office was refused a capacity of %d, though no more seats than that were held", step.Capacity))
		}
		if c.storm.After != nil && step.Outcome != history.Unsettled {
			c.checkAmendment(step, info)
		}
	}
}

func (c *checker) checkAmendment(step history.OfficeStep, info plan.TeacherInfo) {
	after, kind, want := c.storm.After, LostDecision, step.Capacity
	if step.Outcome == history.Refused {
		kind, want = RefusalApplied, info.Capacity
	}
	if !slices.ContainsFunc(after.Teachers, func(t history.Teacher) bool { return t.ID == info.ID && t.Capacity == want }) {
		c.report(subject{kind: kind, teacher: info.ID},
			c.say("should have %d seats after the office's %s, but does not", want, step.Act))
	}
	newcomer := func(r history.Record) bool { return r.StudentID == plan.Newcomer }
	if step.Act == plan.ActImport && step.Outcome == history.Done && !slices.ContainsFunc(after.Records, newcomer) {
		c.report(subject{kind: LostDecision, student: plan.Newcomer}, c.say("was imported, but is not in the final state"))
	}
}

// crossedOffice counts the office's steps during which a student's decision was made.
func (c *checker) crossedOffice() int {
	n := 0
	for _, step := range c.storm.Office {
		if slices.ContainsFunc(c.decisions, func(d decision) bool { return d.Op != plan.Assign && d.answered() && d.span.Overlaps(step.Span) }) {
			n++
		}
	}
	return n
}
