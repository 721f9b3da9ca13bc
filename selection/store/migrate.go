package store

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

//go:embed migrations/001_cohort.sql
var migration1 string

//go:embed migrations/002_cohort.sql
var migration2 string

// migrations[n] takes a database from version n to n+1. A released one never changes.
var migrations = []string{migration1, migration2}

const versionTable = "duoselect_schema"

// cohortTables hold one cohort's data, and are emptied when it is replaced.
var cohortTables = []string{
	"selection_round", "teacher", "student", "choose_record", "journal", "outbox", "account", "sign_out", "ranking", "lease",
	"first_capacity",
}

// lastingTables outlive a replaced cohort.
var lastingTables = []string{"cohort", "service", "server"}

// schemaVersion is 0 for a database without our tables. It refuses a newer one.
func (s *Store) schemaVersion(ctx context.Context, db querier) (int, error) {
	tx := s.on(ctx, db)
	tables, err := column[string](tx, s.listTables)
	if err != nil {
		return 0, selection.Refusef("cannot read %s: %w; check --db", s.name, err)
	}
	if !slices.Contains(tables, versionTable) {
		return 0, s.refuseForeign(tables)
	}
	var version int
	if err := tx.queryRow("SELECT COALESCE(MAX(version), 0) FROM " + versionTable).Scan(&version); err != nil {
		return 0, selection.Refusef("cannot read %s: %w", s.name, err)
	}
	if version > len(migrations) {
		return 0, selection.Refusef("%s was written by a newer release (format %d; this release reads up to %d): upgrade duoselect",
			s.name, version, len(migrations))
	}
	return version, nil
}

func (s *Store) refuseForeign(tables []string) error {
	for _, table := range tables {
		if table = strings.ToLower(table); slices.Contains(cohortTables, table) || slices.Contains(lastingTables, table) {
			return selection.Refusef("%s belongs to another program (it has its own table %q): give --db a database of its own", s.name, table)
		}
	}
	return nil
}

func (s *Store) migrate(ctx context.Context) error {
	// Asked of a reader first, so that a database that is not ours stays untouched.
	if version, err := s.schemaVersion(ctx, s.reads); err != nil || version == len(migrations) {
		return err
	}
	err := s.retry(ctx, func() error {
		return s.withSchemaLock(ctx, func(tx *Tx) error {
			version, err := s.schemaVersion(ctx, tx.db)
			if err == nil {
				_, err = tx.exec("CREATE TABLE IF NOT EXISTS " + versionTable + " (version INTEGER NOT NULL PRIMARY KEY)")
			}
			for ; err == nil && version < len(migrations); version++ {
				err = tx.runMigration(version)
			}
			return err
		})
	})
	if err != nil {
		return selection.Refusef("cannot set up the tables in %s: %w", s.name, err)
	}
	return nil
}

func (tx *Tx) runMigration(from int) error {
	for statement := range strings.SplitSeq(tx.ddl.Replace(migrations[from]), ";\n") {
		if strings.TrimSpace(statement) == "" {
			continue
		}
		// MySQL has no CREATE INDEX IF NOT EXISTS.
		if _, err := tx.exec(statement); err != nil && !mysqlNumberIn(errDuplicateName)(err) {
			return err
		}
	}
	if from == 0 {
		if err := tx.addMissingKeys(); err != nil {
			return err
		}
	}
	_, err := tx.exec("INSERT INTO "+versionTable+" (version) VALUES (?)", from+1)
	return err
}

// withSchemaLock keeps other processes from changing the schema meanwhile.
// MySQL commits DDL by itself, so there it takes a named lock, not a transaction.
func (s *Store) withSchemaLock(ctx context.Context, change func(*Tx) error) error {
	if !s.mysql {
		return s.transact(ctx, s.updates, nil, change)
	}
	conn, err := s.updates.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	const name = "LEFT(CONCAT('duoselect.', DATABASE()), 64)"
	var locked sql.NullBool
	if err := conn.QueryRowContext(ctx, "SELECT GET_LOCK("+name+", 60)").Scan(&locked); err != nil {
		return err
	}
	if !locked.Bool {
		return selection.Refusef("another process is changing the tables: try again when it is done")
	}
	err = change(s.on(ctx, conn))
	_, releaseErr := conn.ExecContext(context.WithoutCancel(ctx), "DO RELEASE_LOCK("+name+")")
	return s.explainReadOnly(ctx, errors.Join(err, releaseErr))
}
