package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/duoselect/duoselect/selection"
)

// ErrConflict says that a row changed between its load and its write.
var ErrConflict = errors.New("a row was changed by another transaction")

// officeTimeout is how long a transaction other than a student's or
// teacher's keeps trying for its locks.
const officeTimeout = time.Minute

// querier is a pool, a connection or a transaction.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// Tx is one transaction. Its methods are the store's reads and writes.
type Tx struct {
	// Cohort is as the transaction found it, or last wrote it.
	Cohort selection.Cohort

	*dialect
	ctx      context.Context
	db       querier
	pipeline *pipeline  // nil but in a decision on MySQL
	alive    *keepAlive // nil but in any other transaction on MySQL
	// Lock clauses for the cohort, and for the rows of a decision.
	cohortLock, rowLock string
}

// on runs statements on db outside any transaction of its own.
func (s *Store) on(ctx context.Context, db querier) *Tx {
	return &Tx{dialect: s.dialect, ctx: ctx, db: db}
}

// View runs read on one consistent snapshot. It takes no lock and needs only SELECT.
func (s *Store) View(ctx context.Context, read func(*Tx) error) error {
	snapshot := &sql.TxOptions{ReadOnly: true}
	if s.mysql {
		snapshot.Isolation = sql.LevelRepeatableRead
	}
	return s.transact(ctx, s.reads, snapshot, func(tx *Tx) error { return s.withCohort(tx, read) })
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
			return s.withCohort(tx, change)
		})
	})
}

func (s *Store) withCohort(tx *Tx, then func(*Tx) error) error {
	if err := tx.loadCohort(); errors.Is(err, sql.ErrNoRows) {
		return noCohort(s.name)
	} else if err != nil {
		return fmt.Errorf("read the cohort in %s: %w", s.name, err)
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
		return fmt.Errorf("begin a transaction in %s: %w", s.name, err)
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
		return fmt.Errorf("commit in %s: %w", s.name, err)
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

// oneRow is a query that runs when its row is scanned.
type oneRow struct {
	tx    *Tx
	query string
	args  []any
}

func (tx *Tx) queryRow(query string, args ...any) oneRow { return oneRow{tx, query, args} }

func (r oneRow) Scan(dest ...any) error {
	r.tx.alive.beginStatement()
	defer r.tx.alive.endStatement()
	return r.tx.db.QueryRowContext(r.tx.ctx, r.query, r.args...).Scan(dest...)
}

// each calls scan on every row of a query. scan must not wait, since MySQL hears nothing meanwhile.
func (tx *Tx) each(query string, args []any, scan func(*sql.Rows) error) (err error) {
	tx.alive.beginStatement()
	defer tx.alive.endStatement()
	rows, err := tx.db.QueryContext(tx.ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	return scanAll(rows, scan)
}

func scanAll(rows *sql.Rows, scan func(*sql.Rows) error) error {
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// collect scans every row of a query into a T.
func collect[T any](tx *Tx, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	var all []T
	err := tx.each(query, args, func(rows *sql.Rows) error {
		var zero T
		all = append(all, zero)
		return scan(rows, &all[len(all)-1])
	})
	return all, err
}

// column collects a query of one column.
func column[T any](tx *Tx, query string, args ...any) ([]T, error) {
	return collect(tx, func(rows *sql.Rows, value *T) error { return rows.Scan(value) }, query, args...)
}
