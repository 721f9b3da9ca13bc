package check

import (
	"slices"
	"sort"
	"strings"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A link is one state in a student's timeline, and the success that led to it.
type link struct {
	snapshot
	cause *decision // nil for the first
	// current is the time during which this may have been the student's snapshot.
	current history.Span
}

// A timeline is one student's part in the storm.
type timeline struct {
	*checker
	student             plan.Student
	successes, refusals []*decision
	chain               []link
}

// checkStudents explains each student's answers and final record by one chain of legal steps.
func (c *checker) checkStudents() {
	before, after := c.snapshots(c.storm.Before), c.snapshots(c.storm.After)
	l := timeline{checker: c}
	for s, decisions := range c.byStudent {
		l.begin(plan.Student(s), before[s], decisions)
		// A token without an answer may hide a step, so nothing is certain about its student.
		explained := !slices.ContainsFunc(decisions, (*decision).unknown) && l.link() &&
			(c.storm.After == nil || l.checkFinal(after[s])) && l.checkRefusals()
		if explained {
			c.holdSeats(l.student, l.chain)
			noteNotGivenBack(l.chain)
			l.checkMe()
		} else {
			c.unexplained = true
			c.mayHoldSeats(l.student, before[s], decisions)
		}
	}
}

// snapshots reads an audit's records. A student without one is left NoState.
func (c *checker) snapshots(audit *history.Audit) []snapshot {
	all := make([]snapshot, len(c.cohort.Students))
	if audit == nil {
		return all
	}
	for _, record := range audit.Records {
		if s := c.index.Student(record.StudentID); s != plan.Nobody {
			state, _ := history.ParseState(record.State) // an unknown state matches no snapshot, and is reported so
			all[s] = snapshot{state: state, held: c.index.Choice(record.TeacherID, record.TopicID), version: record.Version}
		}
	}
	return all
}

func (l *timeline) begin(s plan.Student, start snapshot, decisions []*decision) {
	l.student, l.successes, l.refusals = s, l.successes[:0], l.refusals[:0]
	l.chain = append(l.chain[:0], link{snapshot: start, current: history.Span{To: forever}})
	for _, d := range decisions {
		if d.succeeded() {
			l.successes = append(l.successes, d)
		} else if d.refused() {
			l.refusals = append(l.refusals, d)
		}
	}
	orderSuccesses(l.successes, start.version)
}

func (l *timeline) last() link { return l.chain[len(l.chain)-1] }

// fail reports a finding about the student and returns false.
func (l *timeline) fail(kind Kind, proof []*decision, phrase selection.Phrase, args ...any) bool {
	proof = slices.DeleteFunc(slices.Clone(proof), func(d *decision) bool { return d == nil })
	l.report(l.aboutStudent(kind, l.student), l.say(phrase, args...), requestsOf(proof)...)
	return false
}

// link chains the successes in order of version.
func (l *timeline) link() bool {
	for _, d := range l.successes {
		if !l.extend(d) {
			return false
		}
	}
	for i := len(l.chain) - 2; i >= 0; i-- {
		next := l.chain[i+1]
		l.chain[i].current.To = min(next.cause.span.To, next.current.To)
	}
	return true
}

func (l *timeline) extend(d *decision) bool {
	last := l.last()
	pair := []*decision{last.cause, d}
	next, legal := l.apply(last.snapshot, d)
	secondSeat := last.state.HoldsSeat() && d.Op == plan.Select
	concurrent := last.cause != nil && last.cause.span.Overlaps(d.span)
	switch {
	case secondSeat && (d.Version == next.version || d.Version == last.version && concurrent):
		return l.fail(Duplicate, pair, "was given a second seat while holding one")
	case d.Version < next.version && !d.blind():
		return l.fail(LostDecision, pair, "two successes claim version %d, so one was overwritten", d.Version)
	case d.Version > next.version:
		return l.fail(RefusalApplied, append(l.refusalsBefore(d), d),
			"went from version %d to %d, and no success accounts for the difference", last.version, d.Version)
	case d.span.To < last.current.From:
		return l.fail(IllegalTransition, pair, "version %d was answered before an earlier version was asked for", d.Version)
	case !legal:
		return l.fail(IllegalTransition, pair, "a %s succeeded while they were %s", d.Op, l.describe(last.snapshot))
	case !l.eligible(last.snapshot, d):
		return l.fail(IllegalTransition, pair, "a %s succeeded with a choice that had rejected them, or is for other majors or types", d.Op)
	case !d.blind() && !next.shows(d.State, d.Held), d.blind() && l.cohort.TeacherOf(next.held) == d.Teacher:
		return l.fail(IllegalTransition, pair, "a %s should have made them %s", d.Op, l.describe(next))
	}
	l.chain = append(l.chain, link{next, d, history.Span{From: max(d.span.From, last.current.From), To: forever}})
	return true
}

func (l *timeline) refusalsBefore(d *decision) []*decision {
	return slices.DeleteFunc(slices.Clone(l.refusals), func(r *decision) bool { return r.span.From > d.span.To })
}

// checkFinal holds the student's record against the end of the chain.
func (l *timeline) checkFinal(record snapshot) bool {
	last := l.last()
	if record.version == last.version && last.shows(record.state, record.held) {
		return true
	}
	const differs selection.Phrase = "should be %s, but the record says %s"
	changedByRefusal := slices.ContainsFunc(l.refusals, func(d *decision) bool {
		next, _ := l.apply(last.snapshot, d)
		return next.shows(record.state, record.held)
	})
	if last.cause == nil || record.version > last.version || record.version == last.version && changedByRefusal {
		return l.fail(RefusalApplied, append(l.refusals, last.cause), differs, l.describe(last.snapshot), l.describe(record))
	}
	return l.fail(LostDecision, l.successes, differs, l.describe(last.snapshot), l.describe(record))
}

// checkRefusals finds, for each refusal, a moment at which it was true.
func (l *timeline) checkRefusals() bool {
	for _, d := range l.refusals {
		first := sort.Search(len(l.chain), func(i int) bool { return l.chain[i].current.To >= d.span.From })
		end := sort.Search(len(l.chain), func(i int) bool { return l.chain[i].current.From > d.span.To })
		possible := l.chain[first:max(first, end)]
		// Until a ranked round is published, students are not told their true snapshot.
		if d.State != history.NoState && (!l.storm.Plan.Ranked || d.Op.ByTeacher()) {
			if possible = l.told(d, first, end); possible == nil {
				return false
			}
		}
		if !slices.ContainsFunc(possible, func(k link) bool { return l.justifies(k.snapshot, d) }) {
			k := l.chain[first]
			return l.fail(FalseRefusal, []*decision{k.cause, d}, "a %s got %s while they were %s", d.Op, d.Code, l.describe(k.snapshot))
		}
	}
	return true
}

// told returns the link that a refusal names, if it lies in chain[first:end].
func (l *timeline) told(d *decision, first, end int) []link {
	switch i := int(d.Version - l.chain[0].version); {
	case i < first:
		l.fail(LostDecision, []*decision{l.chain[first].cause, d},
			"was answered from version %d after version %d had been acknowledged", d.Version, l.chain[first].version)
	case i >= end || !l.chain[i].shows(d.State, d.Held):
		l.fail(RefusalApplied, l.refusalsBefore(d), "was told they are %s, which no success accounts for",
			l.describe(snapshot{state: d.State, held: d.Held, version: d.Version}))
	default:
		return l.chain[i : i+1]
	}
	return nil
}

func (c *checker) describe(s snapshot) string {
	switch {
	case s.state == history.NoState:
		return c.say("nothing")
	case s.state.HoldsSeat() || s.state == c.asked():
		return c.say("%s with %s at version %d", s.state, strings.TrimSuffix(c.cohort.TeacherID(s.held)+"/"+c.cohort.TopicID(s.held), "/"), s.version)
	}
	return c.say("%s at version %d", s.state, s.version)
}
