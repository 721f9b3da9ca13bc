package store

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// A CASE is searched from its start for every row, so a long one costs more than a round trip.
const rowsPerCase = 128

// A rowFunc appends the values of row i to args, as plain driver types.
type rowFunc func(args []any, i int) []any

// insertMany inserts n rows. into is `table (column, …)`.
func (tx *Tx) insertMany(into string, n int, row rowFunc) error {
	values := "(" + placeholders(strings.Count(into, ",")+1) + ")"
	insert := "INSERT INTO " + into + " VALUES " + values
	if tx.rowsPerWrite == 1 {
		_, err := tx.execEach(insert, n, row)
		return err
	}
	var args []any
	for first := 0; first < n; first += tx.rowsPerWrite {
		count := min(n-first, tx.rowsPerWrite)
		args = gather(args[:0], first, count, row)
		if err := tx.writeRows(count, insert+strings.Repeat(","+values, count-1), args...); err != nil {
			return err
		}
	}
	return nil
}

func gather(args []any, first, count int, row rowFunc) []any {
	args = row(args, first)
	args = slices.Grow(args, len(args)*(count-1))
	for i := 1; i < count; i++ {
		args = row(args, first+i)
	}
	return args
}

// execEach runs one prepared statement for each of n rows.
func (tx *Tx) execEach(query string, n int, row rowFunc) (matched int64, err error) {
	if n == 0 {
		return 0, nil
	}
	statement, err := tx.db.PrepareContext(tx.ctx, query)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, statement.Close()) }()
	ctx := context.WithoutCancel(tx.ctx) // the transaction watches it, far more cheaply
	var args []any
	for i := range n {
		args = row(args[:0], i)
		result, err := statement.ExecContext(ctx, args...)
		if err != nil {
			return 0, err
		}
		rows, err := result.RowsAffected()
		if err != nil {
			return 0, err
		}
		matched += rows
	}
	return matched, nil
}

// bulkUpdate describes an update of many rows, each found by its key.
type bulkUpdate struct {
	table string
	set   []string
	key   string
	// check, if not empty, is a column that must still have its old value.
	check string
}

// also sets further columns, if wanted.
func (u bulkUpdate) also(wanted bool, columns ...string) bulkUpdate {
	if wanted {
		u.set = slices.Concat(u.set, columns)
	}
	return u
}

// updateMany updates n rows. row appends the values to set, the key, and the
// value to check, if any. The values must be comparable. It returns ErrConflict
// unless every row matched.
func (tx *Tx) updateMany(u bulkUpdate, n int, row rowFunc) error {
	if tx.rowsPerWrite == 1 {
		matched, err := tx.execEach(u.oneRow(), n, row)
		return checkMatched(matched, n, err)
	}
	var values []any
	for first := 0; first < n; first += rowsPerCase {
		count := min(n-first, rowsPerCase)
		values = gather(values[:0], first, count, row)
		query, args := u.byCase(slices.Collect(slices.Chunk(values, len(values)/count)))
		if err := tx.writeRows(count, query, args...); err != nil {
			return err
		}
	}
	return nil
}

func (u bulkUpdate) oneRow() string {
	query := "UPDATE " + u.table + " SET " + strings.Join(u.set, " = ?, ") + " = ? WHERE " + u.key + " = ?"
	if u.check != "" {
		query += " AND " + u.check + " = ?"
	}
	return query
}

// byCase words one UPDATE for all rows. A column in which they agree is a plain value.
func (u bulkUpdate) byCase(rows [][]any) (string, []any) {
	args := make([]any, 0, len(rows)*len(rows[0]))
	keyAt := len(u.set)
	valueOf := func(at int) string {
		if !slices.ContainsFunc(rows, func(row []any) bool { return row[at] != rows[0][at] }) {
			args = append(args, rows[0][at])
			return "?"
		}
		for _, row := range rows {
			args = append(args, row[keyAt], row[at])
		}
		return "CASE " + u.key + strings.Repeat(" WHEN ? THEN ?", len(rows)) + " END"
	}
	assignments := make([]string, len(u.set))
	for at, name := range u.set {
		assignments[at] = name + " = " + valueOf(at)
	}
	for _, row := range rows {
		args = append(args, row[keyAt])
	}
	query := "UPDATE " + u.table + " SET " + strings.Join(assignments, ", ") + " WHERE " + u.key + " IN (" + placeholders(len(rows)) + ")"
	if u.check != "" {
		query += " AND " + u.check + " = " + valueOf(keyAt+1)
	}
	return query, args
}
