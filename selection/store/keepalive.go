package store

import (
	"context"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// MySQL ends a connection that stays silent for silenceTimeout, and so frees the locks of a
// process that was suspended or cut off. A transaction that is only computing pings meanwhile.
const (
	silenceTimeout = 5 * time.Second
	pingInterval   = time.Second
	// A process may also stop in the middle of sending a statement or of reading its rows.
	silenceSettings = "wait_timeout = 5, net_read_timeout = 5, net_write_timeout = 5"
)

// ErrSuspended says that MySQL undid a transaction before it was asked to commit it.
var ErrSuspended = selection.Refusef(
	"this program was suspended (Ctrl-Z) or cut off in the middle of a transaction, so the database undid that transaction to let the round go on: run the command again")

// keepAlive pings inside one transaction. A nil one does nothing.
type keepAlive struct {
	ctx context.Context
	db  querier
	// Statements share inUse, since a ping must not come between the rows of one.
	inUse  sync.RWMutex
	stop   chan struct{}
	paused chan bool // once stopped: whether the pings ever fell far behind
}

func startKeepAlive(ctx context.Context, db querier) *keepAlive {
	k := &keepAlive{ctx: ctx, db: db, stop: make(chan struct{}), paused: make(chan bool, 1)}
	go k.run(time.Now())
	return k
}

func (k *keepAlive) run(last time.Time) {
	ticker := time.NewTicker(pingInterval)
	defer ticker.Stop()
	paused := false
	for stopped := false; !stopped; {
		select {
		case <-k.stop:
			stopped = true
		case <-ticker.C:
			if k.inUse.TryLock() {
				_ = k.ping() // the next statement meets the same failure
				k.inUse.Unlock()
			}
		}
		now := time.Now().Round(0) // the wall clock also counts a laptop's sleep
		paused = paused || now.Sub(last) > silenceTimeout-2*pingInterval
		last = now
	}
	k.paused <- paused
}

func (k *keepAlive) ping() error {
	_, err := k.db.ExecContext(k.ctx, "DO 0")
	return err
}

// during pings until run returns. If a pause has cost the transaction its
// connection, that is the error, whatever run made of it.
func (k *keepAlive) during(run func() error) (err error) {
	if k == nil {
		return run()
	}
	defer func() {
		close(k.stop)
		if <-k.paused && k.ping() != nil && k.ctx.Err() == nil {
			err = ErrSuspended
		}
	}()
	return run()
}

func (k *keepAlive) beginStatement() {
	if k != nil {
		k.inUse.RLock()
	}
}

func (k *keepAlive) endStatement() {
	if k != nil {
		k.inUse.RUnlock()
	}
}
