package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"io"

	"github.com/go-sql-driver/mysql"

	"github.com/duoselect/duoselect/selection"
)

// charset is the one in which the driver escapes values. Read as GBK, the last
// byte of a character can swallow the backslash that escapes a quote.
const charset = "utf8mb4"

// commonSettings override whatever the server's defaults or its init_connect
// would change in the meaning of a statement.
const commonSettings = "NAMES " + charset +
	", sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', unique_checks = 1" +
	// Otherwise a lone statement may be left in a transaction that nobody commits.
	", autocommit = 1, completion_type = 'NO_CHAIN'" +
	// The guards of --safe-updates. Its limit would silently hide rows from an audit.
	", sql_safe_updates = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615"

// sessionConnector runs statements on each new connection, and checks the result. The
// driver's own way, by variable name, cannot set the isolation level on both MySQL and MariaDB.
type sessionConnector struct {
	config     *mysql.Config
	statements []string
	writes     bool
}

func (sessionConnector) Driver() driver.Driver { return mysql.MySQLDriver{} }

func (c sessionConnector) Connect(ctx context.Context) (driver.Conn, error) {
	connector, err := mysql.NewConnector(c.config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout) // the handshake too
	defer cancel()
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.setUp(ctx, conn); err != nil {
		return nil, unusableError{errors.Join(err, conn.Close())}
	}
	return conn, nil
}

// setUp checks every connection, since a failover may lead to another server.
func (c sessionConnector) setUp(ctx context.Context, conn driver.Conn) error {
	for _, statement := range c.statements {
		if _, err := conn.(driver.ExecerContext).ExecContext(ctx, statement, nil); err != nil {
			return err
		}
	}
	session, err := readSession(ctx, conn)
	if err != nil {
		return err
	}
	for _, found := range session.charsets {
		if found != charset {
			return selection.Refusef(
				"the connection to MySQL uses the character set %q even after SET NAMES %s, which would garble names: if a proxy is in between, have it pass SET NAMES on", found, charset)
		}
	}
	topology, err := readTopology(ctx, conn)
	if err == nil && c.writes {
		err = cmp.Or(session.checkSupported(), topology.checkOneWriter())
	}
	if err == nil && topology.mayReadBehind() {
		_, err = conn.(driver.ExecerContext).ExecContext(ctx, "SET group_replication_consistency = 'BEFORE_ON_PRIMARY_FAILOVER'", nil)
	}
	return err
}

// mysqlSession is what the server says of one connection.
type mysqlSession struct {
	version      string
	binlogFormat string    // empty if the connection's writes are not logged
	charsets     [3]string // of statements, of their literals, and of results
}

func readSession(ctx context.Context, conn driver.Conn) (s mysqlSession, err error) {
	const query = `SELECT VERSION(), IF(@@log_bin AND @@sql_log_bin, @@binlog_format, ''),
		@@character_set_client, @@character_set_connection, COALESCE(@@character_set_results, '')`
	err = eachTextRow(ctx, conn, query, func(row []string) {
		s = mysqlSession{row[0], row[1], [3]string(row[2:])}
	})
	return s, err
}

// eachTextRow runs a query whose columns are all text, on a connection that no pool has yet.
func eachTextRow(ctx context.Context, conn driver.Conn, query string, use func(row []string)) (err error) {
	rows, err := conn.(driver.QueryerContext).QueryContext(ctx, query, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	values, row := make([]driver.Value, len(rows.Columns())), make([]string, len(rows.Columns()))
	for {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for i, value := range values {
			text, _ := value.([]byte) // NULL is empty
			row[i] = string(text)
		}
		use(row)
	}
}
