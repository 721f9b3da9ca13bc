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
	// that they wait with. It is empty once every choice is struck.
	Teacher    TeacherID
	Topic      TopicID // of that teacher, in a round by topic
	Version    int64
	Choices    []Choice // best first; kept with a seat that came from them
	RejectedBy Rejections
	Source     Source // empty without a seat
	// Round and Since say when the record last moved. Confirming a seat that is
	// already held leaves them, so for a seat they say when it was taken.
	Round int64
	Since time.Time

	// The rest comes from the rosters, and is not stored with the record.
	Major string
	// Departed is the choices whose teachers were removed. Past the deadline they stay on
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

// Choice is what the student holds or waits with, if anything.
func (r Record) Choice() Choice { return Choice{r.Teacher, r.Topic} }

// Rank is the place of choice on the student's list, from 1, or 0 if absent.
func (r Record) Rank(choice Choice) int { return slices.Index(r.Choices, choice) + 1 }

// MayAsk reports whether the student is eligible for the teacher.
func (r Record) MayAsk(t Teacher) bool {
	return t.Takes(r.Major) && !r.RejectedBy.Bar(Choice{Teacher: t.ID})
}

// Standing is the record as its teacher and the office see it.
func (r Record) Standing() Standing { return Standing{r.State, r.Teacher, r.Version} }

// MovedAfterDeadline reports whether a teacher or the office has acted on the
// record since the round closed to students.
func (r Record) MovedAfterDeadline(round Round) bool {
	return r.Round == round.ID && !r.Since.Before(round.Closes)
}

// MarkDeparted sets Departed from the teachers who were removed.
func (r *Record) MarkDeparted(removed map[TeacherID]bool) {
	r.Departed = nil
	for _, choice := range r.Choices {
		if removed[choice.Teacher] {
			r.Departed = append(r.Departed, choice)
		}
	}
}

// nextChoice is the choice after the one that the student waits with.
func (r Record) nextChoice() Choice {
	if rank := r.Rank(r.Choice()); rank > 0 {
		return r.choiceAfter(rank)
	}
	return Choice{}
}

// choiceAfter is the best choice below rank whose teacher is still in the cohort, if any.
func (r Record) choiceAfter(rank int) Choice {
	for _, choice := range r.Choices[rank:] {
		if !slices.Contains(r.Departed, choice) {
			return choice
		}
	}
	return Choice{}
}
