package api

import (
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Reset empties a rehearsal's seats and starts a new round.
type Reset struct {
	Mode       selection.Mode `json:"mode"`
	Opens      string         `json:"opens"`        // RFC 3339, or "now"
	Closes     string         `json:"closes"`       // RFC 3339
	By         string         `json:"by,omitempty"` // "teacher", as when it is empty, or "topic"
	MaxChoices int            `json:"max_choices,omitempty"`
}

// Audit is the state of every seat at one moment, and what is wrong with it.
type Audit struct {
	Verdict  string       `json:"verdict"`
	Teachers []Teacher    `json:"teachers"`
	Topics   []TopicSeats `json:"topics,omitempty"` // the approved ones
	Records  []Record     `json:"records"`
	Findings []Finding    `json:"findings"`
	Repairs  []Repair     `json:"repairs"` // those journalled in the current round
}

// TopicSeats is a topic without its texts.
type TopicSeats struct {
	ID       selection.TopicID   `json:"id"`
	Teacher  selection.TeacherID `json:"teacher_id"`
	Capacity int                 `json:"capacity"`
	Remain   int                 `json:"remain"`
	Majors   []string            `json:"majors,omitempty"`
	Types    []string            `json:"types,omitempty"`
}

// Record is one row of choose_record.
type Record struct {
	Student selection.StudentID   `json:"student_id"`
	State   selection.State       `json:"state"`
	Teacher selection.TeacherID   `json:"teacher_id,omitempty"`
	Topic   selection.TopicID     `json:"topic_id,omitempty"`
	Version int64                 `json:"version"`
	Choices []selection.TeacherID `json:"choices,omitempty"`
	Major   string                `json:"major,omitempty"`
	Type    string                `json:"type,omitempty"`
}

// Finding is one violated invariant.
type Finding struct {
	Kind     string                `json:"kind"`
	Teachers []selection.TeacherID `json:"teacher_ids,omitempty"`
	Students []selection.StudentID `json:"student_ids,omitempty"`
	Message  string                `json:"message"`
}

// Repair is one journalled fix.
type Repair struct {
	At      time.Time           `json:"at"`
	Action  selection.Action    `json:"action"`
	Teacher selection.TeacherID `json:"teacher_id,omitempty"`
	Student selection.StudentID `json:"student_id,omitempty"`
	Detail  string              `json:"detail,omitempty"`
}
