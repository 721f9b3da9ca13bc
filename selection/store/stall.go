package store

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/duoselect/duoselect/selection"
)

const (
	errNeedsPrivilege = 1227
	// A replica that acknowledges nothing for this long, while a commit waits, has stalled.
	replicaSampleTime = 200 * time.Millisecond
)

// SQLite reports a full disk as an I/O error when a quota is the limit, or when it is the log's index that cannot grow.
var sqliteDiskFull = sqliteCodeIn(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)

// ExplainStall names what keeps a reachable database from committing, given
// the error of CheckWritable. It reports false if it finds nothing.
func (s *Store) ExplainStall(ctx context.Context, failure error) (cause selection.Text, found bool) {
	if !s.mysql {
		return s.explainSQLiteStall(failure)
	}
	snap := s.reader(ctx)
	switch {
	case snap.replicaHasStalled():
		return selection.Textf("Commits wait for a semi-synchronous replica that does not acknowledge them: bring a replica back"), true
	case s.transient(failure):
		return snap.describeLockHolder(), true
	}
	return cause, false
}

func (s *Store) explainSQLiteStall(failure error) (cause selection.Text, found bool) {
	if sqliteDiskFull(failure) {
		return selection.Textf("The disk that holds %s is full or refuses writes: make room, and leave the -wal file alone", s.name), true
	}
	if !s.transient(failure) && !errors.Is(failure, context.DeadlineExceeded) {
		return cause, false
	}
	if pid, program := writeLockHolder(s.file.path); pid > 0 {
		return selection.Textf("Process %d (%s) holds the write lock of %s: let it finish, resume it with fg, or end it", pid, program, s.name), true
	}
	return selection.Textf("Another program holds the write lock of %s", s.name), s.transient(failure)
}

func (snap *Snapshot) replicaHasStalled() bool {
	waiting, before := snap.semiSyncStatus()
	if waiting == 0 {
		return false
	}
	time.Sleep(replicaSampleTime)
	waiting, after := snap.semiSyncStatus()
	return waiting > 0 && after == before
}

// semiSyncStatus counts commits, and is zero where it cannot be read. The
// variables' names have "source" or "master" in the middle, by version.
func (snap *Snapshot) semiSyncStatus() (waiting, acknowledged int64) {
	_ = snap.each("SHOW GLOBAL STATUS LIKE 'Rpl_semi_sync_%'", nil, func(rows *sql.Rows) error {
		var name, value string
		err := rows.Scan(&name, &value)
		switch count, _ := strconv.ParseInt(value, 10, 64); {
		case strings.HasSuffix(name, "_wait_sessions"):
			waiting = count
		case strings.HasSuffix(name, "_yes_tx"):
			acknowledged = count
		}
		return err
	})
	return waiting, acknowledged
}

// describeLockHolder names the oldest transaction that has locks in this database and waits for none.
func (snap *Snapshot) describeLockHolder() selection.Text {
	const oldest = `SELECT p.id, p.user, p.host FROM information_schema.innodb_trx t
		JOIN information_schema.processlist p ON p.id = t.trx_mysql_thread_id
		WHERE t.trx_rows_locked > 0 AND t.trx_state <> 'LOCK WAIT' AND p.db = DATABASE() ORDER BY t.trx_started, t.trx_id LIMIT 1`
	var id int64
	var user, host string
	switch err := snap.queryRow(oldest).Scan(&id, &user, &host); {
	case mysqlNumberIn(errNeedsPrivilege)(err):
		return selection.Textf("Another connection holds a lock that every decision needs; grant this account PROCESS to have it named")
	case err != nil:
		return selection.Textf("Another connection holds a lock that every decision needs: look for a backup or LOCK TABLES in SHOW PROCESSLIST")
	}
	// Only MySQL tells the process, and only of this account's own connections.
	const process = "SELECT attr_value FROM performance_schema.session_account_connect_attrs WHERE processlist_id = ? AND attr_name = '_pid'"
	from := selection.Verbatim(host)
	if pid := ""; snap.queryRow(process, id).Scan(&pid) == nil {
		from = selection.Textf("%s, process %s", host, pid)
	}
	return selection.Textf("Decisions wait for a lock. The oldest holder is connection %[1]d (user %[2]s, from %[3]s): let it finish, or undo its work with KILL %[1]d", id, user, from)
}
