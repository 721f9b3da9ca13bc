package site

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/guard"
)

var errRefusalsSpent = selection.Refusef(
	"This request would be refused, and this account has had %d refusals today, so no more are explained or recorded. A request that can succeed still does: reload the page to see what is open to you.",
	guard.DailyRefusals)

// Answer is the engine's answer, with the reason where its code alone does not tell.
type Answer struct {
	engine.Answer
	Reason error
}

// rushSize is how many callers must be waiting for decisions to make a rush.
const rushSize = 32

// inRush tells the overview's scans of the whole cohort to wait, if they can.
func (s *Site) inRush() bool { return s.deciding.Load() >= rushSize }

// Submit has the engine decide cmd. In a live cohort it holds the caller to the
// day's ceiling on refusals, so that a stuck client cannot fill the journal. A
// rehearsal has none, since a storm is refused far more often than any person.
func (s *Site) Submit(cmd *selection.Command, cohort *selection.Cohort) Answer {
	s.deciding.Add(1)
	defer s.deciding.Add(-1)
	if err := s.findTeachers(cmd, cohort.ID); err != nil {
		return s.notSubmitted(cmd, err)
	}
	live := !cohort.IsRehearsal()
	var wait time.Duration
	if live {
		wait = s.Guard.RefusalWait(cohort.ID, cmd.Actor, cmd.At)
	}
	cmd.RefusalsSpent = wait > 0
	answer := Answer{Answer: s.Engine.Submit(cmd)}
	switch {
	case answer.Code == selection.RateLimited && answer.RetryAfter == 0: // the ceiling refused it: the rate limit would have set a wait
		answer.RetryAfter, answer.Reason = wait, errRefusalsSpent
	case live && answer.Code.Final() && answer.Code != selection.OK && !answer.Replayed:
		s.Guard.CountRefusal(cohort.ID, cmd.Actor, cmd.At)
	}
	return answer
}
