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

	Actor   Actor // its ID is empty in the office's and repairs' entries of format 1
	Action  Action
	Student StudentID
	Teacher TeacherID // the teacher asked for or acted on
	From    TeacherID // the teacher whose seat was left for another, or whom a switch named
	// Topic and FromTopic go with those teachers, in a round by topic.
	Topic, FromTopic TopicID
	Choices          []Choice
	// WereFull is the other choices of a select with backups that had no seat, best first.
	WereFull []Choice
	Facts    EntryFacts
	Reason   string // the actor's own words
	// LegacyText is the sentence that format 1 stored in place of Facts and Reason.
	LegacyText string

	Code Code
	// After is the student's record once decided. On a refusal it is what the
	// caller was shown, which may be less.
	After Standing
}

// Choice is what was asked for or acted on.
func (e *Entry) Choice() Choice { return Choice{e.Teacher, e.Topic} }

// Left is the choice that was given up for another.
func (e *Entry) Left() Choice { return Choice{e.From, e.FromTopic} }

// Receipt is what must be known of an earlier decision to repeat its answer.
type Receipt struct {
	Fingerprint int64
	Code        Code
	Why         Why
	Student     StudentID
	After       Standing
}

func (r Receipt) outcome(cmd *Command) Outcome {
	switch {
	case cmd.Action == Undo && r.After.Teacher != cmd.Teacher && len(cmd.Students) == 1:
		return Outcome{Code: r.Code, Why: r.Why} // where the student has gone is not the teacher's to know
	case len(cmd.Students) <= 1:
		return Outcome{Code: r.Code, Why: r.Why, Standing: r.After}
	case r.Code == OK:
		return Outcome{Code: OK}
	}
	return Outcome{Code: r.Code, Why: r.Why, Student: r.Student}
}
