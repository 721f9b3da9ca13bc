package selection

import (
	"slices"
	"time"
)

// Source says how a seat was obtained.
type Source string

// The sources.
const (
	FromRush    Source = "rush"
	FromRanked  Source = "ranked" // a teacher accepted the student's choice
	FromApply   Source = "apply"  // a teacher accepted the student's application
	FromStable  Source = "stable"
	FromOptimal Source = "optimal"
	FromFill    Source = "fill"
	FromOffice  Source = "office"
)

// Record is one student's place in the cohort. Its slices are shared between
// copies, so rules replace them and never write into them.
type Record struct {
	Student StudentID
	State   State
	// Teacher holds the student's seat or, in state Selecting, is the choice
	// that they wait with. It is empty for one who sits out the rest of a pass.
	Teacher    TeacherID
	Topic      TopicID // of that teacher, in a round by topic
	Version    int64
	Choices    []Choice // best first; kept with a seat that came from them
	RejectedBy Rejections
	// Type is the student's, under which a seat counts. It is kept here too, so that a decision reads no roster.
	Type   string
	Source Source // empty without a seat
	// Round and Since say when the record last moved. Confirming a seat that is
	// already held leaves them, so for a seat they say when it was taken.
	Round int64
	Since time.Time

	// The rest comes from the rosters, and is not stored with the record.
	Major string
	// Departed is the choices that were removed or withdrawn. Past the deadline they stay on
	// the list, because editing only the lists of those still waiting would tell them so.
	Departed []Choice
}

// Seat is the teacher whose seat the student holds, if any.
func (r Record) Seat() TeacherID {
	if r.State.HoldsSeat() {
		return r.Teacher
	}
	return ""
}

// HeldSeat is the whole of the seat that the student holds, or else zero.
func (r Record) HeldSeat() Seat {
	if r.State.HoldsSeat() {
		return Seat{r.Choice(), r.Type}
	}
	return Seat{}
}

// Choice is what the student holds or waits with, if anything.
func (r Record) Choice() Choice { return Choice{r.Teacher, r.Topic} }

// Rank is the place of choice on the student's list, from 1, or 0 if absent.
func (r Record) Rank(choice Choice) int { return slices.Index(r.Choices, choice) + 1 }

// Ineligible is why the student may not ask for a teacher and their topic, which
// may be nil. It is empty if they may.
func (r Record) Ineligible(t Teacher, topic *Topic) Cause {
	choice := Choice{Teacher: t.ID}
	if topic != nil {
		choice.Topic = topic.ID
	}
	switch {
	case !t.Takes(r.Major):
		return CauseMajor
	case topic != nil && !topic.TakesMajor(r.Major):
		return CauseTopicMajor
	case topic != nil && !topic.TakesType(r.Type):
		return CauseTopicType
	case r.RejectedBy.Bar(choice):
		return CauseRejected
	}
	return ""
}

// MayAsk reports whether the student is eligible for the teacher, whatever their topics.
func (r Record) MayAsk(t Teacher) bool { return r.Ineligible(t, nil) == "" }

// Standing is the record as its teacher and the office see it.
func (r Record) Standing() Standing { return Standing{r.State, r.Teacher, r.Topic, r.Version} }

// MovedAfterDeadline reports whether a teacher or the office has acted on the
// record since the round closed to students.
func (r Record) MovedAfterDeadline(round Round) bool {
	return r.Round == round.ID && !r.Since.Before(round.Closes)
}

// MarkDeparted sets Departed from the teachers who were removed and the topics that are not approved.
func (r *Record) MarkDeparted(gone map[Choice]bool) {
	r.Departed = nil
	for _, choice := range r.Choices {
		if gone[choice] || gone[Choice{Teacher: choice.Teacher}] {
			r.Departed = append(r.Departed, choice)
		}
	}
}
