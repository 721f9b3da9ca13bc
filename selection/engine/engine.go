// Package engine takes requests for decisions from a queue, through the guard,
// to the store. Nothing is answered before it is committed.
package engine

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	// Patience is how long a caller waits before getting Busy. Its decision may
	// still commit; the receipt then settles the retry.
	Patience = 1500 * time.Millisecond
	maxQueue = 8192
)

// Config is what an engine works with. Redis may be nil.
type Config struct {
	Store   *store.Store
	Guard   *guard.Guard
	Redis   *guard.Redis
	Metrics *metrics.Metrics
	Log     *slog.Logger
}

// Engine decides requests with its current strategy.
type Engine struct {
	Config
	queue      chan *job
	strategies map[selection.Strategy]*strategy
	current    atomic.Pointer[strategy]
	aheadFrom  atomic.Int64 // when batches may work ahead again, in Unix nanoseconds
	closing    chan struct{}
	running    sync.WaitGroup
	complain   rate.Sometimes // an outage fails every batch, and one line a second says so
}

// Roster names the people and codes against which a caller was signed in.
type Roster struct {
	Cohort  string
	Version int64
}

// RosterOf is the cohort's present roster.
func RosterOf(c selection.Cohort) Roster { return Roster{c.ID, c.RosterVersion} }

// Answer is an outcome, and what the caller should do next.
type Answer struct {
	selection.Outcome
	RetryAfter time.Duration
	// Outdated means that nothing was decided, because the roster has changed
	// and the caller's sign-in must be checked again.
	Outdated bool
}

// job is one request on its way through the engine.
type job struct {
	selection.Command
	roster   Roster
	deadline time.Time
	answer   Answer // Busy until something better is known
	done     chan struct{}
	timer    *time.Timer
}

var jobs = sync.Pool{New: func() any { return &job{done: make(chan struct{}, 1), timer: time.NewTimer(Patience)} }}

var busy = Answer{Outcome: selection.Outcome{Code: selection.Busy}}

// New starts an engine on the batch strategy.
func New(config Config) *Engine {
	e := &Engine{Config: config, queue: make(chan *job, maxQueue), closing: make(chan struct{}), complain: rate.Sometimes{Interval: time.Second}}
	e.strategies = e.newStrategies()
	e.current.Store(e.strategies[selection.Batch])
	e.Metrics.GaugeFunc("queue_depth", "Requests waiting for a transaction.", func() float64 { return float64(len(e.queue)) })
	e.running.Go(e.dispatch)
	return e
}

// Strategy is the strategy in use.
func (e *Engine) Strategy() selection.Strategy { return e.current.Load().name }

// SetStrategy applies to requests not yet begun; those begun end as they began.
func (e *Engine) SetStrategy(name selection.Strategy, cohort selection.Cohort) error {
	if err := name.Check(cohort, e.Redis != nil); err != nil {
		return fmt.Errorf("cannot use the strategy %q: %w", name, err)
	}
	e.current.Store(e.strategies[name])
	return nil
}

// Submit answers cmd within Patience of its arrival. A full queue is Busy at once.
func (e *Engine) Submit(cmd *selection.Command, roster Roster) Answer {
	j := jobs.Get().(*job)
	j.Command, j.roster, j.deadline, j.answer = *cmd, roster, cmd.At.Add(Patience), busy
	select {
	case e.queue <- j:
	default:
		jobs.Put(j)
		return busy
	}
	j.timer.Reset(time.Until(j.deadline))
	select {
	case <-j.timer.C:
		return busy // j is still the engine's, so it is not reused
	case <-j.done:
		j.timer.Stop()
		answer := j.answer
		jobs.Put(j)
		return answer
	}
}

// Close waits for transactions under way. Call it once every Submit has returned.
func (e *Engine) Close() {
	close(e.closing)
	e.running.Wait()
}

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
	admission := e.Guard.Admit(batch[0].roster.Cohort, claimsOf(batch))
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
