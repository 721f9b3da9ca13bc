package selection

import (
	"hash/fnv"
	"strconv"
	"time"
)

// Action is what a command asks for.
type Action string

// What students and teachers ask for. The office also files lists (Choose) and
// takes a departed choice off lists and applications (Withdraw).
const (
	Select   Action = "select"
	Withdraw Action = "withdraw"
	Switch   Action = "switch"
	Choose   Action = "choices"
	Confirm  Action = "confirm"
	Reject   Action = "reject"
	Undo     Action = "undo" // a teacher takes back their own answer
)

// What the office does to students.
const (
	Assign        Action = "assign"
	Unassign      Action = "unassign"
	Swap          Action = "swap"    // two students exchange their seats
	Retype        Action = "type"    // students change their type, and their seats move to its quota
	SitOut        Action = "sit-out" // the choice that a student waits with has departed
	RemoveStudent Action = "remove-student"
	Place         Action = "place"
	Advance       Action = "advance"
	Publish       Action = "publish"
	Cancel        Action = "cancel"
	Reset         Action = "reset"
)

// What the office does to one limit: a teacher's own or, if the command has a Topic or a Type, that topic's or quota's.
const (
	SetCapacity    Action = "capacity"
	ImportCapacity Action = "import-capacity"
	RemoveTeacher  Action = "remove-teacher"
	WithdrawTopic  Action = "withdraw-topic"
	RemoveQuota    Action = "remove-quota"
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
	MaxBackups             = 9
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
	Topic     TopicID              // of that teacher, in a round by topic
	From      TeacherID            // Switch
	FromTopic TopicID              // Switch
	Choices   []Choice             // Choose, Restore
	Backups   []Choice             // Select: what to take if Teacher or Topic is full, best first
	AddSeat   bool                 // Assign: raise the limits that stand in its way
	Rejection *Rejection           // Bar: one to give back as it was
	Types     map[StudentID]string // Retype: each student's new type
	Type      string               // the quota meant by a command on a limit
	Capacity  int                  // SetCapacity, ImportCapacity
	Source    Source               // Place, Restore
	State     State                // Restore
	Reason    string               // the actor's own words
	Facts     EntryFacts           // for the journal, beside those that the ledger adds

	// Round and Versions, where given, are what the caller last saw. Versions go with Students.
	Round    string
	Versions []int64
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

// Named is every choice that the command names, empty ones too.
func (c *Command) Named(yield func(Choice) bool) {
	for _, list := range [...][]Choice{{c.Choice(), c.Left()}, c.Choices, c.Backups} {
		for _, choice := range list {
			if !yield(choice) {
				return
			}
		}
	}
}

// SetTeachers gives every choice that the command names the teacher that teacherOf finds for it.
func (c *Command) SetTeachers(teacherOf func(Choice) TeacherID) {
	c.Teacher, c.From = teacherOf(c.Choice()), teacherOf(c.Left())
	for _, list := range [...][]Choice{c.Choices, c.Backups} {
		for i, choice := range list {
			list[i].Teacher = teacherOf(choice)
		}
	}
}

// Wishes is the command's choice and then its backups.
func (c *Command) Wishes() []Choice { return append([]Choice{c.Choice()}, c.Backups...) }

// Fingerprint tells a copy of a request from another request under the same
// token. It is stored in the journal, so its definition must not change.
func (c *Command) Fingerprint() int64 {
	text := make([]byte, 0, 128)
	// A topic stands for its teacher, whom a server looks up and the request need not name.
	for _, part := range [...]string{string(c.Action), c.Choice().String(), c.Left().String(), c.Round} {
		text = append(append(text, part...), 0)
	}
	for _, id := range c.Students {
		text = append(append(text, id...), 1)
	}
	for _, choice := range c.Choices {
		text = append(append(text, choice.String()...), 2)
	}
	for _, choice := range c.Backups {
		text = append(append(text, choice.String()...), 3)
	}
	// What a switch's IDs name depends on the round, and a replay may come in another.
	if c.Action != Switch && (c.Topic != "" || (len(c.Choices) > 0 && c.Choices[0].Topic != "")) {
		text = append(text, 4)
	}
	for i, version := range c.Versions {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, version, 10)
	}
	hash := fnv.New64a()
	_, _ = hash.Write(text) // a hash never fails
	return int64(hash.Sum64() >> 1)
}
