package engine

import (
	"errors"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	// minAhead is the smallest batch for which working ahead is worth reading its teachers twice.
	minAhead = 32
	// A forecast goes wrong when another server takes a teacher's last seats, as it soon will again.
	pauseAfterMisjudging = time.Second
)

// turn is a batch's place in the line. The next batch is gathered once this one
// is decided, and takes its teachers once this one has them.
type turn struct {
	before *turn // nil once this turn has ended, so that the line does not grow
	size   int
	seats  store.Seats

	decided, locked chan struct{}
	decideOnce      sync.Once
	lockOnce        sync.Once
}

func newTurn(before *turn) *turn {
	return &turn{before: before, decided: make(chan struct{}), locked: make(chan struct{})}
}

func (t *turn) Expected() store.Seats { return t.before.seats }

func (t *turn) Decided(seats store.Seats) {
	t.decideOnce.Do(func() { t.seats = seats; close(t.decided) })
}

func (t *turn) Await() { <-t.before.locked }

// end lets the next batch go on, whatever became of this one.
func (t *turn) end() {
	t.Decided(nil)
	t.lockOnce.Do(func() { t.before = nil; close(t.locked) })
}

// batch decides many jobs in one transaction. On MySQL a large one works ahead,
// beside the one before; SQLite has one writer, so there is nothing to gain.
func (e *Engine) batch(batch []*job, t *turn) error {
	if e.Store.IsMySQL() && len(batch) >= minAhead && time.Now().UnixNano() >= e.aheadFrom.Load() {
		err := e.transact(store.Locking, batch, func(tx *store.Tx, commands ...*selection.Command) ([]selection.Outcome, error) {
			defer t.end()
			return tx.ApplyAhead(t, commands...)
		})
		if !errors.Is(err, store.ErrMisjudged) {
			return err
		}
		e.Metrics.Retries.Inc()
		e.aheadFrom.Store(time.Now().Add(pauseAfterMisjudging).UnixNano())
	}
	return e.transact(store.Locking, batch, func(tx *store.Tx, commands ...*selection.Command) ([]selection.Outcome, error) {
		defer t.end()
		return tx.Apply(commands...)
	})
}
