package store

import (
	"database/sql"
	"errors"
	"slices"
	"strings"
)

// oneRow is a query that runs when its row is scanned.
type oneRow struct {
	snap  *Snapshot
	query string
	args  []any
}

func (snap *Snapshot) queryRow(query string, args ...any) oneRow { return oneRow{snap, query, args} }

func (r oneRow) Scan(dest ...any) error {
	r.snap.alive.beginStatement()
	defer r.snap.alive.endStatement()
	return r.snap.source.QueryRowContext(r.snap.ctx, r.query, r.args...).Scan(dest...)
}

// each calls scan on every row of a query. scan must not wait, since MySQL hears nothing meanwhile.
func (snap *Snapshot) each(query string, args []any, scan func(*sql.Rows) error) (err error) {
	snap.alive.beginStatement()
	defer snap.alive.endStatement()
	rows, err := snap.source.QueryContext(snap.ctx, query, args...)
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

// queryable is a Snapshot or a Tx.
type queryable interface {
	each(query string, args []any, scan func(*sql.Rows) error) error
}

// collect scans every row of a query into a T.
func collect[T any](from queryable, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	var all []T
	err := from.each(query, args, func(rows *sql.Rows) error {
		if len(all) == cap(all) { // append grows a long slice by a quarter, and would copy each row five times
			all = slices.Grow(all, len(all))
		}
		var zero T
		all = append(all, zero)
		return scan(rows, &all[len(all)-1])
	})
	return all, err
}

// column collects a query of one column.
func column[T any](from queryable, query string, args ...any) ([]T, error) {
	return collect(from, func(rows *sql.Rows, value *T) error { return rows.Scan(value) }, query, args...)
}

func first[T any](rows []T, err error) (row T, found bool, _ error) {
	if err != nil || len(rows) == 0 {
		return row, false, err
	}
	return rows[0], true, nil
}

// From 1,000 keys MariaDB scans the table, and a locking scan waits for every locked row.
const keysPerRead = 999

func placeholders(n int) string { return strings.Repeat(",?", n)[1:] }

// readsIn words `before (keys…) after` for the keys in order, some at a time.
func readsIn(before string, keys []any, after string, scan func(*sql.Rows) error) (reads []read) {
	for some := range slices.Chunk(keys, keysPerRead) {
		reads = append(reads, read{before + " (" + placeholders(len(some)) + ") " + after, some, scan})
	}
	return reads
}

func (snap *Snapshot) eachIn(before string, keys []any, after string, scan func(*sql.Rows) error) error {
	return snap.readAll(readsIn(before, keys, after, scan))
}

// keysOf sorts ids, drops repeats and makes query arguments of them. Every
// transaction locks rows in this order, so none can deadlock another.
func keysOf[ID ~string](ids []ID) []any {
	ids = slices.Clone(ids)
	slices.Sort(ids)
	ids = slices.Compact(ids)
	keys := make([]any, len(ids))
	for i, id := range ids {
		keys[i] = string(id)
	}
	return keys
}
