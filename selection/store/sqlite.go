package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/duoselect/duoselect/selection"
)

const sqliteReaders = 4

var sqliteDialect = &dialect{
	ddl: strings.NewReplacer(
		"{table}", "", "{lasting table}", "", "{busy table}", "", "{keyed table}", "WITHOUT ROWID", "{bytes}", "BLOB", "{long text}", "TEXT",
		"{serial}", "INTEGER PRIMARY KEY", "{if new}", "IF NOT EXISTS", "{record key}", ""),
	rowsPerWrite: 1,
	listTables:   "SELECT name FROM sqlite_schema WHERE type = 'table'",
	listColumns:  "SELECT name FROM pragma_table_info(?)",
	transient:    sqliteCodeIn(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED),
	duplicate:    sqliteCodeIn(sqlite3.SQLITE_CONSTRAINT_UNIQUE, sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY),
}

// sqliteCodeIn matches an error by its extended code, or by the primary code in its low byte.
func sqliteCodeIn(codes ...int) func(error) bool {
	return func(err error) bool {
		e, ok := errors.AsType[*sqlite.Error](err)
		return ok && (slices.Contains(codes, e.Code()) || slices.Contains(codes, e.Code()&0xff))
	}
}

func connectSQLite(ctx context.Context, path string, create bool) (*Store, error) {
	if err := requireFile(path, create); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, selection.Refusef("open %s: %w", path, err)
	}
	info, err := os.Stat(absolute)
	if err != nil {
		return nil, selection.Refusef("open %s: %w", path, err)
	}
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	common := file.String() + "?mode=rw&_pragma=busy_timeout(1000)&_pragma=foreign_keys(1)&_pragma=synchronous(FULL)"
	// A read that turns into a write fails at once, so writers begin as writers.
	// Connections open lazily, so a foreign file is never switched to WAL.
	writer, err := sql.Open("sqlite", common+"&_txlock=immediate&_pragma=journal_mode(WAL)"+
		"&_pragma=cache_size(-16000)&_pragma=temp_store(MEMORY)&_pragma=wal_autocheckpoint(8000)")
	if err != nil {
		return nil, selection.Refusef("open %s: %w", path, err)
	}
	readers, err := sql.Open("sqlite", common+"&_pragma=query_only(1)")
	if err != nil {
		return nil, selection.Refusef("open %s: %w", path, err)
	}
	writer.SetMaxOpenConns(1)
	addSQLiteWriter(writer)
	readers.SetMaxOpenConns(sqliteReaders)
	readers.SetMaxIdleConns(sqliteReaders)
	s := &Store{dialect: sqliteDialect, decisions: writer, updates: writer, reads: readers, name: path, file: &openedFile{absolute, info}}
	if err := readers.PingContext(ctx); err != nil {
		return nil, errors.Join(selection.Refusef("cannot open %s as a SQLite database: %w; check --db", path, err), s.Close())
	}
	return s, nil
}

func requireFile(path string, create bool) error {
	_, err := os.Stat(path)
	switch {
	case err == nil:
		return nil
	case !errors.Is(err, fs.ErrNotExist):
		return selection.Refusef("cannot open the database: %w", err)
	case !create:
		return noCohort(path)
	}
	// It will hold the signing key, so it is its owner's alone.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return selection.Refusef("cannot create the database: %w; check --db", err)
	}
	return file.Close()
}

// openedFile is a SQLite file as it was when the store opened it.
type openedFile struct {
	path string
	info fs.FileInfo
}

// check fails once the path names another file, or none. SQLite would go on
// committing to the old one, and all of that would be lost when it closed.
func (f *openedFile) check() error {
	if f == nil {
		return nil
	}
	if now, err := os.Stat(f.path); err != nil || !os.SameFile(f.info, now) {
		return selection.Errorf("%s was deleted, moved or replaced while it was open: put it back, or start this program again", f.path)
	}
	return nil
}
