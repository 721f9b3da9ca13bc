package store

import (
	"context"
	"fmt"

	"github.com/duoselect/duoselect/selection"
)

// Apply is the one write path: it loads what the commands need, decides them in
// order, and writes records, seat counts, journal and outbox. A refusal is an
// outcome, and is journalled; an error means that the transaction must be undone.
func (tx *Tx) Apply(commands ...*selection.Command) ([]selection.Outcome, error) {
	ledger, err := tx.load(commands)
	if err != nil {
		return nil, err
	}
	outcomes := ledger.ApplyAll(commands)
	if err := tx.writeStudents(ledger); err != nil {
		return nil, err
	}
	return outcomes, tx.writeSeats(ledger)
}

// Access is how a decision keeps others off its rows.
type Access bool

// The kinds of access. Either way, each write checks the version that it loaded.
const (
	Locking  Access = true
	LockFree Access = false
)

// Decide runs decide in one transaction beside other decisions, and commits. It
// tries once: the caller's strategy says what to do when the error is Contended.
func (s *Store) Decide(ctx context.Context, access Access, decide func(*Tx) error) error {
	conn, err := s.decisions.Conn(ctx)
	if err != nil {
		return fmt.Errorf("connect to %s: %w", s.name, err)
	}
	defer conn.Close()
	// Watching a context costs a goroutine for each statement. None here is long,
	// and the pool's own timeouts end one that hangs.
	return s.transact(context.WithoutCancel(ctx), conn, nil, func(tx *Tx) error {
		if tx.cohortLock = s.shareLock; access == Locking {
			tx.rowLock = s.updateLock
		}
		if s.mysql {
			tx.pipeline = newPipeline(conn)
			defer tx.pipeline.release()
		}
		return s.withCohort(tx, decide)
	})
}

// Try decides a command as Apply would, and writes nothing.
func (tx *Tx) Try(cmd *selection.Command) (selection.Decision, selection.Facts, error) {
	ledger, err := tx.load([]*selection.Command{cmd})
	if err != nil {
		return selection.Decision{}, selection.Facts{}, err
	}
	return selection.Decide(&ledger.Facts, cmd, cmd.At), ledger.Facts, nil
}
