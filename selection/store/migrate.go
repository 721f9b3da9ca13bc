package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/duoselect/duoselect/selection"
)

// The steps that goose runs. A fresh database takes the same ones.
const (
	tablesStep = 10*Format + iota
	rowsStep
)

// migrate brings a new, old or half-upgraded database to the current format.
func (s *Store) migrate(ctx context.Context) error {
	err := s.retry(ctx, func() error {
		// Asked of a reader first, so that a database that is not ours stays untouched.
		state, err := s.schemaState(ctx, s.reads)
		if err != nil || state.isCurrent() {
			return refusal(err)
		}
		if slices.Contains(state.tables, "cohort") {
			if s.upgraded, err = s.on(ctx, s.reads).hasCohort(); err != nil {
				return err
			}
		}
		if err := s.withSchemaLock(ctx, s.beginMigration); err != nil {
			return err
		}
		return s.runSteps(ctx)
	})
	if refused, ok := errors.AsType[migrationRefusedError](err); ok {
		return refused.error
	}
	switch {
	case err == nil:
		return nil
	case mysqlNumberIn(errDatabaseDenied, errTableDenied)(err):
		return selection.Refusef("this account may not set up or upgrade the tables in %s (%w): run `duoselect upgrade` once, or the first `seed`, with an account that also has CREATE, ALTER and INDEX, such as duoselect_admin in grants.sql", s.name, err)
	}
	return selection.Refusef("cannot set up the tables in %s: %w", s.name, err)
}

// migrationRefusedError is an error that already names its cause and the next step.
type migrationRefusedError struct{ error }

func (e migrationRefusedError) Unwrap() error { return e.error }

func refusal(err error) error {
	if err == nil {
		return nil
	}
	return migrationRefusedError{err}
}

// beginMigration raises the format, so that the old release refuses the database from here on.
func (s *Store) beginMigration(tx *Tx) error {
	state, err := s.schemaState(tx.ctx, tx.db)
	if err != nil || state.isCurrent() {
		return refusal(err)
	}
	if err := s.refuseOldServers(tx, state); err != nil {
		return err
	}
	// The tables come first: an account that may not create them must not lock the old release out.
	// Goose would make its own, but cannot recover if MySQL commits that without the row for step 0.
	for _, statement := range []string{
		"CREATE TABLE IF NOT EXISTS " + formatTable + " (version INTEGER NOT NULL PRIMARY KEY)",
		"CREATE TABLE IF NOT EXISTS " + stepTable +
			" (id {serial}, version_id BIGINT NOT NULL, is_applied BOOLEAN NOT NULL, tstamp TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP) {table}",
		"REPLACE INTO " + stepTable + " (id, version_id, is_applied) VALUES (1, 0, TRUE)",
	} {
		if _, err := tx.exec(tx.ddl.Replace(statement)); err != nil {
			return err
		}
	}
	_, err = tx.exec("REPLACE INTO "+formatTable+" (version) VALUES (?)", Format)
	return err
}

// refuseOldServers takes any running server for an old one, since none of this release starts before the upgrade ends.
func (s *Store) refuseOldServers(tx *Tx, state schemaState) error {
	if !slices.Contains(state.tables, "server") || !slices.Contains(state.tables, "lease") {
		return nil
	}
	servers, err := collect(tx, func(rows *sql.Rows, server *string) error {
		var host, address string
		err := rows.Scan(&host, &address)
		*server = host + " (" + address + ")"
		return err
	}, "SELECT host, address FROM server WHERE expires > ? ORDER BY host, address", micros(time.Now()))
	if err != nil {
		return err
	}
	if len(servers) == 0 {
		return s.refuseOldWatcher(tx)
	}
	return refusal(selection.Refusef("%s cannot be upgraded while the old release serves it on %s: stop every old select-serve and try again; one that was killed is listed for six more seconds", s.name, strings.Join(servers, ", ")))
}

// refuseOldWatcher finds a `reconcile --watch`, which repairs seats, by its lease.
func (s *Store) refuseOldWatcher(tx *Tx) error {
	var leases int
	if err := tx.queryRow("SELECT COUNT(*) FROM lease WHERE expires > ?", micros(time.Now())).Scan(&leases); err != nil || leases == 0 {
		return err
	}
	return refusal(selection.Refusef("%s cannot be upgraded while the old release watches it: stop `reconcile --watch` and try again in a few seconds", s.name))
}

func (s *Store) runSteps(ctx context.Context) error {
	dialect, options := goose.DialectSQLite3, []goose.ProviderOption{
		goose.WithTableName(stepTable), goose.WithDisableGlobalRegistry(true),
		goose.WithGoMigrations(s.step(tablesStep, (*Tx).migrateTables), s.step(rowsStep, (*Tx).migrateRows)),
	}
	if s.mysql {
		dialect, options = goose.DialectMySQL, append(options, goose.WithSessionLocker(mysqlSchemaLock{}))
	}
	provider, err := goose.NewProvider(dialect, s.updates, nil, options...)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	if partial, ok := errors.AsType[*goose.PartialError](err); ok {
		err = partial.Err
	}
	if errors.Is(err, errStepTaken) {
		return s.runSteps(ctx) // one step fewer is left
	}
	return s.explainReadOnly(ctx, err)
}

var errStepTaken = errors.New("another process took this step")

func (s *Store) step(number int64, run func(*Tx) error) *goose.Migration {
	return goose.NewGoMigration(number, &goose.GoFunc{RunTx: func(ctx context.Context, sqlTx *sql.Tx) error {
		// SQLite's lock is this transaction, which begins only after goose has chosen the steps.
		state, err := s.schemaState(ctx, sqlTx)
		if err != nil {
			return refusal(err)
		}
		if state.step >= number {
			return errStepTaken
		}
		tx := s.on(ctx, sqlTx)
		// An old server may have been starting while the format was raised.
		if err := s.refuseOldServers(tx, state); err != nil {
			return err
		}
		if s.mysql {
			tx.alive = startKeepAlive(ctx, sqlTx)
		}
		return tx.alive.during(func() error { return run(tx) })
	}}, nil)
}
