package store

import (
	"database/sql"
	"database/sql/driver"
	"strings"
	"sync"

	"github.com/go-sql-driver/mysql"
)

// A lone decision on MySQL takes two round trips: to begin and read, and to write and
// commit. Everywhere else, the same calls run their statements one by one.

// maxPipelinedValues keeps one round trip far under MySQL's packet limit.
const maxPipelinedValues = 8000

// pipeline is the writes of a transaction that have not been sent yet.
type pipeline struct {
	conn    *sql.Conn
	begun   bool
	queries []string
	values  []driver.Value
	rows    []int // that each statement must match
}

// A batch has thousands of values, so their memory is kept for the next.
var pipelines = sync.Pool{New: func() any { return new(pipeline) }}

func (p *pipeline) empty() { p.queries, p.values, p.rows = p.queries[:0], p.values[:0], p.rows[:0] }

// pipelined runs decide in a transaction on conn, and commits. The transaction
// begins, and reads its cohort, with the first call of readAll.
func (tx *Tx) pipelined(conn *sql.Conn, decide func(*Tx) error) error {
	tx.pipeline = pipelines.Get().(*pipeline)
	defer pipelines.Put(tx.pipeline)
	tx.pipeline.conn, tx.pipeline.begun = conn, false
	tx.pipeline.empty()
	committed := false
	defer func() {
		if !committed {
			tx.rollBack(conn)
		}
	}()
	if err := decide(tx); err != nil {
		return err
	}
	err := tx.commit()
	committed = err == nil
	return err
}

// commit follows the queued writes in their round trip; MySQL does not reach it if one
// fails. Without row locks a version may have moved, so those writes are checked first.
func (tx *Tx) commit() error {
	if tx.rowLock == "" {
		if err := tx.flush(); err != nil {
			return err
		}
	}
	if err := tx.writeRows(0, "COMMIT"); err != nil {
		return err
	}
	return tx.flush()
}

// rollBack discards a connection that may still be in its transaction.
func (tx *Tx) rollBack(conn *sql.Conn) {
	if _, err := tx.exec("ROLLBACK"); err != nil {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn })
	}
}

// writeRows runs a statement that must match rows rows, or else ErrConflict. In
// a pipeline it only queues the statement, and the error comes from flush.
func (tx *Tx) writeRows(rows int, query string, args ...any) error {
	p := tx.pipeline
	if p == nil {
		matched, err := tx.exec(query, args...)
		return checkMatched(matched, rows, err)
	}
	p.queries, p.rows = append(p.queries, query), append(p.rows, rows)
	for _, arg := range args {
		if n, ok := arg.(int); ok {
			arg = int64(n)
		}
		p.values = append(p.values, arg)
	}
	if len(p.values) > maxPipelinedValues {
		return tx.flush()
	}
	return nil
}

func checkMatched(matched int64, rows int, err error) error {
	if err == nil && matched < int64(rows) {
		return ErrConflict
	}
	return err
}

// execer is the driver's call without a context, which copies no values.
type execer interface {
	Exec(query string, args []driver.Value) (driver.Result, error)
}

// flush sends the queued writes. It asks the driver directly, since database/sql
// reports the rows of the last statement alone.
func (tx *Tx) flush() error {
	p := tx.pipeline
	if p == nil || len(p.queries) == 0 {
		return nil
	}
	defer p.empty()
	return p.conn.Raw(func(conn any) error {
		result, err := conn.(execer).Exec(strings.Join(p.queries, ";"), p.values)
		if err != nil {
			return err
		}
		for i, matched := range result.(mysql.Result).AllRowsAffected() {
			if err := checkMatched(matched, p.rows[i], nil); err != nil {
				return err
			}
		}
		return nil
	})
}
