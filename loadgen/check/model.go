package check

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A snapshot is all that the model knows of a student.
type snapshot struct {
	state   history.State
	held    plan.Teacher
	version int64
	// waiting is what is left of the list in a ranked round.
	waiting    []plan.Teacher
	rejectedBy []plan.Teacher
}

func (s snapshot) selected(t plan.Teacher) bool { return s.state == history.Selected && s.held == t }

func (s snapshot) waitsFor(t plan.Teacher) bool {
	return s.state == history.Selecting && len(s.waiting) > 0 && s.waiting[0] == t
}

// shows reports whether an answer or a record describes this snapshot.
func (s snapshot) shows(state history.State, held plan.Teacher) bool {
	return s.state == state && (s.held == held || !state.HoldsSeat())
}

// apply returns the snapshot after d succeeds, and whether it may succeed, seats and eligibility apart.
func (c *checker) apply(s snapshot, d *decision) (snapshot, bool) {
	next := snapshot{state: history.Init, held: plan.Nobody, version: s.version + 1, rejectedBy: s.rejectedBy}
	if d.Op == plan.Reject {
		next.rejectedBy = append(slices.Clip(s.rejectedBy), d.Teacher)
	}
	if c.storm.Plan.Ranked {
		return c.applyRanked(s, next, d)
	}
	return applyRush(s, next, d)
}

// eligible reports whether the student may ask every teacher whom d asks.
func (c *checker) eligible(s snapshot, d *decision) bool {
	barred := func(t plan.Teacher) bool {
		return t != plan.Nobody && (slices.Contains(s.rejectedBy, t) || !c.cohort.Eligible(d.Student, t))
	}
	return !barred(c.takes(d)) && !slices.ContainsFunc(c.storm.Lists[d.Token], barred)
}

func applyRush(s, next snapshot, d *decision) (snapshot, bool) {
	switch d.Op {
	case plan.Select:
		next.state, next.held = history.Selected, d.Teacher
		return next, !s.state.HoldsSeat()
	case plan.Switch:
		next.state, next.held = history.Selected, d.Teacher
		return next, s.selected(d.From)
	case plan.Confirm:
		next.state, next.held = history.Confirmed, d.Teacher
		return next, s.selected(d.Teacher)
	case plan.Withdraw, plan.Reject:
		return next, s.selected(d.Teacher)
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
		return s.state.HoldsSeat()
	case history.AlreadyConfirmed:
		return s.state == history.Confirmed
	case history.NotHeld:
		return !allowed
	case history.NotEligible:
		return !c.eligible(s, d)
	case history.Full:
		return c.takes(d) != plan.Nobody
	default:
		// Storms name only people in the cohort and send no round or version. The
		// other refusals rest on clocks, which a snapshot does not hold.
		return !slices.Contains([]history.Code{history.UnknownStudent, history.UnknownTeacher, history.Stale}, d.Code)
	}
}
