// Package api holds the wire types of the HTTP service, for the server and its clients.
package api

import (
	_ "embed"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Prefix begins every route of the API. A decision's route is Prefix and its action.
const Prefix = "/api/v1/"

// OpenAPI describes every route.
//
//go:embed openapi.yaml
var OpenAPI []byte

// Headers of a decision and its answer.
const (
	HeaderToken     = "Idempotency-Key"
	HeaderReplayed  = "Idempotent-Replayed"
	HeaderRequestID = "X-Request-Id"
	// HeaderNextToken is a fresh token, which also comes with a sign-in and with me.
	HeaderNextToken = "Next-Token"
)

// SignIn asks for a session. With Cookie, it comes as an HttpOnly cookie instead of in the body.
type SignIn struct {
	Role   selection.Role `json:"role"`
	ID     string         `json:"id"`
	Code   string         `json:"code"`
	Cookie bool           `json:"cookie,omitempty"`
}

// Session answers SignIn.
type Session struct {
	Session   string    `json:"session,omitempty"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Token is an idempotency token.
type Token struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Round is the latest round. Before the first, its phase is "none" and it has no name or times.
type Round struct {
	Name       string          `json:"name"`
	Mode       selection.Mode  `json:"mode,omitempty"`
	Phase      selection.Phase `json:"phase"`
	Opens      *time.Time      `json:"opens,omitempty"`
	Closes     *time.Time      `json:"closes,omitempty"`
	MaxChoices int             `json:"max_choices,omitempty"`
	Zone       string          `json:"zone,omitempty"`
	Now        time.Time       `json:"now"`
	Rehearsal  bool            `json:"rehearsal"`
}

// Teachers is the teacher list.
type Teachers struct {
	Teachers []Teacher `json:"teachers"`
}

// Teacher is one teacher and their seats.
type Teacher struct {
	ID         selection.TeacherID `json:"id"`
	Name       string              `json:"name"`
	Capacity   int                 `json:"capacity"`
	Remain     int                 `json:"remain"`
	Department string              `json:"department,omitempty"`
	Areas      string              `json:"areas,omitempty"`
	Majors     []string            `json:"majors,omitempty"`
}

// Seats is the part of the teacher list that changes, for pages that refresh it.
type Seats struct {
	// Roster changes when the rest of the teacher list may have, and Round when the round has.
	Round  string                      `json:"round"`
	Roster string                      `json:"roster"`
	Remain map[selection.TeacherID]int `json:"remain"`
}

// Me is the caller. A student has a state; a teacher has seats.
type Me struct {
	Role selection.Role `json:"role"`
	ID   string         `json:"id"`
	Name string         `json:"name"`

	Major   string                `json:"major,omitempty"`
	State   selection.State       `json:"state,omitempty"`
	Teacher selection.TeacherID   `json:"teacher_id"`
	Version int64                 `json:"version"`
	Choices []selection.TeacherID `json:"choices,omitempty"`

	Capacity *int `json:"capacity,omitempty"`
	Remain   *int `json:"remain,omitempty"`
}

// Applicants is one page of a teacher's students. Next, if set, is the "after" of the next page.
type Applicants struct {
	Applicants []Applicant         `json:"applicants"`
	Total      int                 `json:"total"`
	Next       selection.StudentID `json:"next,omitempty"`
}

// Applicant is a student who waits with a teacher or holds one of their seats.
type Applicant struct {
	ID      selection.StudentID `json:"student_id"`
	Name    string              `json:"name"`
	Major   string              `json:"major"`
	Grade   *float64            `json:"grade,omitempty"`
	Rank    int                 `json:"rank,omitempty"`
	State   selection.State     `json:"state"`
	Version int64               `json:"version"`
}

// Decision is the body of every route that returns an Outcome. Each route uses some of the fields.
type Decision struct {
	Teacher  selection.TeacherID   `json:"teacher_id,omitempty"`
	From     selection.TeacherID   `json:"from,omitempty"`
	To       selection.TeacherID   `json:"to,omitempty"`
	Teachers []selection.TeacherID `json:"teacher_ids,omitempty"`
	Student  selection.StudentID   `json:"student_id,omitempty"`
	Students []selection.StudentID `json:"student_ids,omitempty"`
	Round    string                `json:"round,omitempty"`
	Version  *int64                `json:"version,omitempty"`
}

// Outcome answers a Decision. An error is an Outcome with only a code and a message.
type Outcome struct {
	Code    selection.Code      `json:"code"`
	Message string              `json:"message"`
	State   selection.State     `json:"state,omitempty"`
	Teacher selection.TeacherID `json:"teacher_id,omitempty"`
	Version int64               `json:"version,omitempty"`
	Student selection.StudentID `json:"student_id,omitempty"`
}

// Account is who asks to sign in. Like an import, it ignores white space around the ID.
func (s SignIn) Account() (selection.Actor, error) {
	account := selection.Actor{Role: s.Role, ID: strings.TrimSpace(s.ID)}
	switch {
	case !s.Role.SignsIn():
		return account, selection.Refusef("role must be student, teacher or office")
	case account.ID == "" || s.Code == "":
		return account, selection.Refusef("give an id and a code")
	}
	return account, nil
}

// Command is what actor asks for by sending d to the route of action.
func (d *Decision) Command(action selection.Action, actor selection.Actor) (selection.Command, error) {
	cmd := selection.Command{Action: action, Actor: actor, Round: d.Round, Version: d.Version}
	switch action {
	case selection.Confirm, selection.Reject:
		if cmd.Teacher, cmd.Students = selection.TeacherID(actor.ID), d.Students; d.Student != "" {
			cmd.Students = append(cmd.Students, d.Student)
		}
		return cmd, cmd.Validate()
	case selection.Switch:
		cmd.From, cmd.Teacher = d.From, d.To
	case selection.Choose:
		cmd.Choices = selection.ChoicesOf(d.Teachers...)
	default:
		cmd.Teacher = d.Teacher
	}
	cmd.Students = []selection.StudentID{selection.StudentID(actor.ID)}
	return cmd, cmd.Validate()
}
