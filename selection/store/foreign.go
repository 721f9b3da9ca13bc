package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

const foreignTimeout = 2 * time.Minute

// Foreign is another program's database. Opening it creates nothing and changes no lasting setting.
type Foreign struct {
	*sql.DB
	name, listTables string
}

// OpenForeign opens a database that is named as for Open. Unless it is writable,
// the database itself refuses every change. It has one connection, so that a
// statement's session settings hold for the next.
func OpenForeign(ctx context.Context, dbURL string, writable bool) (f *Foreign, err error) {
	switch {
	case strings.HasPrefix(dbURL, "mysql://"):
		f, err = openForeignMySQL(dbURL, writable)
	case IsSQLitePath(dbURL):
		f, err = openForeignSQLite(dbURL, writable)
	default:
		err = selection.Errorf("it must be a SQLite path or mysql://user:password@host:port/name")
	}
	if err != nil {
		return nil, err
	}
	f.SetMaxOpenConns(1)
	if err := f.PingContext(ctx); err != nil {
		return nil, errors.Join(selection.Errorf("cannot open %s: %w", f.name, err), f.Close())
	}
	return f, nil
}

// IsSQLitePath tells a file's path from a URL or a driver's connection string, which may hold a password.
func IsSQLitePath(dbURL string) bool {
	return dbURL != "" && !strings.Contains(dbURL, "://") && !strings.Contains(dbURL, "@tcp(") && !strings.HasPrefix(dbURL, "mysql:")
}

func openForeignMySQL(dbURL string, writable bool) (*Foreign, error) {
	address, err := parseMySQL(dbURL)
	if err != nil {
		return nil, err
	}
	if len(address.hosts) > 1 {
		return nil, selection.Errorf("name one host of another system's database: its primary")
	}
	config := address.Config
	config.RejectReadOnly, config.ReadTimeout, config.WriteTimeout = false, foreignTimeout, foreignTimeout
	statements := []string{"SET " + commonSettings, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"}
	if !writable {
		statements = append(statements, "SET SESSION TRANSACTION READ ONLY")
	}
	return &Foreign{
		DB:   sql.OpenDB(sessionConnector{config: config, statements: statements}),
		name: address.String(), listTables: mysqlDialect("").listTables,
	}, nil
}

func openForeignSQLite(path string, writable bool) (*Foreign, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(absolute)
	}
	if err != nil {
		return nil, err
	}
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: "_pragma=busy_timeout(30000)&mode=ro"}
	if writable {
		file.RawQuery = "_pragma=busy_timeout(30000)&mode=rw"
	}
	db, err := sql.Open("sqlite", file.String())
	return &Foreign{DB: db, name: absolute, listTables: sqliteDialect.listTables}, err
}

// String names the database, without its password.
func (f *Foreign) String() string { return f.name }

// HoldsLiveCohort reports whether the database is in fact duoselect's, of any format, and no rehearsal.
func (f *Foreign) HoldsLiveCohort(ctx context.Context) (bool, error) {
	tables, err := f.texts(ctx, f.listTables)
	if err != nil || !slices.Contains(tables, formatTable) {
		return false, err
	}
	kinds, err := f.texts(ctx, "SELECT kind FROM cohort")
	return len(kinds) > 0 && !selection.Cohort{Kind: selection.Kind(kinds[0])}.IsRehearsal(), err
}

func (f *Foreign) texts(ctx context.Context, query string) (all []string, err error) {
	rows, err := f.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		all = append(all, text)
	}
	return all, rows.Err()
}
