package history

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A Token numbers an idempotency token within its storm, from 1. The token
// itself is a secret and is never recorded. Another system has none, which is 0.
type Token uint32

// A Request is one HTTP request and its answer. Times count from the start of the storm.
type Request struct {
	Scheduled, Sent, Answered time.Duration
	Answer
	Token   Token
	Student plan.Student
	// Teacher is the one asked for, left, or deciding; From is the one that a switch leaves.
	// In a round by topic, a student's own request has topics here.
	Teacher, From plan.Choice
	Status        uint16
	Op            plan.Op
	Server        uint8
	Replayed      bool
}

// Latency counts from the scheduled time, so that waiting to be sent shows.
func (r *Request) Latency() time.Duration { return r.Answered - r.Scheduled }

// An Answer is the part of a reply that must be the same for every copy of a token.
type Answer struct {
	// Version, Held and State are the student's after the decision, unless State is NoState.
	// A `me` has them too. For a list, Version numbers one of the storm's Listings, from 1.
	Version int64
	Held    plan.Choice
	State   State
	Code    Code
	Limit   Limit
	Flaw    Flaw
}

// A Limit is the kind that a `full` answer names.
type Limit uint8

// The limits, the widest first.
const (
	NoLimit Limit = iota
	TeacherLimit
	QuotaLimit
	TopicLimit
)

var limitNames = []string{"", "teacher", "quota", "topic"}

func (l Limit) String() string { return limitNames[l] }

// ParseLimit returns the limit with this name.
func ParseLimit(name string) (Limit, error) {
	return parse[Limit](limitNames, name, "unknown limit %q")
}

// A Code is an outcome or error code of the API, or one of four for no usable reply.
type Code uint8

// The codes, in three bands: final, worth sending again, and malformed.
const (
	OK Code = iota
	Full
	AlreadySelected
	NotHeld
	AlreadyConfirmed
	NotEligible
	RoundClosed
	Stale
	TokenExpired
	UnknownTeacher
	UnknownTopic
	UnknownStudent

	InFlight
	RateLimited
	Busy
	NoReply
	BadReply
	NotSent
	Unknown

	BadRequest
	TokenMissing
	TokenInvalid
	TokenReused
	Unauthorized
	Forbidden
)

var codeNames = []string{
	"ok", "full", "already_selected", "not_held", "already_confirmed", "not_eligible",
	"round_closed", "stale", "token_expired", "unknown_teacher", "unknown_topic", "unknown_student",
	"in_flight", "rate_limited", "busy", "no_reply", "bad_reply", "not_sent", "unknown",
	"bad_request", "token_missing", "token_invalid", "token_reused", "unauthorized", "forbidden",
}

func (c Code) String() string { return codeNames[c] }

// Final reports whether the answer settles its token for good.
func (c Code) Final() bool { return c < InFlight }

// Retryable reports whether the same request should be sent again.
func (c Code) Retryable() bool { return c >= InFlight && c < BadRequest }

// Unclear reports whether another system may or may not have done what was asked.
func (c Code) Unclear() bool { return c == NoReply || c == Unknown }

// Failure reports whether the service failed the caller, as opposed to
// answering or telling them to slow down.
func (c Code) Failure() bool { return c >= Busy }

// ParseCode returns the code with this name.
func ParseCode(name string) (Code, error) {
	return parse[Code](codeNames, name, "unknown code %q")
}

// A State is a student's state as an answer told it.
type State uint8

// The states.
const (
	NoState State = iota
	Init
	Selecting
	Selected
	Confirmed
)

var stateNames = []string{"", "INIT", "SELECTING", "SELECTED", "CONFIRMED"}

func (s State) String() string { return stateNames[s] }

// HoldsSeat reports whether a student in this state takes up a seat.
func (s State) HoldsSeat() bool { return s >= Selected }

// ParseState returns the state with this name.
func ParseState(name string) (State, error) {
	return parse[State](stateNames, name, "unknown state %q")
}

func parse[T ~uint8](names []string, name string, unknown selection.Phrase) (T, error) {
	i := slices.Index(names, name)
	if i < 0 {
		return 0, selection.Refusef(unknown, name)
	}
	return T(i), nil
}
