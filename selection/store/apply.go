package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Apply is the one write path: it loads what the commands need, decides them in
// order, and writes records, seat counts, journal and outbox. A refusal is an
// outcome, and is journalled; an error means that the transaction must be undone.
func (tx *Tx) Apply(commands ...*selection.Command) ([]selection.Outcome, error) {
	ledger, err := tx.load(commands, tx.rowLock)
	if err != nil {
		return nil, err
	}
	outcomes := ledger.ApplyAll(commands)
	if err := tx.writeStudents(ledger); err != nil {
		return nil, err
	}
	return outcomes, tx.writeSeats(ledger)
}

// Seats are teachers by ID.
type Seats = map[selection.TeacherID]*selection.Teacher

// Turn is a batch's place in the line for the teachers' locks.
type Turn interface {
	// Expected is the teachers of the batch before, as it means to leave them.
	Expected() Seats
	// Decided gives the same to the batch after.
	Decided(Seats)
	// Await returns once the batch before has its locks.
	Await()
}

// ErrMisjudged undoes an ApplyAhead whose forecast was wrong.
var ErrMisjudged = errors.New("seats were taken or freed while the batch was written")

// ApplyAhead is Apply with the teachers locked last, so that most of its work
// runs beside the batch before. It writes the students' side on a forecast of the
// seats, and then decides again under the locks: only those decisions count.
func (tx *Tx) ApplyAhead(turn Turn, commands ...*selection.Command) ([]selection.Outcome, error) {
	forecast, err := tx.load(commands, "")
	if err != nil {
		return nil, err
	}
	for id, expected := range turn.Expected() {
		if read, ok := forecast.Teachers[id]; ok && read.Version < expected.Version {
			*read = *expected
		}
	}
	written := forecast.ApplyAll(commands)
	turn.Decided(forecast.Teachers)
	if err := tx.writeStudents(forecast); err != nil {
		return nil, err
	}
	if err := tx.flush(); err != nil {
		return nil, err
	}

	ledger := forecast.Rewound()
	turn.Await()
	if err := tx.loadTeachers(ledger, commands, tx.rowLock); err != nil {
		return nil, err
	}
	if !slices.Equal(ledger.ApplyAll(commands), written) {
		return nil, ErrMisjudged
	}
	return written, tx.writeSeats(ledger)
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
			tx.pipeline = &pipeline{conn: conn}
		}
		return s.withCohort(tx, decide)
	})
}
