package store

import (
	"context"
	"os"
	"time"

	"github.com/duoselect/duoselect/selection/internal/wait"
)

// A long step of the office, such as a large import, holds the locks that every decision needs.
// Its heartbeat tells the probe of each server that the holder is at work, and not suspended or forgotten.
const (
	heartbeatInterval = 250 * time.Millisecond
	// heartbeatLimit is far above the slowest measured step. One that takes longer counts as an outage.
	heartbeatLimit = time.Minute
)

// withHeartbeat wraps a change that runs with its locks held. Most end before their first beat.
func (s *Store) withHeartbeat(change func(*Tx) error) func(*Tx) error {
	return func(tx *Tx) error {
		ctx, stop := context.WithTimeout(tx.ctx, heartbeatLimit)
		defer stop()
		go func() {
			for wait.For(ctx, heartbeatInterval) {
				_ = s.beat(ctx) // without it the probe fails, as it should
			}
		}()
		return change(tx)
	}
}

// beat leaves a mark outside the step's transaction. SQLite admits no second writer, so there it is the file's time.
func (s *Store) beat(ctx context.Context) error {
	if !s.mysql {
		return os.Chtimes(s.file.path, time.Time{}, time.Now())
	}
	_, err := s.on(ctx, s.decisions).exec("REPLACE INTO lease (name, holder, expires) VALUES ('heartbeat', '', ?)", micros(time.Now()))
	return err
}

// lastBeat is only ever compared with an earlier one, so clocks need not agree.
func (s *Store) lastBeat(ctx context.Context) (at int64, err error) {
	if s.mysql {
		err = s.reader(ctx).queryRow("SELECT COALESCE(MAX(expires), 0) FROM lease WHERE name = 'heartbeat'").Scan(&at)
		return at, err
	}
	info, err := os.Stat(s.file.path)
	if err != nil {
		return 0, err
	}
	return micros(info.ModTime()), nil
}

// awaitHeartbeat reports whether a step beat before ctx ended. It asks nothing at first, since most probes end sooner.
func (s *Store) awaitHeartbeat(ctx context.Context) bool {
	earlier, known := int64(0), false
	for wait.For(ctx, heartbeatInterval/2) {
		if at, err := s.lastBeat(ctx); err == nil {
			if known && at != earlier {
				return true
			}
			earlier, known = at, true
		}
	}
	return false
}
