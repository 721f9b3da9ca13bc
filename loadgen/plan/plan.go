// Package plan draws storms from a seed and paces them. It is pure: the same
// cohort, scenario and seed always give the same plan.
package plan

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Op is a kind of request.
type Op uint8

// The requests of a storm. Select and the ones after it are decisions.
const (
	SignIn Op = iota
	ReadTeachers
	ReadTopics
	ReadMe
	ReadRound
	FetchToken
	// Resend is only ever planned: it sends the visit's first decision again, token and all.
	Resend
	Select
	Withdraw
	Switch
	Choices
	// Assign is never a request: the checker makes one of each assignment by the office.
	Assign
	Confirm
	Reject
	Undo
)

var opNames = []string{
	"sign-in", "teachers", "topics", "me", "round", "token", "resend",
	"select", "withdraw", "switch", "choices", "assign", "confirm", "reject", "undo",
}

func (o Op) String() string { return opNames[o] }

// Decides reports whether the request spends a token and returns an outcome.
func (o Op) Decides() bool { return o >= Select }

// Reads reports whether the request only reads.
func (o Op) Reads() bool { return o >= ReadTeachers && o <= ReadRound }

// ByTeacher reports whether a teacher, not the student, sends the request.
func (o Op) ByTeacher() bool { return o >= Confirm }

// MarshalText writes the name, so that files do not depend on the order of the constants.
func (o Op) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads a name written by MarshalText.
func (o *Op) UnmarshalText(text []byte) error {
	i := slices.Index(opNames, string(text))
	if i < 0 {
		return selection.Refusef("unknown request %q", text)
	}
	*o = Op(i)
	return nil
}

// A Step is one thing that a person does.
type Step struct {
	Op      Op      `json:"op"`
	Student Student `json:"student"`
	// Teachers are, for Select, wishes to try in turn until one has a seat; for
	// Switch, targets of which the first not already held is used; for Choices,
	// the list. Withdraw, Confirm and Reject take one teacher or, given none, the
	// one that the student was last told they hold; Undo takes one. In a plan by
	// topic, a student's own steps name topics here.
	Teachers []Choice `json:"teachers,omitempty"`
	// Backups sends a Select's wishes as one decision.
	Backups bool `json:"backups,omitempty"`
	// Copies is how many connections send the same token at once; 0 means one.
	Copies int `json:"copies,omitempty"`
	// Joins sends the step at the same moment as the one before it.
	Joins bool `json:"joins,omitempty"`
	// At, when set, times the step against the round's deadline.
	At *time.Duration `json:"at_ns,omitempty"`
}

// A Visit is a run of steps that one client takes in order.
type Visit []Step

// Burst returns the steps at the head of v that are sent at once.
func (v Visit) Burst() Visit {
	n := 1
	for n < len(v) && v[n].Joins {
		n++
	}
	return v[:n]
}

// Width is the most connections that v uses at once.
func (v Visit) Width() int {
	widest, width := 0, 0
	for _, step := range v {
		if !step.Joins {
			width = 0
		}
		width += max(step.Copies, 1)
		widest = max(widest, width)
	}
	return widest
}

// A Plan is everything that a storm will send.
type Plan struct {
	Scenario Scenario `json:"scenario"`
	Ranked   bool     `json:"ranked,omitempty"`
	Apply    bool     `json:"apply,omitempty"`
	ByTopic  bool     `json:"by_topic,omitempty"`
	// Window is how long the round stays open; 0 keeps it open past the storm.
	Window time.Duration `json:"window_ns,omitempty"`
	// Setup is sent before the race, unpaced and without faults.
	Setup []Visit `json:"setup,omitempty"`
	Race  []Visit `json:"race"`
	// Duration, when set, repeats Race until that much time has passed.
	Duration time.Duration `json:"duration_ns,omitempty"`
	// Office, when set, repeats Race until the office has taken these steps.
	Office []OfficeStep `json:"office,omitempty"`
}

// Timed reports whether the race is pinned to the deadline, and so can be
// neither paced nor held back.
func (p *Plan) Timed() bool { return len(p.Race) > 0 && p.Race[0][0].At != nil }

// TakesSeat reports whether a success of op gives its student a seat in this plan's round.
func (p *Plan) TakesSeat(op Op) bool {
	if p.Apply {
		return op == Confirm
	}
	return op == Select || op == Switch || op == Assign || op == Confirm && p.Ranked
}

// Participants returns who must be signed in beforehand: the students who act without
// signing in themselves, and whether teachers act.
func (p *Plan) Participants() (students []Student, teachers bool) {
	for _, visit := range slices.Concat(p.Setup, p.Race) {
		if visit[0].Op == SignIn {
			continue
		}
		for _, step := range visit {
			students = append(students, step.Student)
			teachers = teachers || step.Op.ByTeacher()
		}
	}
	slices.Sort(students)
	return slices.Compact(students), teachers
}

// Validate refuses a plan, read from a file, that cannot be run on c.
func (p *Plan) Validate(c *Cohort) error {
	if !slices.Contains(Scenarios, p.Scenario) {
		return selection.Refusef("unknown scenario %q", p.Scenario)
	}
	for _, step := range p.Office {
		if err := step.Validate(c); err != nil {
			return err
		}
	}
	unknown := func(t Choice) bool { return t < 0 || t >= c.TopicAt(len(c.Topics)) }
	for i, visit := range slices.Concat(p.Setup, p.Race) {
		if len(visit) == 0 || visit.Width() > crowd {
			return selection.Refusef("visit %d is empty, or uses over %d connections", i+1, crowd)
		}
		for _, step := range visit {
			if step.Student < 0 || int(step.Student) >= len(c.Students) || slices.ContainsFunc(step.Teachers, unknown) {
				return selection.Refusef("visit %d names someone outside the cohort", i+1)
			}
		}
	}
	return nil
}
