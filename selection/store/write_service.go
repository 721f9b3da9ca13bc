package store

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

// SetStrategy tells every server on this database to use strategy, and returns the one before.
func (tx *Tx) SetStrategy(strategy selection.Strategy) (before selection.Strategy, err error) {
	if err := tx.queryRow("SELECT strategy FROM service" + tx.updateLock).Scan(&before); err != nil {
		return "", err
	}
	_, err = tx.exec("UPDATE service SET strategy = ?, switches = switches + 1", string(strategy))
	return before, err
}

// SignOut ends one session on every server.
func (s *Store) SignOut(ctx context.Context, session auth.Session, now time.Time) error {
	return s.UpdateShared(ctx, func(tx *Tx) error {
		// The counter's lock puts sign-outs in commit order, so a reader misses none.
		if _, err := tx.exec("UPDATE service SET sign_outs = sign_outs + 1"); err != nil {
			return err
		}
		if _, err := tx.exec("DELETE FROM sign_out WHERE expires < ?", micros(now)); err != nil {
			return err
		}
		_, err := tx.exec("INSERT INTO sign_out (seq, session_id, expires) SELECT sign_outs, ?, ? FROM service",
			int64(session.ID), micros(session.Expires))
		return err
	})
}

// Announce lists a server as running until expires, and forgets those long gone.
func (s *Store) Announce(ctx context.Context, server Server, expires time.Time) error {
	return s.transact(ctx, s.decisions, nil, func(tx *Tx) error {
		if _, err := tx.exec("DELETE FROM server WHERE id = ? OR expires < ?", server.ID, micros(expires.Add(-time.Hour))); err != nil {
			return err
		}
		_, err := tx.exec("INSERT INTO server (id, host, address, strategy, has_redis, expires) VALUES (?, ?, ?, ?, ?, ?)",
			server.ID, server.Host, server.Address, string(server.Strategy), server.HasRedis, micros(expires))
		return err
	})
}
