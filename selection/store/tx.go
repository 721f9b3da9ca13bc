package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/duoselect/duoselect/selection"
)

// ErrConflict says that a row changed between its load and its write.
var ErrConflict = selection.Errorf("a row was changed by another transaction")

// officeTimeout is how long a transaction other than a student's or
// teacher's keeps trying for its locks.
const officeTimeout = time.Minute

// querier is a pool, a connection or a transaction.
type querier interface {
	rowSource
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// Tx is a transaction that may write. Its own methods, in the files write_*.go, are the store's
// writes. It reads through its Snapshot, which also sees what it has written.
type Tx struct {
	*Snapshot
	db querier
	// Refused is set by a change that commits only to journal its own refusal.
	Refused bool
}

// on runs statements on db outside any transaction of its own.
func (s *Store) on(ctx context.Context, db querier) *Tx {
	return &Tx{Snapshot: &Snapshot{dialect: s.dialect, ctx: ctx, source: db}, db: db}
}

// Update runs change with the cohort locked against every other change, and
// commits if it returns nil. It runs change again after a lost race for a lock,
// so change must have no effect outside tx that it cannot repeat.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	return s.update(ctx, s.updateLock, change)
}

// UpdateShared is Update for a change that may run beside decisions, since it
// touches seats through Apply alone.
func (s *Store) UpdateShared(ctx context.Context, change func(*Tx) error) error {
	return s.update(ctx, s.shareLock, change)
}

func (s *Store) update(ctx context.Context, cohortLock string, change func(*Tx) error) error {
	return s.retry(ctx, func() error {
		return s.transact(ctx, s.updates, nil, func(tx *Tx) error {
			tx.cohortLock, tx.rowLock = cohortLock, s.updateLock
			return s.withCohort(tx, s.withHeartbeat(confirmed(ctx, change)))
		})
	})
}

func (s *Store) withCohort(tx *Tx, then func(*Tx) error) error {
	if err := tx.loadCohort(); errors.Is(err, sql.ErrNoRows) {
		return noCohort(s.name)
	} else if err != nil {
		return selection.Errorf("read the cohort in %s: %w", s.name, err)
	}
	return then(tx)
}

// beginner is a pool or a connection.
type beginner interface {
	BeginTx(ctx context.Context, options *sql.TxOptions) (*sql.Tx, error)
}

func (s *Store) transact(ctx context.Context, db beginner, options *sql.TxOptions, run func(*Tx) error) (err error) {
	if err := s.file.check(); err != nil {
		return err
	}
	defer func() {
		s.noteFullDisk(err)
		err = s.explainReadOnly(ctx, err)
	}()
	sqlTx, err := db.BeginTx(ctx, options)
	if err != nil {
		return selection.Errorf("begin a transaction in %s: %w", s.name, err)
	}
	// A lock wait undoes only its statement, so the rest is always rolled back.
	defer sqlTx.Rollback()
	tx := s.on(ctx, sqlTx)
	if s.mysql {
		tx.alive = startKeepAlive(ctx, sqlTx)
	}
	if err := tx.alive.during(func() error { return run(tx) }); err != nil {
		return err
	}
	if err := sqlTx.Commit(); err != nil {
		return selection.Errorf("commit in %s: %w", s.name, err)
	}
	return nil
}

func (s *Store) retry(ctx context.Context, attempt func() error) error {
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: 5 * time.Millisecond, MaxInterval: 200 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.5,
	}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := attempt()
		if err != nil && !s.transient(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(officeTimeout))
	return err
}

// Contended reports whether err is a lost race, which a retry may win.
func (s *Store) Contended(err error) bool {
	return errors.Is(err, ErrConflict) || s.transient(err) || s.duplicate(err)
}

func (tx *Tx) exec(query string, args ...any) (rows int64, err error) {
	tx.alive.beginStatement()
	defer tx.alive.endStatement()
	result, err := tx.db.ExecContext(tx.ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
