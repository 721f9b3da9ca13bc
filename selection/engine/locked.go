package engine

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection/store"
)

// warnAfter is how long a row must stay locked to be named in the log.
const warnAfter = 2 * time.Second

// lockedRows is the rows that were found locked after a lock timeout. Jobs that
// need one stay out of transactions, where they would hold up everyone else.
type lockedRows struct {
	mu      sync.RWMutex
	rows    map[store.Row]*lockedRow
	watched bool // by one goroutine, for as long as there are rows
}

type lockedRow struct {
	freed chan struct{}
	found time.Time
	// Only the watching goroutine uses these.
	awaited time.Time
	warned  bool
}

func (l *lockedRows) count() int {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return len(l.rows)
}

// blocking returns a locked row that j needs, or nil.
func (l *lockedRows) blocking(j *job) *lockedRow {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if len(l.rows) == 0 {
		return nil
	}
	for _, row := range store.RowsOf(&j.Command) {
		if locked := l.rows[row]; locked != nil {
			return locked
		}
	}
	return nil
}

// await waits until j needs no locked row. It reports false if j's time runs out first.
func (l *lockedRows) await(j *job) bool {
	for row := l.blocking(j); row != nil; row = l.blocking(j) {
		select {
		case <-row.freed:
		case <-j.timer.C:
			return false
		}
	}
	return true
}

// add notes rows, and reports whether the caller is to start watching them.
func (l *lockedRows) add(rows []store.Row) (watch bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rows == nil {
		l.rows = map[store.Row]*lockedRow{}
	}
	for _, row := range rows {
		if l.rows[row] == nil {
			l.rows[row] = &lockedRow{freed: make(chan struct{}), found: time.Now()}
		}
	}
	watch, l.watched = !l.watched, true
	return watch
}

// toWatch returns a copy of the rows. If there are none, the caller stops watching.
func (l *lockedRows) toWatch() map[store.Row]*lockedRow {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watched = len(l.rows) > 0
	return maps.Clone(l.rows)
}

// free wakes the jobs that wait for row.
func (l *lockedRows) free(row store.Row) {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.rows[row].freed)
	delete(l.rows, row)
}

// findLocked notes which of the batch's rows are locked, and reports whether any is.
// Some may only be in another batch, and are freed as soon as that ends.
func (e *Engine) findLocked(batch []*job) bool {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	rows, err := e.Store.LockedAmong(ctx, store.RowsOf(commandsOf(batch)...))
	e.report(err, batch[0])
	if len(rows) > 0 && e.locked.add(rows) {
		e.running.Go(e.watchLocked)
	}
	return len(rows) > 0
}

// watchLocked frees rows as their locks are released, on one connection however many there are.
func (e *Engine) watchLocked() {
	for rows := e.locked.toWatch(); len(rows) > 0; rows = e.locked.toWatch() {
		var still []store.Row
		e.logPanic(func() { still = e.stillLocked(rows) })
		for _, row := range still {
			if locked := rows[row]; !locked.warned && time.Since(locked.found) >= warnAfter {
				locked.warned = true
				e.errorLog.Do(func() {
					e.Log.Warn("another transaction keeps a row locked; only requests that need it get busy", "row", row.String())
				})
			}
			delete(rows, row)
		}
		for row := range rows {
			e.locked.free(row)
		}
	}
}

// stillLocked queues for one row, each in its turn, and then looks at the others.
// Only queueing shows that a row which passes from batch to batch is not stuck.
// After an error no row counts as locked, so that the jobs meet the error themselves.
func (e *Engine) stillLocked(rows map[store.Row]*lockedRow) []store.Row {
	select {
	case <-e.closing:
		return nil
	default:
	}
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	others := slices.SortedFunc(maps.Keys(rows), func(a, b store.Row) int { return rows[a].awaited.Compare(rows[b].awaited) })
	next := others[0]
	rows[next].awaited = time.Now()
	if !store.LockTimedOut(e.Store.AwaitRow(ctx, next)) {
		others = others[1:]
	}
	locked, _ := e.Store.LockedAmong(ctx, others)
	return locked
}
