package selection

import (
	"slices"
	"time"
)

// TakesRankings reports whether teachers may see, and put in order, everyone who listed them.
func (r Round) TakesRankings(now time.Time) bool {
	return r.Mode == Ranked && r.Phase(now) == PhaseClosed
}

// Listed reports whether a student's list in this round names the teacher, at any rank.
func (r Round) Listed(record Record, teacher TeacherID) bool {
	return record.Round == r.ID && slices.ContainsFunc(record.Choices, Choice{Teacher: teacher}.Covers)
}

// Introduces reports whether a student has reached a teacher, who may then read their statement.
func (r Round) Introduces(record Record, teacher TeacherID, now time.Time) bool {
	_, rejected := record.RejectedBy.LastAnswer(teacher, r.ID)
	return record.Seat() == teacher || rejected ||
		(!r.HidesApplicants(now) && r.Reaches(record, teacher)) ||
		(r.TakesRankings(now) && r.Listed(record, teacher))
}

// CheckRanking refuses a teacher's ranking unless it names, once each, only students who listed them.
// It need not name them all.
func (r Round) CheckRanking(ranking []StudentID, listed map[StudentID]bool, now time.Time) error {
	if !r.TakesRankings(now) {
		return Refusef("The ranking was not saved: students can be put in order only from a ranked round's deadline until it ends.")
	}
	seen := make(map[StudentID]bool, len(ranking))
	for _, student := range ranking {
		if seen[student] {
			return Refusef("The ranking was not saved: it names %q twice.", student)
		} else if !listed[student] {
			return Refusef("The ranking was not saved: %.64q is not among the students who listed you. Read them again.", student)
		}
		seen[student] = true
	}
	return nil
}
