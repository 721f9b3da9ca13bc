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
	tx := s.on(ctx, s.reads)
	switch {
	case tx.replicaHasStalled():
		return selection.Text{
			EN: "Commits wait for a semi-synchronous replica that does not acknowledge them: bring a replica back",
			ZH: "提交正在等待半同步副本的确认，但副本没有响应：请恢复副本",
		}, true
	case s.transient(failure):
		return tx.describeLockHolder(), true
	}
	return cause, false
}

func (s *Store) explainSQLiteStall(failure error) (cause selection.Text, found bool) {
	if sqliteDiskFull(failure) {
		return selection.Textf("The disk that holds %s is full or refuses writes: make room, and leave the -wal file alone",
			"%s 所在的磁盘已满或无法写入：请腾出空间，但不要删除 -wal 文件", s.name), true
	}
	if !s.transient(failure) && !errors.Is(failure, context.DeadlineExceeded) {
		return cause, false
	}
	if pid, program := writeLockHolder(s.file.path); pid > 0 {
		return selection.Textf("Process %d (%s) holds the write lock of %s: let it finish, resume it with fg, or end it",
			"进程 %d（%s）占用着 %s 的写锁：请等它完成、用 fg 让它继续，或将它结束", pid, program, s.name), true
	}
	return selection.Textf("Another program holds the write lock of %s", "另一个程序占用着 %s 的写锁", s.name), s.transient(failure)
}

func (tx *Tx) replicaHasStalled() bool {
	waiting, before := tx.semiSyncStatus()
	if waiting == 0 {
		return false
	}
	time.Sleep(replicaSampleTime)
	waiting, after := tx.semiSyncStatus()
	return waiting > 0 && after == before
}

// semiSyncStatus counts commits, and is zero where it cannot be read. The
// variables' names have "source" or "master" in the middle, by version.
func (tx *Tx) semiSyncStatus() (waiting, acknowledged int64) {
	_ = tx.each("SHOW GLOBAL STATUS LIKE 'Rpl_semi_sync_%'", nil, func(rows *sql.Rows) error {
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
func (tx *Tx) describeLockHolder() selection.Text {
	const oldest = `SELECT p.id, p.user, p.host FROM information_schema.innodb_trx t
		JOIN information_schema.processlist p ON p.id = t.trx_mysql_thread_id
		WHERE t.trx_rows_locked > 0 AND t.trx_state <> 'LOCK WAIT' AND p.db = DATABASE() ORDER BY t.trx_started, t.trx_id LIMIT 1`
	var id int64
	var user, host string
	switch err := tx.queryRow(oldest).Scan(&id, &user, &host); {
	case mysqlNumberIn(errNeedsPrivilege)(err):
		return selection.Text{
			EN: "Another connection holds a lock that every decision needs; grant this account PROCESS to have it named",
			ZH: "另一个连接占用着所有选择都需要的锁；为本账号授予 PROCESS 权限后可显示是谁",
		}
	case err != nil:
		return selection.Text{
			EN: "Another connection holds a lock that every decision needs: look for a backup or LOCK TABLES in SHOW PROCESSLIST",
			ZH: "另一个连接占用着所有选择都需要的锁：请在 SHOW PROCESSLIST 中查找备份任务或 LOCK TABLES",
		}
	}
	// Only MySQL tells the process, and only of this account's own connections.
	const process = "SELECT attr_value FROM performance_schema.session_account_connect_attrs WHERE processlist_id = ? AND attr_name = '_pid'"
	from := selection.Verbatim(host)
	if pid := ""; tx.queryRow(process, id).Scan(&pid) == nil {
		from = selection.Textf("%s, process %s", "%s，进程 %s", host, pid)
	}
	return selection.Textf("Decisions wait for a lock. The oldest holder is connection %[1]d (user %[2]s, from %[3]s): let it finish, or undo its work with KILL %[1]d",
		"所有选择都在等待锁。持锁最久的是连接 %[1]d（用户 %[2]s，来自 %[3]s）：请等它完成，或用 KILL %[1]d 撤销它的操作", id, user, from)
}
