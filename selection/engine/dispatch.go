package engine

import "github.com/duoselect/duoselect/selection/internal/panics"

// dispatch hands whatever has queued to the strategy as soon as it has room.
// There is no timer: a lone request goes at once, and a crowd makes a batch
// while the one before it commits.
func (e *Engine) dispatch() {
	last := endedTurn()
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
			e.running.Go(func() { e.logPanic(func() { e.run(s, batch, t) }) })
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

// logPanic runs work, and logs its panic if it has one.
func (e *Engine) logPanic(work func()) {
	if err := panics.Catch(func() error { work(); return nil }); err != nil {
		e.Log.Error("the engine panicked", "error", err.Error())
	}
}
