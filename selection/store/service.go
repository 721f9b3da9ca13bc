package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

// Pulse is the little that a server reads often, to learn what else to read again.
type Pulse struct {
	Cohort   selection.Cohort
	Strategy selection.Strategy
	Switches int64 // how often the strategy was set, even to what it was
	SignOuts int64
}

// Pulse reads the pulse in one statement.
func (s *Store) Pulse(ctx context.Context) (p Pulse, err error) {
	row := s.reads.QueryRowContext(ctx, "SELECT v.strategy, v.switches, v.sign_outs, "+cohortColumns+" FROM service v, "+cohortJoin)
	if err := scanCohort(row, &p.Cohort, &p.Strategy, &p.Switches, &p.SignOuts); err != nil {
		return p, fmt.Errorf("read the cohort in %s: %w", s.name, err)
	}
	return p, nil
}

// SetStrategy tells every server on this database to use strategy.
func (s *Store) SetStrategy(ctx context.Context, strategy selection.Strategy) error {
	return s.UpdateShared(ctx, func(tx *Tx) error {
		_, err := tx.exec("UPDATE service SET strategy = ?, switches = switches + 1", string(strategy))
		return err
	})
}

// SigningKey is the key of the cohort's sessions and tokens.
func (tx *Tx) SigningKey() (key []byte, err error) {
	err = tx.queryRow("SELECT signing_key FROM cohort").Scan(&key)
	return key, err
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

// SignOutsAfter lists the sessions ended since the pulse counted seen of them.
func (s *Store) SignOutsAfter(ctx context.Context, seen int64) ([]auth.SessionID, error) {
	return column[auth.SessionID](s.on(ctx, s.reads), "SELECT session_id FROM sign_out WHERE seq > ?", seen)
}

// RowLockWaits is how often any transaction on the MySQL server has waited for a row. It is 0 on SQLite.
func (s *Store) RowLockWaits(ctx context.Context) (waits int64, err error) {
	if !s.mysql {
		return 0, nil
	}
	var name string
	err = s.reads.QueryRowContext(ctx, "SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_waits'").Scan(&name, &waits)
	return waits, err
}

// DurabilityWarnings names each setting under which a crash could lose an acknowledged seat.
func (s *Store) DurabilityWarnings(ctx context.Context) (warnings []string, err error) {
	if !s.mysql {
		return nil, nil
	}
	var flushLog, syncBinlog int
	var binlog sql.NullBool
	const query = "SELECT @@global.innodb_flush_log_at_trx_commit, @@global.sync_binlog, @@global.log_bin"
	if err := s.reads.QueryRowContext(ctx, query).Scan(&flushLog, &syncBinlog, &binlog); err != nil {
		return nil, fmt.Errorf("read the durability settings of %s: %w", s.name, err)
	}
	if flushLog != 1 {
		warnings = append(warnings, fmt.Sprintf("innodb_flush_log_at_trx_commit is %d: set it to 1", flushLog))
	}
	if binlog.Bool && syncBinlog != 1 {
		warnings = append(warnings, fmt.Sprintf("sync_binlog is %d: set it to 1", syncBinlog))
	}
	return warnings, nil
}
