package selection

import (
	"hash/fnv"
	"strconv"
	"time"
)

// Action is what a command asks for.
type Action string

// What students and teachers ask for. The office also files lists (Choose) and
// takes a teacher off them (Withdraw) in a ranked round.
const (
	Select   Action = "select"
	Withdraw Action = "withdraw"
	Switch   Action = "switch"
	Choose   Action = "choices"
	Confirm  Action = "confirm"
	Reject   Action = "reject"
)

// What the office does to one student.
const (
	Assign        Action = "assign"
	Unassign      Action = "unassign"
	RemoveStudent Action = "remove-student"
	Place         Action = "place"
	Advance       Action = "advance"
	Publish       Action = "publish"
	Cancel        Action = "cancel"
	Reset         Action = "reset"
)

// What the office does to one teacher.
const (
	SetCapacity    Action = "capacity"
	ImportCapacity Action = "import-capacity"
	RemoveTeacher  Action = "remove-teacher"
)

// What a repair does.
const (
	Recount Action = "recount"
	Evict   Action = "evict"
	Restore Action = "restore"
)

// Limits on one command.
const (
	MaxStudentsPerDecision = 500
	MaxChoices             = 100
	MaxReasonLength        = 500 // characters
)

// TokenID names one intent of one caller, however often it is sent.
type TokenID [16]byte

// Token is a verified idempotency token. The office's commands have none.
type Token struct {
	ID      TokenID
	Expires time.Time
}

// IsZero reports whether there is no token.
func (id TokenID) IsZero() bool { return id == TokenID{} }

// Command asks for one decision.
type Command struct {
	Action Action
	Actor  Actor
	At     time.Time // when it arrived: the "now" of its decision

	Students  []StudentID // one, but for a teacher's decision on several
	Teacher   TeacherID
	Topic     TopicID    // of that teacher, in a round by topic
	From      TeacherID  // Switch
	FromTopic TopicID    // Switch
	Choices   []Choice   // Choose, Restore
	Capacity  int        // SetCapacity, ImportCapacity
	Source    Source     // Place, Restore
	State     State      // Restore
	Reason    string     // the actor's own words
	Facts     EntryFacts // for the journal, beside those that the ledger adds

	// Round and Version, where given, are what the caller last saw.
	Round   string
	Version *int64
	// Roster, where given, is the one against which the caller was signed in.
	Roster Roster
	// RefusalsSpent is set for a caller who has had the day's share of refusals.
	// Another is answered RateLimited, and is not journalled.
	RefusalsSpent bool

	Token     Token
	RequestID string
}

// Choice is what the command asks for or acts on.
func (c *Command) Choice() Choice { return Choice{c.Teacher, c.Topic} }

// Left is the choice that a switch gives up.
func (c *Command) Left() Choice { return Choice{c.From, c.FromTopic} }

// Privileged reports whether the command is the office's or a repair's.
func (c *Command) Privileged() bool { return c.Actor.Role == RoleOffice || c.Actor.Role == RoleRepair }

// Validate refuses a student's or teacher's command that no facts could make sense of.
func (c *Command) Validate() error {
	switch {
	case len(c.Students) == 0 || len(c.Students) > MaxStudentsPerDecision:
		return Refusef("name 1 to %d students, in student_id or student_ids", MaxStudentsPerDecision)
	case !distinctIDs(c.Students):
		return Refusef("a student ID is repeated, empty or too long")
	case len(c.Students) > 1 && c.Version != nil:
		return Refusef("version is one student's; leave it out with several")
	case c.Action == Choose && (len(c.Choices) == 0 || len(c.Choices) > MaxChoices):
		return Refusef("teacher_ids must name 1 to %d teachers", MaxChoices)
	case c.Action == Choose && !distinctIDs(TeachersOf(c.Choices)):
		return Refusef("a teacher in teacher_ids is repeated, empty or too long")
	case c.Action == Switch && (!ValidID(c.From) || !ValidID(c.Teacher)):
		return Refusef("from and to must each be a teacher's ID")
	case c.Action != Choose && !ValidID(c.Teacher):
		return Refusef("teacher_id must be a teacher's ID")
	}
	return nil
}

func distinctIDs[ID ~string](ids []ID) bool {
	if len(ids) == 1 {
		return ValidID(ids[0])
	}
	seen := make(map[ID]bool, len(ids))
	for _, id := range ids {
		if seen[id] || !ValidID(id) {
			return false
		}
		seen[id] = true
	}
	return true
}

// Fingerprint tells a copy of a request from another request under the same
// token. It is stored in the journal, so its definition must not change.
func (c *Command) Fingerprint() int64 {
	text := make([]byte, 0, 128)
	for _, part := range [...]string{string(c.Action), string(c.Teacher), string(c.From), c.Round} {
		text = append(append(text, part...), 0)
	}
	for _, id := range c.Students {
		text = append(append(text, id...), 1)
	}
	for _, choice := range c.Choices {
		text = append(append(text, choice.String()...), 2)
	}
	if c.Version != nil {
		text = strconv.AppendInt(text, *c.Version, 10)
	}
	hash := fnv.New64a()
	_, _ = hash.Write(text) // a hash never fails
	return int64(hash.Sum64() >> 1)
}
