package engine

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/internal/panics"
	"github.com/duoselect/duoselect/selection/store"
)

// batchRun is one batch on its way from the guard to its answers.
type batchRun struct {
	*Engine
	strategy  *strategy
	turn      *turn
	admission *guard.Admission // nil unless the guard has been asked
}

// run takes a batch through the guard and the strategy, and answers it.
func (e *Engine) run(s *strategy, batch []*job, t *turn) {
	freeSlot := sync.OnceFunc(func() { t.end(); <-s.slots })
	defer freeSlot()
	r := &batchRun{Engine: e, strategy: s, turn: t}
	if batch = r.decidable(batch); len(batch) > 0 && !s.unguarded {
		batch = r.admit(batch)
	}
	if err := r.decide(batch); err != nil {
		r.retryFailed(batch, err) // in its slot, so that failures take no more connections
		return
	}
	freeSlot()
	r.finish(answered, batch)
}

// decidable hands back the jobs that are out of time or need a locked row, and returns the rest.
func (r *batchRun) decidable(batch []*job) []*job {
	var expired, blocked []*job
	now := time.Now()
	batch = slices.DeleteFunc(batch, func(j *job) bool {
		switch {
		case !now.Before(j.deadline):
			expired = append(expired, j)
		case r.locked.blocking(j) != nil:
			blocked = append(blocked, j)
		default:
			return false
		}
		return true
	})
	r.finish(answered, expired)
	r.finish(setAside, blocked)
	return batch
}

// admit answers the jobs that the guard refuses, and returns the rest.
func (r *batchRun) admit(batch []*job) []*job {
	r.admission = new(r.Guard.Admit(batch[0].Roster.Cohort, claimsOf(batch)))
	admitted := batch[:0]
	for i, verdict := range r.admission.Verdicts {
		if j := batch[i]; verdict.Refusal == "" {
			admitted = append(admitted, j)
		} else {
			j.answer.Code, j.answer.RetryAfter = verdict.Refusal, verdict.RetryAfter
			j.done <- answered
		}
	}
	return admitted
}

func (r *batchRun) decide(batch []*job) error {
	defer r.turn.end()
	if len(batch) == 0 {
		return nil
	}
	return panics.Catch(func() error { return r.strategy.decide(batch, r.turn) })
}

// retryFailed decides what it can of a batch that failed with err. Unless it finds
// locked rows to blame, it tries each half, until the job at fault is alone.
// The jobs' deadlines bound it, and their receipts make a second try harmless.
func (r *batchRun) retryFailed(batch []*job, err error) {
	timedOut := store.LockTimedOut(err)
	switch half := len(batch) / 2; {
	case timedOut && r.findLocked(batch):
		r.retry(batch)
	case half > 0 && !store.Unreachable(err):
		r.retry(batch[:half])
		r.retry(batch[half:])
	case timedOut:
		r.report(err, batch[0])
		r.retry(batch)
	case r.strategy.batchSize > 1 && r.Store.Contended(err):
		// The strategies that take one job at a time have had their retries by now.
		r.report(r.pessimistic(batch[0]), batch[0])
		r.finish(answered, batch)
	default:
		r.report(err, batch[0])
		r.finish(answered, batch)
	}
}

func (r *batchRun) retry(batch []*job) {
	if batch = r.decidable(batch); len(batch) == 0 {
		return
	}
	r.Metrics.Retries.Inc()
	if err := r.decide(batch); err != nil {
		r.retryFailed(batch, err)
		return
	}
	r.finish(answered, batch)
}

// finish ends the jobs' leases, and then hands them back to their callers.
func (r *batchRun) finish(how result, batch []*job) {
	if r.admission != nil {
		r.admission.Release(claimsOf(batch))
	}
	for _, j := range batch {
		j.done <- how
	}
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
	log := func() {
		e.Log.Error("could not decide; answering busy", "request_id", j.RequestID, "error", err.Error())
	}
	if _, panicked := errors.AsType[*panics.Error](err); panicked {
		e.panicLog.Do(log)
	} else if err != nil && !isConflict(err) {
		e.errorLog.Do(log)
	}
}
