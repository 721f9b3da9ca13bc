// Package history is the record of a run: what was planned, every request with
// its answer, and the state before and after. Verdicts and reports are computed
// from it alone. It holds no access code, session or token.
package history

import (
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A Run is one invocation of the load generator.
type Run struct {
	Setting Setting
	Cohort  *plan.Cohort
	Storms  []*Storm
	Ending  Ending
}

// A Setting says what ran against what.
type Setting struct {
	Started time.Time `json:"started"`
	// Flags are those that repeat the run, quoted for a shell.
	Flags []string `json:"flags"`
	// Replays is the history that was sent again, quoted likewise.
	Replays string `json:"replays,omitempty"`
	Seed    int64  `json:"seed"`
	// Env is embedded, local, containers or target.
	Env      string `json:"env"`
	Strategy string `json:"strategy,omitempty"`
	Servers  int    `json:"servers"`
	// Versions are those of the programs involved, by name.
	Versions map[string]string `json:"versions,omitempty"`
}

// Repeat is the command that runs the scenarios again as they were run.
func (s Setting) Repeat(scenarios []string) string {
	if s.Replays != "" {
		scenarios = []string{"replay", s.Replays}
	}
	words := slices.Concat([]string{"duoselect", "loadgen"}, scenarios, s.Flags)
	if s.Strategy != "" {
		words = append(words, "--strategy", s.Strategy)
	}
	return strings.Join(words, " ")
}

// An Ending is what is known only once the run is over.
type Ending struct {
	// Requests counts all HTTP requests, with those that prepare and audit the storms.
	Requests int64     `json:"requests"`
	LeftOut  []LeftOut `json:"left_out,omitempty"`
	// Unfinished is why the run stopped early, if it did.
	Unfinished string `json:"unfinished,omitempty"`
}

// LeaveOut notes, once, that a scenario was not run.
func (e *Ending) LeaveOut(scenario plan.Scenario, reason string) {
	if out := (LeftOut{Scenario: scenario, Reason: reason}); !slices.Contains(e.LeftOut, out) {
		e.LeftOut = append(e.LeftOut, out)
	}
}

// LeftOut is a scenario that the cohort could not support, or a fault that the environment could not make.
type LeftOut struct {
	Scenario plan.Scenario `json:"scenario,omitempty"`
	Fault    string        `json:"fault,omitempty"`
	Reason   string        `json:"reason"`
}

// Name is that of the scenario or the fault.
func (l LeftOut) Name() string { return string(l.Scenario) + l.Fault }

// A Storm is one plan, run once.
type Storm struct {
	Plan    plan.Plan  `json:"plan"`
	Shape   plan.Shape `json:"shape"`
	Attempt int        `json:"attempt"`
	Fault   *Fault     `json:"fault,omitempty"`
	// Closes brackets the round's deadline: the servers' clocks are known only that well.
	Closes Span `json:"closes"`
	// Lists are the choices that were filed, or the backups of a selection, by token.
	Lists map[Token][]plan.Choice `json:"lists,omitempty"`
	// Listings are the distinct lists of teachers or topics that were read.
	Listings []Listing `json:"listings,omitempty"`
	// SentAhead is set in a ranked storm of format 1, whose servers sent a rejected student on to their next choice at once.
	SentAhead bool `json:"sent_ahead,omitempty"`
	// Pending are earlier storms' requests to another system that got no clear answer.
	Pending []Pending `json:"pending,omitempty"`
	// Office is what became of the office's steps.
	Office []OfficeStep `json:"office,omitempty"`
	// Before is the state after the reset. After is nil if it could not be read.
	Before *Audit `json:"before"`
	After  *Audit `json:"after"`
	// MidStorm holds the findings of an audit made halfway through.
	MidStorm []Finding `json:"meanwhile,omitempty"`
	// Unfinished is why the storm stopped early, if it did.
	Unfinished string    `json:"unfinished,omitempty"`
	Requests   []Request `json:"-"`
}

// Name tells the storm from the others of its run.
func (s *Storm) Name() string {
	if s.Fault == nil {
		return string(s.Plan.Scenario)
	}
	return string(s.Plan.Scenario) + "+" + s.Fault.Name
}

// A Pending request may still take effect.
type Pending struct {
	Op        plan.Op `json:"op"`
	StudentID string  `json:"student_id"`
	TeacherID string  `json:"teacher_id"`
}

// A Span is a stretch of a storm's time.
type Span struct {
	From time.Duration `json:"from_ns"`
	To   time.Duration `json:"to_ns"`
}

// Overlaps reports whether the spans share a moment.
func (s Span) Overlaps(other Span) bool { return s.From <= other.To && other.From <= s.To }

// A Fault is damage done on purpose, from its start until all was restored.
type Fault struct {
	Name string `json:"name"`
	Span
	// MustBite is set if the storm counts only when a request felt one of the Injections.
	MustBite   bool        `json:"must_bite,omitempty"`
	Injections []Injection `json:"injections,omitempty"`
}

// An Audit is the service's state, and what its own audit found.
type Audit struct {
	Teachers []Teacher `json:"teachers"`
	Topics   []Topic   `json:"topics,omitempty"`
	Records  []Record  `json:"records"`
	Findings []Finding `json:"findings,omitempty"`
	Repairs  []Finding `json:"repairs,omitempty"`
	// Replaced is set if someone else had reset the rehearsal, so that this is not the storm's state.
	Replaced bool `json:"replaced,omitempty"`
}

// ResetByAnother explains a storm whose state was Replaced.
const ResetByAnother selection.Phrase = "someone else reset the rehearsal, perhaps another loadgen, so this storm proves nothing; run it again when nobody else is using it"

// A Teacher is a row of the teacher table.
type Teacher struct {
	ID       string   `json:"id"`
	Capacity int      `json:"capacity"`
	Remain   int      `json:"remain"`
	Quotas   []Quota  `json:"quotas,omitempty"`
	Majors   []string `json:"-"`
}

// A Quota is a teacher's seats for one type of student.
type Quota struct {
	Type     string `json:"type"`
	Capacity int    `json:"capacity"`
	Remain   int    `json:"remain"`
}

// A Topic is the row of an approved topic.
type Topic struct {
	ID        string   `json:"id"`
	TeacherID string   `json:"teacher_id"`
	Capacity  int      `json:"capacity"`
	Remain    int      `json:"remain"`
	Majors    []string `json:"-"`
	Types     []string `json:"-"`
}

// A Record is a student's row.
type Record struct {
	StudentID string `json:"student_id"`
	State     string `json:"state"`
	TeacherID string `json:"teacher_id,omitempty"`
	TopicID   string `json:"topic_id,omitempty"`
	Version   int64  `json:"version"`
	Major     string `json:"-"`
	Type      string `json:"-"`
}

// HoldsSeat reports whether the student takes up a seat.
func (r Record) HoldsSeat() bool {
	return r.State == Selected.String() || r.State == Confirmed.String()
}

// A Finding is something that the service's audit found or repaired.
type Finding struct {
	Kind     string   `json:"kind"`
	Teachers []string `json:"teacher_ids,omitempty"`
	Students []string `json:"student_ids,omitempty"`
	Message  string   `json:"message"`
}
