package check

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A standing is all that the model knows of a student.
type standing struct {
	state   history.State
	held    plan.Teacher
	version int64
	// waiting is what is left of the list in a ranked round.
	waiting []plan.Teacher
}

func (s standing) selected(t plan.Teacher) bool { return s.state == history.Selected && s.held == t }

func (s standing) waitsFor(t plan.Teacher) bool {
	return s.state == history.Selecting && len(s.waiting) > 0 && s.waiting[0] == t
}

// shows reports whether an answer or a record describes this standing.
func (s standing) shows(state history.State, held plan.Teacher) bool {
	return s.state == state && (s.held == held || !state.HoldsSeat())
}

// apply returns the standing after d succeeds, and whether it may succeed, seats apart.
func (c *checker) apply(s standing, d *decision) (standing, bool) {
	next := standing{state: history.Init, held: plan.Nobody, version: s.version + 1}
	if c.storm.Plan.Ranked {
		return c.applyRanked(s, next, d)
	}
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

func (c *checker) applyRanked(s, next standing, d *decision) (standing, bool) {
	switch {
	case d.Op == plan.Choices:
		next.state, next.waiting = history.Selecting, c.storm.Lists[d.Token]
		return next, !s.state.HoldsSeat()
	case d.Op == plan.Confirm:
		next.state, next.held = history.Confirmed, d.Teacher
		return next, s.waitsFor(d.Teacher)
	case d.Op == plan.Reject && s.waitsFor(d.Teacher):
		next.state, next.waiting = history.Selecting, s.waiting[1:]
		return next, true
	default:
		return next, false
	}
}

// justifies reports whether d's refusal is true of a student with this standing.
func (c *checker) justifies(s standing, d *decision) bool {
	_, allowed := c.apply(s, d)
	switch d.Code {
	case history.AlreadySelected:
		return s.state.HoldsSeat()
	case history.AlreadyConfirmed:
		return s.state == history.Confirmed
	case history.NotHeld:
		return !allowed
	case history.Full:
		return c.takes(d) != plan.Nobody
	default:
		// Storms name only people in the cohort and send no round or version. The
		// other refusals rest on majors and clocks, which a standing does not hold.
		return !slices.Contains([]history.Code{history.UnknownStudent, history.UnknownTeacher, history.Stale}, d.Code)
	}
}
