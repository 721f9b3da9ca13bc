// Package store keeps a cohort in SQLite or MySQL. Its queries are written
// once; a dialect holds the little in which the two differ.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/duoselect/duoselect/selection"
)

// Store is an open database.
type Store struct {
	*dialect
	// The pools are apart so that reads and the office's long transactions
	// cannot take the connections that decisions need.
	decisions, updates, reads *sql.DB
	name                      string
	file                      *openedFile // nil on MySQL
	lastFullDisk              atomic.Pointer[failedWrite]
}

// dialect is all that differs between the databases.
type dialect struct {
	mysql bool
	ddl   *strings.Replacer
	// Lock clauses. SQLite needs none: its one writer holds the whole file.
	shareLock, updateLock string
	// rowsPerWrite is 1 where a prepared statement costs less than parsing a long one.
	rowsPerWrite int
	listTables   string
	transient    func(error) bool // a retry of the whole transaction may succeed
	duplicate    func(error) bool // a unique key refused a row
}

// Open opens the cohort at url: a SQLite path or a mysql:// URL. It creates nothing.
func Open(ctx context.Context, url string) (*Store, error) {
	s, err := connect(ctx, url, false)
	if err != nil {
		return nil, err
	}
	if err := s.requireCohort(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Create opens the database at url, making it and its tables where they are
// missing. It may hold no cohort yet: CreateCohort makes one.
func Create(ctx context.Context, url string) (*Store, error) {
	s, err := connect(ctx, url, true)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func connect(ctx context.Context, url string, create bool) (*Store, error) {
	switch scheme, _, isURL := strings.Cut(url, "://"); {
	case isURL && scheme == "mysql":
		return connectMySQL(ctx, url, create)
	case isURL || url == "" || strings.Contains(url, "@tcp(") || strings.HasPrefix(url, "mysql:"):
		return nil, selection.Refusef("--db must be a SQLite path or mysql://user:password@host:port/name")
	}
	return connectSQLite(ctx, url, create)
}

func (s *Store) requireCohort(ctx context.Context) error {
	version, err := s.schemaVersion(ctx, s.reads)
	switch {
	case err != nil:
		return err
	case version == 0:
		return cmp.Or(s.CheckSupported(ctx), noCohort(s.name))
	case version < len(migrations):
		if err := s.migrate(ctx); err != nil {
			return err
		}
	}
	return s.View(ctx, func(*Tx) error { return nil })
}

// ErrNoCohort is in every error that says that there is no cohort to open.
var ErrNoCohort = errors.New("no cohort")

type noCohortError struct{ error }

func (e noCohortError) Unwrap() []error { return []error{e.error, ErrNoCohort} }

func noCohort(name string) error {
	return noCohortError{selection.Refusef(
		"there is no duoselect cohort in %s: check --db, or create one with `duoselect seed` or `duoselect seed import`", name)}
}

// String names the database, without its password.
func (s *Store) String() string { return s.name }

// IsMySQL reports whether the database is MySQL or MariaDB.
func (s *Store) IsMySQL() bool { return s.mysql }

// Close closes the database.
func (s *Store) Close() error {
	// The writer goes last, so that it can fold SQLite's log into the file.
	if err := errors.Join(s.reads.Close(), closeWriter(s.updates), s.decisions.Close()); err != nil {
		return fmt.Errorf("close %s: %w", s.name, err)
	}
	return nil
}
