package store

import (
	"context"
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// rowSource is the half of a querier that reads.
type rowSource interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Snapshot reads the cohort as one transaction sees it, and has no way to write.
// Its methods, in the files read_*.go, are the store's queries.
type Snapshot struct {
	// Cohort is as the transaction found it, or last wrote it.
	Cohort selection.Cohort

	*dialect
	ctx      context.Context
	source   rowSource
	pipeline *pipeline  // nil but in a decision on MySQL
	alive    *keepAlive // nil but in any other transaction on MySQL
	// Lock clauses for the cohort, and for the rows of a decision. A View has none.
	cohortLock, rowLock string
}

// reader runs queries outside any transaction, and leaves Cohort empty.
func (s *Store) reader(ctx context.Context) *Snapshot {
	return &Snapshot{dialect: s.dialect, ctx: ctx, source: s.reads}
}

// View runs read on one consistent snapshot. It takes no lock and needs only SELECT.
func (s *Store) View(ctx context.Context, read func(*Snapshot) error) error {
	options := &sql.TxOptions{ReadOnly: true}
	if s.mysql {
		options.Isolation = sql.LevelRepeatableRead
	}
	return s.transact(ctx, s.reads, options, func(tx *Tx) error {
		return s.withCohort(tx, func(tx *Tx) error { return read(tx.Snapshot) })
	})
}

// errTableRebuilt is MySQL's answer when a table is rebuilt under a snapshot,
// as restoring a key does.
const errTableRebuilt = 1412

// Inspect is View for an audit, which may run beside the repair of a key.
// read starts afresh if that spoils its snapshot.
func (s *Store) Inspect(ctx context.Context, read func(*Snapshot) error) error {
	err := s.View(ctx, read)
	if mysqlNumberIn(errTableRebuilt)(err) || s.transient(err) {
		err = s.View(ctx, read)
	}
	return err
}
