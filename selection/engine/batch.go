package engine

import (
	"errors"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	// minAhead is the smallest batch for which working ahead is worth its extra round trip.
	minAhead = 32
	// A forecast goes wrong when another server takes a teacher's last seats, as it soon will again.
	pauseAfterMisjudging = time.Second
)

// turn is a batch's place in the line. The next batch is gathered once this one
// is decided, and takes its teachers once this one has them.
type turn struct {
	before *turn // nil once this turn has ended, so that the line does not grow
	size   int
	seats  store.Seats // only its own unless it worked ahead, so that no forecast outlives a pause

	decided, locked chan struct{}
	decide, lock    func() // close them, once
}

func newTurn(before *turn) *turn {
	t := &turn{before: before, decided: make(chan struct{}), locked: make(chan struct{})}
	t.decide, t.lock = sync.OnceFunc(func() { close(t.decided) }), sync.OnceFunc(func() { close(t.locked) })
	return t
}

// endedTurn is what the first turn follows.
func endedTurn() *turn {
	t := newTurn(nil)
	t.end()
	return t
}

func (t *turn) Expected() store.Seats { return t.before.seats }

// Decided takes over the forecast of the batch before, which is done with it.
func (t *turn) Decided(seats store.Seats) {
	t.seats = t.before.seats.Update(seats)
	t.decide()
}

func (t *turn) Await() { <-t.before.locked }

// end lets the next batch go on, whatever became of this one.
func (t *turn) end() {
	t.before = nil
	t.decide()
	t.lock()
}

func (t *turn) ended() bool { return t.before == nil }

// batch decides many jobs in one transaction. On MySQL a large one works ahead,
// beside the one before; SQLite has one writer, so there is nothing to gain.
// A retry has lost its turn, and keeps to the plain order.
func (e *Engine) batch(batch []*job, t *turn) error {
	if e.Store.IsMySQL() && !t.ended() && len(batch) >= minAhead && time.Now().UnixNano() >= e.aheadFrom.Load() {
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
		if t.ended() || !e.Store.IsMySQL() {
			return tx.Apply(commands...)
		}
		// Otherwise the next batch would read these teachers before this commit,
		// and every batch after it would inherit the error and be decided twice.
		outcomes, seats, err := tx.ApplyWithSeats(commands...)
		t.seats = seats
		return outcomes, err
	})
}
