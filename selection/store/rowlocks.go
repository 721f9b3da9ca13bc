package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// rowLockTimeout bounds each statement with which a decision locks students or teachers.
// Other decisions hold a row far less long. InnoDB's own timeout cannot be under a second.
const rowLockTimeout = 250 * time.Millisecond

// The error numbers of a statement that ran out of time.
const (
	errMySQLStatementTimeout   = 3024
	errMariaDBStatementTimeout = 1969
)

// LockTimedOut reports whether err says that a lock on MySQL did not come in time.
func LockTimedOut(err error) bool {
	return mysqlNumberIn(errLockWait, errMySQLStatementTimeout, errMariaDBStatementTimeout)(err)
}

// lockable is a table whose rows decisions lock.
type lockable struct{ table, key string }

var (
	recordRows  = lockable{"choose_record", "student_id"}
	teacherRows = lockable{"teacher", "id"}
	topicRows   = lockable{"topic", "id"}
)

// selectIn starts a query for rows by key. Without the hint MySQL scans a table of
// which many rows are wanted, and a locking scan waits for every locked row in it.
func (l lockable) selectIn(columns string) string {
	return "SELECT /*+ INDEX(" + l.table + ") */ " + columns + " FROM " + l.table + " WHERE " + l.key + " IN"
}

// Each of MySQL and MariaDB takes the other's timeout for a comment.
var timedSelect = fmt.Sprintf("/*M! SET STATEMENT max_statement_time = %g FOR */ SELECT /*+ MAX_EXECUTION_TIME(%d)",
	rowLockTimeout.Seconds(), rowLockTimeout.Milliseconds())

// selectBrieflyIn is selectIn with rowLockTimeout.
func (l lockable) selectBrieflyIn(columns string) string {
	return timedSelect + strings.TrimPrefix(l.selectIn(columns), "SELECT /*+")
}

// readRows reads rows by key, in order, with a lock clause. The office waits
// for its locks; a server's decision gives up after rowLockTimeout.
func (snap *Snapshot) readRows(l lockable, columns string, keys []any, lock string, scan func(*sql.Rows) error) []read {
	query := l.selectIn(columns)
	if snap.pipeline != nil && lock != "" {
		query = l.selectBrieflyIn(columns)
	}
	return readsIn(query, keys, "ORDER BY "+l.key+lock, scan)
}

// Row names a row that decisions lock: a teacher's, a topic's, or a student's record.
type Row struct {
	of lockable
	id string
}

func (r Row) String() string { return r.of.table + " " + r.id }

// RowsOf lists the rows that students' and teachers' commands lock.
func RowsOf(commands ...*selection.Command) (rows []Row) {
	for _, cmd := range commands {
		for _, id := range cmd.Students {
			rows = append(rows, Row{recordRows, string(id)})
		}
	}
	for _, id := range teachersNamed(commands) {
		rows = append(rows, Row{teacherRows, string(id)})
	}
	for _, id := range topicsNamed(commands) {
		rows = append(rows, Row{topicRows, string(id)})
	}
	return rows
}

// LockedAmong lists the rows that some transaction has locked at this moment.
// It waits for none, and keeps no lock. It is for MySQL only.
func (s *Store) LockedAmong(ctx context.Context, rows []Row) (locked []Row, err error) {
	snap := s.reader(ctx)
	for _, l := range []lockable{recordRows, teacherRows, topicRows} {
		var ids []string
		for _, row := range rows {
			if row.of == l {
				ids = append(ids, row.id)
			}
		}
		// A row that does not exist is missing from both answers.
		existing, free, keys := map[string]bool{}, map[string]bool{}, keysOf(ids)
		reads := slices.Concat(snap.readRows(l, l.key, keys, "", addTo(existing)), snap.readRows(l, l.key, keys, " FOR UPDATE SKIP LOCKED", addTo(free)))
		if err := snap.readAll(reads); err != nil {
			return nil, selection.Errorf("look for locked rows in %s: %w", s.name, err)
		}
		for id := range existing {
			if !free[id] {
				locked = append(locked, Row{l, id})
			}
		}
	}
	return locked, nil
}

func addTo(ids map[string]bool) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		var id string
		err := rows.Scan(&id)
		ids[id] = true
		return err
	}
}

// AwaitRow queues for a row's lock as a decision would, and keeps none. If the
// lock does not come, the error is LockTimedOut. It is for MySQL only.
func (s *Store) AwaitRow(ctx context.Context, row Row) error {
	_, err := column[string](s.reader(ctx), row.of.selectBrieflyIn(row.of.key)+" (?) FOR UPDATE", row.id)
	return err
}

// FreezeSeats locks every record and teacher until an update ends. The cohort's
// lock keeps out only duoselect; this also keeps out edits made by hand.
// It does nothing in a view, or on SQLite, whose writer holds the whole file.
func (snap *Snapshot) FreezeSeats() error {
	if snap.rowLock == "" {
		return nil
	}
	for _, table := range []string{"choose_record", "teacher"} {
		var rows int
		if err := snap.queryRow("SELECT COUNT(version) FROM " + table + " " + snap.rowLock).Scan(&rows); err != nil {
			return err
		}
	}
	return nil
}
