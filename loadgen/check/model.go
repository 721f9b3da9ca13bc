package check

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A snapshot is all that the model knows of a student.
type snapshot struct {
	state history.State
	// held is the seat, or the application in a round of those.
	held    plan.Choice
	version int64
	// waiting is what is left of the list in a ranked round.
	waiting    []plan.Teacher
	rejectedBy []plan.Choice
	// justRejected is set until the student moves after the last of rejectedBy.
	justRejected bool
}

func (s snapshot) waitsFor(t plan.Teacher) bool {
	return s.state == history.Selecting && len(s.waiting) > 0 && s.waiting[0] == t
}

// shows reports whether an answer or a record describes this snapshot.
func (s snapshot) shows(state history.State, held plan.Teacher) bool {
	return s.state == state && (s.held == held || s.held == plan.Nobody && !state.HoldsSeat() || state == history.Init)
}

// apply returns the snapshot after d succeeds, and whether it may succeed, seats and eligibility apart.
func (c *checker) apply(s snapshot, d *decision) (snapshot, bool) {
	next := snapshot{state: history.Init, held: plan.Nobody, version: s.version + 1, rejectedBy: s.rejectedBy}
	if c.storm.Plan.Ranked {
		return c.applyRanked(s, next, d)
	}
	return c.applyOpen(s, next, d)
}

// eligible reports whether the student may ask for all that d asks for.
func (c *checker) eligible(s snapshot, d *decision) bool {
	barred := func(t plan.Teacher) bool {
		return t != plan.Nobody && (slices.Contains(s.rejectedBy, t) || !c.cohort.Eligible(d.Student, t))
	}
	asks := d.Op == plan.Select || d.Op == plan.Switch
	return (!asks || !barred(d.Teacher)) && !slices.ContainsFunc(c.storm.Lists[d.Token], barred)
}

// asked is the state of a student whose selection succeeded: a seat in a rush, and otherwise an application.
func (c *checker) asked() history.State {
	if c.storm.Plan.Apply {
		return history.Selecting
	}
	return history.Selected
}

// applyOpen is for a rush or a round of applications, where students and teachers act at the same time.
func (c *checker) applyOpen(s, next snapshot, d *decision) (snapshot, bool) {
	unanswered := s.state == c.asked()
	withTeacher := unanswered && c.cohort.TeacherOf(s.held) == d.Teacher
	switch d.Op {
	case plan.Select:
		if next.state, next.held = c.asked(), d.Teacher; slices.Contains(c.storm.Lists[d.Token], d.Held) {
			next.held = d.Held // whether the better wishes were full is judged with the seats
		}
		return next, !unanswered && !s.state.HoldsSeat()
	case plan.Switch:
		next.state, next.held = c.asked(), d.Teacher
		return next, unanswered && s.held == d.From
	case plan.Withdraw:
		return next, unanswered && s.held == d.Teacher
	case plan.Confirm:
		if next.state, next.held = history.Confirmed, d.Teacher; withTeacher {
			next.held = s.held
		}
		return next, withTeacher
	case plan.Reject:
		next.rejectedBy, next.justRejected = append(slices.Clip(s.rejectedBy), s.held), true
		return next, withTeacher
	case plan.Assign:
		next.state, next.held = history.Confirmed, d.Teacher
		return next, true
	case plan.Undo:
		return c.applyUndo(s, d)
	default:
		return next, false
	}
}

func (c *checker) applyRanked(s, next snapshot, d *decision) (snapshot, bool) {
	switch {
	case d.Op == plan.Choices:
		next.state, next.waiting = history.Selecting, c.storm.Lists[d.Token]
		return next, !s.state.HoldsSeat()
	case d.Op == plan.Confirm:
		next.state, next.held = history.Confirmed, d.Teacher
		return next, s.waitsFor(d.Teacher)
	case d.Op == plan.Reject && s.waitsFor(d.Teacher):
		next.rejectedBy = append(slices.Clip(s.rejectedBy), d.Teacher)
		// The student waits for the next pass, and no storm begins one.
		if next.state = history.Selecting; c.storm.SentAhead {
			next.waiting = s.waiting[1:]
		}
		return next, true
	default:
		return next, false
	}
}

// justifies reports whether d's refusal is true of a student with this snapshot.
func (c *checker) justifies(s snapshot, d *decision) bool {
	_, allowed := c.apply(s, d)
	switch d.Code {
	case history.AlreadySelected:
		return s.state.HoldsSeat() || s.state == c.asked()
	case history.AlreadyConfirmed:
		return s.state == history.Confirmed
	case history.NotHeld:
		return !allowed
	case history.NotEligible:
		return !c.eligible(s, d)
	case history.Full:
		return c.asksForRoom(d) && (!c.storm.Plan.Apply || allowed)
	default:
		// Storms name only people in the cohort and send no version and their own round. The
		// other refusals rest on clocks, which a snapshot does not hold.
		return !slices.Contains([]history.Code{history.UnknownStudent, history.UnknownTeacher, history.UnknownTopic, history.Stale}, d.Code)
	}
}
