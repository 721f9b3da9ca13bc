package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/duoselect/duoselect/selection"
)

// Error numbers, the same in MySQL and MariaDB.
const (
	errRecordChanged  = 1020
	errDatabaseDenied = 1044
	errUnknownDB      = 1049
	errDuplicateName  = 1061
	errDuplicateKey   = 1062
	errTableDenied    = 1142
	errLockWait       = 1205
	errDeadlock       = 1213
)

// A pool's settings. A server opens at most the sum of their sizes, so several
// fit under MySQL's default of 151 connections.
type mysqlPool struct {
	size      int
	timeout   time.Duration // for one reply; COMMIT ignores its context, so only this bounds it
	session   string
	pipelined bool
	writes    bool // so it refuses a server on which only reading is sound
}

var (
	decisionPool = mysqlPool{12, 5 * time.Second, "innodb_lock_wait_timeout = 1, lock_wait_timeout = 1", true, true}
	// A process may freeze while it waits for a lock, so that wait adds to silenceTimeout.
	updatePool = mysqlPool{2, 5 * time.Minute, "innodb_lock_wait_timeout = 3, lock_wait_timeout = 60", false, true}
	readPool   = mysqlPool{8, 5 * time.Minute, "lock_wait_timeout = 5", false, false}
)

const (
	dialTimeout = 3 * time.Second
	idleTimeout = 3 * time.Second // under wait_timeout
	// A connection to a server that was demoted in a failover stays usable, so
	// none is kept for long.
	connLifetime = time.Minute
)

func mysqlDialect(version string) *dialect {
	// IDs must compare as they do in SQLite and Redis: by case and by trailing space.
	collation := "utf8mb4_0900_bin"
	if strings.Contains(version, "MariaDB") {
		collation = "utf8mb4_nopad_bin"
	}
	table := "ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=" + collation
	return &dialect{
		mysql: true,
		ddl: strings.NewReplacer(
			// This row format takes more space, and less processor time for each write.
			"{busy table}", table+" ROW_FORMAT=REDUNDANT",
			"{table}", table, "{lasting table}", table, "{keyed table}", table, "{bytes}", "VARBINARY(32)", "{long text}", "LONGTEXT",
			"{serial}", "BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY", "{if new}", "", "{record key}", ", PRIMARY KEY (student_id)"),
		shareLock:    " LOCK IN SHARE MODE",
		updateLock:   " FOR UPDATE",
		rowsPerWrite: 500,
		listTables:   "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()",
		listColumns:  "SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?",
		transient:    mysqlNumberIn(errDeadlock, errLockWait, errRecordChanged),
		duplicate:    mysqlNumberIn(errDuplicateKey),
	}
}

func mysqlNumberIn(numbers ...uint16) func(error) bool {
	return func(err error) bool {
		e, ok := errors.AsType[*mysql.MySQLError](err)
		return ok && slices.Contains(numbers, e.Number)
	}
}

func connectMySQL(ctx context.Context, rawURL string, create bool, budget *Budget) (_ *Store, err error) {
	address, err := parseMySQL(rawURL)
	if err != nil {
		return nil, err
	}
	s := &Store{name: address.String()}
	if len(address.hosts) > 1 {
		if address.group, err = followGroup(ctx, address); err != nil {
			return nil, err
		}
		s.group = address.group
		defer func() {
			if err != nil {
				s.group.close()
			}
		}()
	}
	version, err := mysqlVersion(ctx, address, create)
	if mysqlNumberIn(errUnknownDB)(err) {
		server := address
		server.Config = address.Clone()
		server.DBName, server.RejectReadOnly = "", false // so that MySQL's own error says "read-only"
		version, err = mysqlVersion(ctx, server, true)
		if !create {
			return nil, cmp.Or(refusalIn(err), noCohort(s.name))
		}
		if err == nil {
			if err := createMySQLDatabase(ctx, server, address.DBName); err != nil {
				return nil, selection.Refusef("cannot create %s: %w", s.name, err)
			}
		}
	}
	if err != nil {
		return nil, cmp.Or(refusalIn(err), selection.Refusef("cannot reach %s: %w; check --db and that the server is running", s.name, err))
	}
	if err := checkMySQLVersion(version); err != nil {
		return nil, err
	}
	s.dialect = mysqlDialect(version)
	s.decisions, s.updates, s.reads = decisionPool.open(address, budget), updatePool.open(address, budget), readPool.open(address, budget)
	return s, nil
}

func mysqlVersion(ctx context.Context, address mysqlAddress, toWrite bool) (version string, err error) {
	pool := decisionPool // for its short timeout
	pool.writes = toWrite
	db := pool.open(address, nil)
	defer func() { err = errors.Join(err, db.Close()) }()
	err = db.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version)
	return version, err
}

func createMySQLDatabase(ctx context.Context, server mysqlAddress, name string) error {
	db := decisionPool.open(server, nil)
	_, err := db.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS `"+strings.ReplaceAll(name, "`", "``")+"`")
	return errors.Join(err, db.Close())
}

func (p mysqlPool) open(address mysqlAddress, budget *Budget) *sql.DB {
	config := address.Clone()
	config.ReadTimeout, config.WriteTimeout, config.MultiStatements = p.timeout, p.timeout, p.pipelined
	limit := &connLimit{maxSize: p.size, budget: budget}
	config.DialFunc = limit.dial
	session := sessionConnector{config, []string{
		// Gap locks under REPEATABLE READ deadlock concurrent inserters.
		"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
		"SET " + commonSettings + ", " + silenceSettings + ", " + p.session,
	}, p.writes}
	db := sql.OpenDB(address.group.connector(session))
	limit.apply(db)
	db.SetConnMaxIdleTime(idleTimeout)
	db.SetConnMaxLifetime(connLifetime)
	return db
}
