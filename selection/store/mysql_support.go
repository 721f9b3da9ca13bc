package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// CheckSupported refuses a server that can be read, but on which writes would fail
// or be unsafe. Each write is refused too; this is for a process that should not start.
// A server that is away or read-only passes, since that may end by itself.
func (s *Store) CheckSupported(ctx context.Context) error {
	if !s.mysql {
		return nil
	}
	return refusalIn(s.updates.PingContext(ctx))
}

// refusalIn returns the Refusal in err, or nil.
func refusalIn(err error) error {
	if refusal, ok := errors.AsType[*selection.Refusal](err); ok {
		return refusal
	}
	return nil
}

func (s mysqlSession) checkSupported() error {
	if strings.Contains(s.version, "TiDB") {
		return selection.Refusef(
			"TiDB (%s) is not supported: its share locks may do nothing, so a seat could be taken after a round has closed. Use MySQL 8.0.17 or later, MariaDB or SQLite", s.version)
	}
	if err := checkMySQLVersion(s.version); err != nil {
		return err
	}
	if s.binlogFormat == "STATEMENT" {
		return selection.Refusef(
			"binlog_format=STATEMENT is not supported: InnoDB cannot log READ COMMITTED writes that way. Run SET GLOBAL binlog_format = 'ROW', and set it in the server's configuration too")
	}
	return nil
}

// checkMySQLVersion holds for reading too: without the collation, two IDs may compare as one.
func checkMySQLVersion(version string) error {
	if strings.Contains(version, "MariaDB") || strings.Contains(version, "TiDB") {
		return nil // they begin with numbers of their own
	}
	var major, minor, patch int
	_, err := fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch)
	if err == nil && slices.Compare([]int{major, minor, patch}, []int{8, 0, 17}) < 0 {
		return selection.Refusef(
			"MySQL %s is too old: it lacks the collation utf8mb4_0900_bin, by which IDs are compared. Use MySQL 8.0.17 or later, MariaDB or SQLite", version)
	}
	return nil
}

// readOnlyQueryTimeout bounds what explaining a failed write may add to it.
const readOnlyQueryTimeout = time.Second

// explainReadOnly names the cause that the driver hides. It drops a connection
// on which a write was refused as read-only, and says only "bad connection".
func (s *Store) explainReadOnly(ctx context.Context, err error) error {
	if !s.mysql || !errors.Is(err, driver.ErrBadConn) {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, readOnlyQueryTimeout)
	defer cancel()
	// MySQL and MariaDB each lack one of these, so they cannot be selected by name.
	const query = `SHOW VARIABLES WHERE Value <> 'OFF' AND Variable_name IN
		('read_only', 'super_read_only', 'innodb_read_only', 'transaction_read_only', 'tx_read_only')`
	settings, _ := collect(s.on(ctx, s.reads), func(rows *sql.Rows, name *string) error { return rows.Scan(name, new(string)) }, query)
	if len(settings) == 0 {
		return err
	}
	return unusableError{selection.Refusef("%s is read-only (%s): point %s at the primary, or make this server writable", s.name, strings.Join(settings, ", "), selection.NextDatabase)}
}
