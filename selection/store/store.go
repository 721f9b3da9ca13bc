// Package store keeps a cohort in SQLite or MySQL. Its queries are written
// once; a dialect holds the little in which the two differ.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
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
	group                     *group      // nil unless the URL has several hosts
	upgraded                  bool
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
	listColumns  string
	transient    func(error) bool // a retry of the whole transaction may succeed
	duplicate    func(error) bool // a unique key refused a row
}

// Open opens the cohort at url: a SQLite path or a mysql:// URL. It upgrades
// one that an older release wrote, and creates nothing.
func Open(ctx context.Context, url string) (*Store, error) {
	return open(ctx, url, nil, (*Store).migrate)
}

// OpenToRead is Open for a caller that changes nothing. It refuses a cohort
// that needs an upgrade, since that may be a backup.
func OpenToRead(ctx context.Context, url string) (*Store, error) {
	return open(ctx, url, nil, func(s *Store, _ context.Context) error { return needsUpgrade(s.name) })
}

func open(ctx context.Context, url string, budget *Budget, ifOld func(*Store, context.Context) error) (*Store, error) {
	s, err := connect(ctx, url, false, budget)
	if err != nil {
		return nil, err
	}
	if err := s.requireCohort(ctx, ifOld); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Create opens the database at url, making it and its tables where they are
// missing. It may hold no cohort yet: CreateCohort makes one.
func Create(ctx context.Context, url string) (*Store, error) {
	s, err := connect(ctx, url, true, nil)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func connect(ctx context.Context, url string, create bool, budget *Budget) (*Store, error) {
	switch {
	case strings.HasPrefix(url, "mysql://"):
		return connectMySQL(ctx, url, create, budget)
	case !IsSQLitePath(url):
		return nil, selection.Refusef("--db must be a SQLite path or mysql://user:password@host:port/name")
	}
	return connectSQLite(ctx, url, create)
}

func (s *Store) requireCohort(ctx context.Context, ifOld func(*Store, context.Context) error) error {
	state, err := s.schemaState(ctx, s.reads)
	if err != nil {
		return err
	}
	if state.format == 0 || !slices.Contains(state.tables, "cohort") {
		return cmp.Or(s.CheckSupported(ctx), noCohort(s.name))
	}
	if !state.isCurrent() {
		if found, err := s.on(ctx, s.reads).hasCohort(); err != nil || !found {
			return cmp.Or(err, noCohort(s.name))
		}
		if err := ifOld(s, ctx); err != nil {
			return err
		}
	}
	return s.View(ctx, func(*Snapshot) error { return nil })
}

// ErrNeedsUpgrade is in OpenToRead's refusal of an old or half-upgraded cohort.
var ErrNeedsUpgrade = errors.New("needs an upgrade")

type needsUpgradeError struct{ error }

func (e needsUpgradeError) Unwrap() []error { return []error{e.error, ErrNeedsUpgrade} }

func needsUpgrade(name string) error {
	return needsUpgradeError{selection.Refusef(
		"%s was written by an older release, and a command that only reads never upgrades it: back it up, or copy it if it is a backup, then run `duoselect upgrade`; select-serve and commands that write also upgrade it", name)}
}

// ErrNoCohort is in every error that says that there is no cohort to open.
var ErrNoCohort = errors.New("no cohort")

type noCohortError struct{ error }

func (e noCohortError) Unwrap() []error { return []error{e.error, ErrNoCohort} }

func noCohort(name string) error {
	return noCohortError{selection.Refusef(
		"there is no duoselect cohort in %s: check --db, or create one with `duoselect init`, `duoselect seed import` or `duoselect seed`", name)}
}

// String names the database, without its password.
func (s *Store) String() string { return s.name }

// Upgraded reports whether opening the database also upgraded an older release's cohort.
func (s *Store) Upgraded() bool { return s.upgraded }

// IsMySQL reports whether the database is MySQL or MariaDB.
func (s *Store) IsMySQL() bool { return s.mysql }

// Close closes the database.
func (s *Store) Close() error {
	defer s.group.close()
	// The writer goes last, so that it can fold SQLite's log into the file.
	if err := errors.Join(s.reads.Close(), closeWriter(s.updates), s.decisions.Close()); err != nil {
		return selection.Errorf("close %s: %w", s.name, err)
	}
	return nil
}
