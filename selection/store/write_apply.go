package store

import (
	"cmp"
	"context"

	"github.com/duoselect/duoselect/selection"
)

// Apply is the one write path: it loads what the commands need, decides them in
// order, and writes records, seat counts, journal and outbox. A refusal is an
// outcome, and is journalled; an error means that the transaction must be undone.
func (tx *Tx) Apply(commands ...*selection.Command) ([]selection.Outcome, error) {
	outcomes, _, err := tx.apply(commands)
	return outcomes, err
}

// ApplyWithSeats is Apply that also returns the teachers and topics as it leaves them.
func (tx *Tx) ApplyWithSeats(commands ...*selection.Command) ([]selection.Outcome, Seats, error) {
	outcomes, ledger, err := tx.apply(commands)
	if err != nil {
		return nil, Seats{}, err
	}
	return outcomes, seatsOf(ledger), nil
}

func (tx *Tx) apply(commands []*selection.Command) ([]selection.Outcome, *selection.Ledger, error) {
	ledger, err := tx.load(commands)
	if err != nil {
		return nil, nil, err
	}
	outcomes := ledger.ApplyAll(commands)
	if err := tx.writeStudents(studentWritesOf(ledger)); err != nil {
		return nil, nil, err
	}
	return outcomes, ledger, tx.writeSeats(ledger)
}

// Access is how a decision keeps others off its rows.
type Access bool

// The kinds of access. Either way, each write checks the version that it loaded.
const (
	Locking  Access = true
	LockFree Access = false
)

// Decide runs decide, which calls Apply or ApplyAhead, in one transaction beside
// other decisions, and commits. It tries once: the caller's strategy says what to
// do when the error is Contended.
func (s *Store) Decide(ctx context.Context, access Access, decide func(*Tx) error) error {
	conn, err := s.decisions.Conn(ctx)
	if err != nil {
		return selection.Errorf("connect to %s: %w", s.name, err)
	}
	defer conn.Close()
	// Watching a context costs a goroutine for each statement. None here is long,
	// and the pool's own timeouts end one that hangs.
	ctx = context.WithoutCancel(ctx)
	if !s.mysql {
		return s.transact(ctx, conn, nil, func(tx *Tx) error { return s.withCohort(tx, decide) })
	}
	tx := s.on(ctx, conn)
	if tx.cohortLock = s.shareLock; access == Locking {
		tx.rowLock = s.updateLock
	}
	if err := tx.pipelined(conn, decide); err != nil {
		return selection.Errorf("decide in %s: %w", s.name, s.explainReadOnly(ctx, err))
	}
	return nil
}

// Require is Apply for commands that were planned to succeed. A refusal is an
// error, so that the transaction is undone.
func (tx *Tx) Require(commands ...*selection.Command) error {
	outcomes, err := tx.Apply(commands...)
	if err != nil {
		return err
	}
	for i, outcome := range outcomes {
		if cmd := commands[i]; outcome.Code != selection.OK {
			whom := cmp.Or(string(cmp.Or(cmd.Students...)), string(cmd.Teacher))
			return selection.Refusef("this step was not taken, because %s of %q was refused: %s Run %s to check the data", cmd.Action, whom, outcome.Code.Message(), selection.NextAudit)
		}
	}
	return nil
}
