package selection

import "slices"

// A note puts something on record, and moves no seat.

// Notes on the current round.
const (
	CreateRound  Action = "create-round"
	EditRound    Action = "edit-round"
	CloseRound   Action = "close-round"
	AdvanceRound Action = "advance-round"
	PlaceRound   Action = "place-round"
	PublishRound Action = "publish-round"
	CancelRound  Action = "cancel-round"
)

// Amendments are notes on a change to a person that can decide a seat, or who may ask for one.
const (
	AmendGrade  Action = "grade"
	AmendMajor  Action = "major"
	AmendMajors Action = "majors" // those that a teacher takes
	ReplaceCode Action = "code"   // has no values, since a code is secret
)

// Notes on what teachers write, and the office's review of it.
const (
	ProposeTopic Action = "propose-topic"
	ApproveTopic Action = "approve-topic"
	DeclineTopic Action = "decline-topic"
	RankStudents Action = "rank-students"
)

// Other notes.
const (
	PassOver   Action = "pass-over"   // a placement left a student without a seat
	BringBack  Action = "bring-back"  // a removed person is in the cohort again
	Reinstate  Action = "reinstate"   // the same, as an exception and not by a roster
	KeepAnswer Action = "keep-answer" // a repair left a token with its first answer
	RestoreKey Action = "restore-key"
	// LegacyNote is every note of format 1, which has only its text.
	LegacyNote Action = "note"
)

var (
	amendments = []Action{AmendGrade, AmendMajor, AmendMajors, ReplaceCode}
	otherNotes = []Action{
		CreateRound, EditRound, CloseRound, AdvanceRound, PlaceRound, PublishRound, CancelRound,
		PassOver, BringBack, Reinstate, KeepAnswer, RestoreKey, ApproveTopic, DeclineTopic,
	}
	teachersNotes = []Action{ProposeTopic, RankStudents}
)

// Amends reports whether the action is an amendment.
func (a Action) Amends() bool { return slices.Contains(amendments, a) }

// IsNote reports whether the action is a note that may be written.
func (a Action) IsNote() bool {
	return a.Amends() || slices.Contains(otherNotes, a) || slices.Contains(logNotes, a) || slices.Contains(teachersNotes, a)
}
