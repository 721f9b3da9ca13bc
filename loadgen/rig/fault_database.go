package rig

import (
	"context"
	"database/sql"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/runner"
)

// lockFor is twice as long as a server works on a request.
const lockFor = 3 * time.Second

// partitionDB lets no byte pass between one server and MySQL, and tells neither.
func (r *Rig) partitionDB(_ context.Context, strike runner.Strike) error {
	victim, injection := r.nextVictim()
	victim.dbLink.SetStalled(true)
	defer victim.dbLink.SetStalled(false)
	strike.Hold(silenceFor, injection)
	return nil
}

// lockRow is an admin who leaves a transaction open.
func (r *Rig) lockRow(ctx context.Context, strike runner.Strike) error {
	db, err := r.env.MySQL.Open()
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	var injection history.Injection
	injection.Teachers, injection.Students = strike.Wanted()
	// In the servers' order, so that this cannot deadlock with them.
	if err := lockEach(ctx, tx, "SELECT 1 FROM duoselect.choose_record WHERE student_id = ? FOR UPDATE", injection.Students); err != nil {
		return err
	}
	if err := lockEach(ctx, tx, "SELECT 1 FROM duoselect.teacher WHERE id = ? FOR UPDATE", injection.Teachers); err != nil {
		return err
	}
	strike.Hold(lockFor, injection)
	return tx.Commit() // fails if the connection, and so the locks, did not last
}

func lockEach(ctx context.Context, tx *sql.Tx, query string, ids []string) error {
	for _, id := range ids {
		if err := tx.QueryRowContext(ctx, query, id).Scan(new(int)); err != nil {
			return err
		}
	}
	return nil
}
