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
	Name          string          `json:"name"`
	Mode          selection.Mode  `json:"mode,omitempty"`
	Phase         selection.Phase `json:"phase"`
	Opens         *time.Time      `json:"opens,omitempty"`
	Closes        *time.Time      `json:"closes,omitempty"`
	MaxChoices    int             `json:"max_choices,omitempty"`
	By            string          `json:"by,omitempty"`
	MinChoices    int             `json:"min_choices,omitempty"`
	MaxPerTeacher int             `json:"max_per_teacher,omitempty"`
	HideGrades    bool            `json:"hide_grades,omitempty"`
	// Pass and PassSince are given from the deadline of a ranked round until it ends.
	Pass      int        `json:"pass,omitempty"`
	PassSince *time.Time `json:"pass_since,omitempty"`
	Zone      string     `json:"zone,omitempty"`
	Now       time.Time  `json:"now"`
	Rehearsal bool       `json:"rehearsal"`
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
	Quotas     []Quota             `json:"quotas,omitempty"`
}

// Quota is a teacher's seats for one type of student.
type Quota struct {
	Type     string `json:"type"`
	Capacity int    `json:"capacity"`
	Remain   int    `json:"remain"`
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
	Type    string                `json:"type,omitempty"`
	Topic   selection.TopicID     `json:"topic_id,omitempty"`
	Topics  []selection.TopicID   `json:"topic_ids,omitempty"` // of Choices, in a round by topic
	// Incomplete marks a list that is shorter than the round asks for.
	Incomplete bool `json:"incomplete,omitempty"`
	// Full is the limit that now has no seat for an open application.
	Full selection.LimitKind `json:"full,omitempty"`

	Quotas   []Quota `json:"quotas,omitempty"`
	Capacity *int    `json:"capacity,omitempty"`
	Remain   *int    `json:"remain,omitempty"`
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
	Type    string              `json:"type,omitempty"`
	Topic   selection.TopicID   `json:"topic_id,omitempty"`
	Grade   *float64            `json:"grade,omitempty"`
	Rank    int                 `json:"rank,omitempty"`
	State   selection.State     `json:"state"`
	Version int64               `json:"version"`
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
