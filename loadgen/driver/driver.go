// Package driver separates the runner from how one system is spoken to. The
// runner decides what is sent and when; a driver knows the routes, sessions and answers.
package driver

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A Driver speaks to the system under test. For each storm the runner calls
// Reset, signs people in, calls Open, sends the plan and calls Audit.
type Driver interface {
	// Connect checks that the system may be stormed, and returns who can take part.
	Connect(context.Context) (*plan.Cohort, error)
	// Use names the cohort whose positions stand in later calls, and signs everyone out.
	Use(*plan.Cohort)
	// Reset empties the seats, and returns the state that the plan starts from.
	Reset(context.Context, *plan.Plan) (*history.Audit, error)
	// Open starts the plan's round.
	Open(context.Context, *plan.Plan) (Deadline, error)
	// Audit reads the present state.
	Audit(context.Context) (*history.Audit, error)
	SignedIn(Person) bool
	// Conn returns a new connection to server n, modulo the number of servers.
	Conn(n int) Conn
	// Sent counts the HTTP requests attempted so far.
	Sent() int64
}

// A ListReader is a Driver that reads lists of teachers or topics.
type ListReader interface {
	// Listings are the distinct lists since the last Reset. No call may be under way.
	Listings() []history.Listing
}

// A Deadline bounds, by this machine's clock, the moment at which the round closes.
type Deadline struct{ Earliest, Latest time.Time }

// A Conn is one connection, dialled when it is first needed. It is not safe for concurrent use.
type Conn interface {
	// Dial connects now, so that the next call leaves without delay.
	Dial() error
	// Do sends the call exactly once. After a call with no reply, the next goes to another server.
	Do(context.Context, *Call) Reply
	// Server is the server that the next call goes to.
	Server() int
	Close()
}

// A Call is one thing that a person asks of the system.
type Call struct {
	Op      plan.Op
	Student plan.Student
	// Teacher is the one asked for, left, or deciding; From is the one that a switch leaves.
	// In a round by topic, a student's own call has topics here.
	Teacher, From plan.Choice
	// List is that of a Choices call, or the backups of a Select.
	List []plan.Choice
	// Token is the secret that an earlier reply brought.
	Token string
	// Ready, when set, waits for the rest of the call's burst. A driver that
	// needs several requests calls it just before the one that decides.
	Ready func()
}

// A Person is a student or a teacher. The other field is plan.Nobody.
type Person struct {
	Student plan.Student
	Teacher plan.Teacher
}

// Sender is the person in whose session the call is made.
func (c *Call) Sender() Person {
	if c.Student == plan.Nobody || c.Op.ByTeacher() {
		return Person{plan.Nobody, c.Teacher}
	}
	return Person{c.Student, plan.Nobody}
}

// A Reply is what became of a call.
type Reply struct {
	history.Answer
	Status   int
	Replayed bool
	// Token is the result of FetchToken, or a spare one that came with another answer.
	Token string
	// Err says why there is no usable answer. It is kept as evidence, so it holds no secret.
	Err error
	// Fatal is set when Err would happen again, so that the storm must stop.
	Fatal bool
}

// Coded returns a reply that tells nothing of the student's state.
func Coded(code history.Code) Reply {
	return Reply{Answer: history.Answer{Code: code, Held: plan.Nobody}}
}

// Sleep reports whether d passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
