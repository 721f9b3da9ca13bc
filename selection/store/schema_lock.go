package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/duoselect/duoselect/selection"
)

// mysqlSchemaLock is a named lock, since MySQL commits DDL by itself. It ends with its connection.
type mysqlSchemaLock struct{}

const schemaLockName = "LEFT(CONCAT('duoselect.', DATABASE()), 64)"

func (mysqlSchemaLock) SessionLock(ctx context.Context, conn *sql.Conn) error {
	var locked sql.NullBool
	if err := conn.QueryRowContext(ctx, "SELECT GET_LOCK("+schemaLockName+", 60)").Scan(&locked); err != nil {
		return err
	}
	if !locked.Bool {
		return selection.Refusef("another process is changing the tables: try again when it is done")
	}
	return nil
}

func (mysqlSchemaLock) SessionUnlock(ctx context.Context, conn *sql.Conn) error {
	_, err := conn.ExecContext(context.WithoutCancel(ctx), "DO RELEASE_LOCK("+schemaLockName+")")
	return err
}

// withSchemaLock keeps other processes from changing the schema meanwhile.
func (s *Store) withSchemaLock(ctx context.Context, change func(*Tx) error) error {
	if !s.mysql {
		return s.transact(ctx, s.updates, nil, change)
	}
	conn, err := s.updates.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var lock mysqlSchemaLock
	if err := lock.SessionLock(ctx, conn); err != nil {
		return err
	}
	err = change(s.on(ctx, conn))
	return s.explainReadOnly(ctx, errors.Join(err, lock.SessionUnlock(ctx, conn)))
}
