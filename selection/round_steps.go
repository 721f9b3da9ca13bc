package selection

import (
	"slices"
	"time"
)

// RoundStep is something that the office does to a running round.
type RoundStep int

// The steps.
const (
	// StepClose moves the students' deadline to now, unless it has passed.
	StepClose RoundStep = iota
	// StepSeal shuts out requests that arrived before the deadline and are still queued.
	StepSeal
	// StepAdvance begins the next pass, and StepPlace notes a placement in the present one.
	StepAdvance
	StepPlace
	StepPublish
	StepCancel
)

// roundSteps has the phases in which each step may be taken, and the status that it leaves.
var roundSteps = map[RoundStep]struct {
	from []Phase
	to   Status
}{
	StepClose:   {[]Phase{PhaseOpen, PhaseClosed}, Closed},
	StepSeal:    {[]Phase{PhaseClosed}, Closed},
	StepAdvance: {[]Phase{PhaseClosed}, Closed},
	StepPlace:   {[]Phase{PhaseClosed}, Closed},
	StepPublish: {[]Phase{PhaseClosed}, Published},
	StepCancel:  {[]Phase{PhaseUpcoming, PhaseOpen, PhaseClosed}, Cancelled},
}

// After is the round once step is taken at now. Where its phase does not allow
// the step, ok is false and the round is unchanged.
func (r Round) After(step RoundStep, now time.Time) (next Round, ok bool) {
	rule, phase := roundSteps[step], r.Phase(now)
	if !slices.Contains(rule.from, phase) {
		return r, false
	}
	switch {
	case step == StepClose && phase == PhaseOpen:
		if !r.Opens.Before(now) {
			return r, false // a round must open before it closes
		}
		r.Closes = now.UTC()
	case step == StepAdvance:
		r.Advances, r.AdvancedAt, r.Placed = r.Advances+1, r.dated(now).UTC(), false
	case step == StepPlace:
		r.Placed = true
	}
	r.Status = rule.to
	return r, true
}

// Edited is the round once the office has saved edit at now. A deadline that
// moves into the future hands the round back to the clock.
func (r Round) Edited(edit Round, now time.Time) Round {
	if !edit.Closes.Equal(r.Closes) && edit.Closes.After(now) {
		edit.Status, edit.Placed = Scheduled, false
	}
	return edit
}
