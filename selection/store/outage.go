package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"net"

	"github.com/go-sql-driver/mysql"
)

// A member that has lost its group, or is leaving it, fails every commit with one of these.
// After the first, the outcome is unknown: the group may have the transaction.
var leftGroup = mysqlNumberIn(3100, 3101, 3796, 3797, 3798)

// unusableError is a server that is reached, but on which nobody can write.
type unusableError struct{ error }

func (e unusableError) Unwrap() error { return e.error }

// Unreachable reports whether err says that the database or its cohort is away,
// so that it cannot be the fault of any one command.
func Unreachable(err error) bool {
	_, network := errors.AsType[net.Error](err)
	_, unusable := errors.AsType[unusableError](err)
	return network || unusable || leftGroup(err) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, mysql.ErrInvalidConn) ||
		errors.Is(err, context.DeadlineExceeded) || errors.Is(err, ErrNoCohort)
}
