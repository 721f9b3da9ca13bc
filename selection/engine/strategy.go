package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/panics"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	maxBatch = 1000 // under guard.MaxClaims
	// One batch writes its students while the other has the teachers and commits.
	batchSlots = 2
	// Strategies that decide one request at a time need many at once, as some sleep between attempts.
	lockingSlots  = 8
	retryingSlots = 64

	maxAttempts = 3
	retryPause  = 50 * time.Millisecond
	retryJitter = 20 * time.Millisecond
)

// strategy is one way to get a batch decided. Jobs that it does not answer stay Busy.
type strategy struct {
	name      selection.Strategy
	batchSize int
	slots     chan struct{} // one for each batch under way
	decide    func([]*job, *turn) error
	unguarded bool
}

func (e *Engine) newStrategies() map[selection.Strategy]*strategy {
	strategies := map[selection.Strategy]*strategy{}
	add := func(name selection.Strategy, batchSize, slots int, decide func([]*job, *turn) error) {
		strategies[name] = &strategy{name, batchSize, make(chan struct{}, slots), decide, name == selection.Naive}
	}
	alone := func(decide func(*job) error) func([]*job, *turn) error {
		return func(batch []*job, _ *turn) error { return decide(batch[0]) }
	}
	add(selection.Batch, maxBatch, batchSlots, e.batch)
	add(selection.Optimistic, 1, retryingSlots, alone(e.optimistic))
	add(selection.Pessimistic, 1, lockingSlots, alone(e.pessimistic))
	add(selection.RedisLock, 1, retryingSlots, alone(e.redisLock))
	add(selection.RedisStock, 1, retryingSlots, alone(e.redisStock))
	add(selection.Naive, 1, retryingSlots, alone(e.naive))
	return strategies
}

func (e *Engine) pessimistic(j *job) error { return e.attempt(store.Locking, j) }

func (e *Engine) optimistic(j *job) error { return e.attempt(store.LockFree, j) }

// attempt decides one job, trying again after a lost race while its caller still waits.
// After a lock timeout it leaves the retry to retryFailed, which first looks for the locked row.
func (e *Engine) attempt(access store.Access, j *job) error {
	for tries := 1; ; tries++ {
		err := e.transact(access, []*job{j}, (*store.Tx).Apply)
		pause := retryPause + rand.N(retryJitter)
		if !e.Store.Contended(err) || store.LockTimedOut(err) || tries == maxAttempts || time.Until(j.deadline) < pause {
			return err
		}
		e.Metrics.Retries.Inc()
		time.Sleep(pause)
	}
}

type applyFunc func(*store.Tx, ...*selection.Command) ([]selection.Outcome, error)

// transact decides jobs in one transaction, and gives them their answers only
// once it has committed. After a failed commit they stay Busy: its outcome is unknown.
func (e *Engine) transact(access store.Access, batch []*job, apply applyFunc) error {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	var outcomes []selection.Outcome
	// Catch a panic this early so that redis-stock gives back the seat that it took.
	err := panics.Catch(func() error {
		return e.Store.Decide(ctx, access, func(tx *store.Tx) (err error) {
			outcomes, err = apply(tx, commandsOf(batch)...)
			return err
		})
	})
	if err != nil {
		if isConflict(err) {
			e.Metrics.Conflicts.Add(1)
		}
		return err
	}
	e.Metrics.BatchSize.Observe(float64(len(batch)))
	for i, j := range batch {
		j.answer.Outcome = outcomes[i]
	}
	return nil
}

func commandsOf(batch []*job) []*selection.Command {
	commands := make([]*selection.Command, len(batch))
	for i, j := range batch {
		commands[i] = &j.Command
	}
	return commands
}

func isConflict(err error) bool { return errors.Is(err, store.ErrConflict) }

func (e *Engine) naive(j *job) error {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	outcome, err := e.Store.ApplyNaively(ctx, &j.Command)
	if err == nil {
		j.answer.Outcome = outcome
	}
	return err
}
