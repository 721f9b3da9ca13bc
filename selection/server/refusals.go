package server

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/guard"
)

var errRefusalsSpent = selection.Refusef(
	"This request would be refused, and this account has had %d refusals today, so no more are explained or recorded. A request that can succeed still does: reload the page to see what is open to you.",
	guard.DailyRefusals)

// submit has the engine decide cmd. In a live cohort it holds the caller to the
// day's ceiling on refusals, so that a stuck client cannot fill the journal. A
// rehearsal has none, since a storm is refused far more often than any person.
func (s *Server) submit(cmd *selection.Command, cohort *selection.Cohort) verdict {
	live := !cohort.IsRehearsal()
	var wait time.Duration
	if live {
		wait = s.Guard.RefusalWait(cohort.ID, cmd.Actor, cmd.At)
	}
	cmd.RefusalsSpent = wait > 0
	v := verdict{Answer: s.Engine.Submit(cmd), actor: cmd.Actor}
	switch {
	case v.Code == selection.RateLimited && v.RetryAfter == 0: // the ledger's, since the guard's has a wait
		v.RetryAfter, v.reason = wait, errRefusalsSpent
	case live && v.Code.Final() && v.Code != selection.OK && !v.Replayed:
		s.Guard.CountRefusal(cohort.ID, cmd.Actor, cmd.At)
	}
	return v
}
