package engine

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection/guard"
)

// dispatch hands whatever has queued to the strategy as soon as it has room.
// There is no timer: a lone request goes at once, and a crowd makes a batch
// while the one before it commits.
func (e *Engine) dispatch() {
	last := newTurn(nil)
	last.end()
	for {
		select {
		case <-e.closing:
			return
		case first := <-e.queue:
			s := e.current.Load()
			s.slots <- struct{}{}
			batch, t := []*job{first}, newTurn(last)
			if s.batchSize > 1 {
				batch = e.gather(batch, last, s.batchSize)
				last, t.size = t, len(batch)
			}
			e.running.Go(func() { e.run(s, batch, t) })
		}
	}
}

// gather adds to a batch from the queue until the last batch is about to commit,
// or until this one is as large, and so worth starting beside it.
func (e *Engine) gather(batch []*job, last *turn, limit int) []*job {
	for waiting := true; waiting && len(batch) < max(last.size, minAhead); {
		select {
		case j := <-e.queue:
			batch = append(batch, j)
		case <-last.locked:
			waiting = false
		}
	}
	<-last.decided
	for len(batch) < limit && len(e.queue) > 0 {
		batch = append(batch, <-e.queue)
	}
	return batch
}

// run takes a batch through the guard and the strategy, and answers it.
func (e *Engine) run(s *strategy, batch []*job, t *turn) {
	now := time.Now()
	batch = slices.DeleteFunc(batch, func(j *job) bool { return !now.Before(j.deadline) }) // their callers have given up
	var admission guard.Admission
	if len(batch) > 0 && !s.unguarded {
		admission, batch = e.admit(batch)
	}
	var err error
	if len(batch) > 0 {
		err = s.decide(batch, t)
	}
	t.end()
	<-s.slots

	finish := func(done ...*job) {
		if !s.unguarded {
			admission.Release(claimsOf(done))
		}
		for _, j := range done {
			j.done <- struct{}{}
		}
	}
	if s.batchSize > 1 && (e.Store.Contended(err) || e.Store.BadData(err)) {
		// One locked or damaged row must not fail the others.
		for _, j := range batch {
			e.Metrics.Retries.Inc()
			e.running.Go(func() { e.report(e.pessimistic(j), j); finish(j) })
		}
		return
	}
	if err != nil {
		e.report(err, batch[0])
	}
	finish(batch...)
}

// admit answers the jobs that the guard refuses, and returns the rest.
func (e *Engine) admit(batch []*job) (guard.Admission, []*job) {
	admission := e.Guard.Admit(batch[0].Roster.Cohort, claimsOf(batch))
	admitted := batch[:0]
	for i, verdict := range admission.Verdicts {
		if j := batch[i]; verdict.Refusal == "" {
			admitted = append(admitted, j)
		} else {
			j.answer.Code, j.answer.RetryAfter = verdict.Refusal, verdict.RetryAfter
			j.done <- struct{}{}
		}
	}
	return admission, admitted
}

func claimsOf(batch []*job) []guard.Claim {
	claims := make([]guard.Claim, len(batch))
	for i, j := range batch {
		claims[i] = guard.Claim{Person: j.Actor, Token: j.Token.ID}
	}
	return claims
}

// report logs why a job stays Busy, unless it only lost a version check too often.
func (e *Engine) report(err error, j *job) {
	if err != nil && !isConflict(err) {
		e.complain.Do(func() {
			e.Log.Error("could not decide; answering busy", "request_id", j.RequestID, "error", err.Error())
		})
	}
}
