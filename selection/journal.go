package selection

import "time"

// Entry is one row of the journal: the receipt to replay, the history that
// answers a complaint, and the audit's evidence.
type Entry struct {
	ID        int64 // set by the store; it orders one student's entries
	At        time.Time
	Round     int64
	RequestID string
	// Token and Fingerprint stand on the first entry of a decision only.
	Token       TokenID
	Fingerprint int64

	Actor   Role
	Action  Action
	Student StudentID
	Teacher TeacherID // the teacher asked for or acted on
	From    TeacherID // the teacher whose seat was left for another, or whom a switch named
	Choices []TeacherID
	Detail  string // the reason given, or how a seat was placed

	Code Code
	// After is the student's record once decided. On a refusal it is what the
	// caller was shown, which may be less.
	After Standing
}

// Receipt is what must be known of an earlier decision to repeat its answer.
type Receipt struct {
	Fingerprint int64
	Code        Code
	Student     StudentID
	After       Standing
}

func (r Receipt) outcome(cmd *Command) Outcome {
	switch {
	case len(cmd.Students) <= 1:
		return Outcome{Code: r.Code, Standing: r.After}
	case r.Code == OK:
		return Outcome{Code: OK}
	}
	return Outcome{Code: r.Code, Student: r.Student}
}
