package store

import (
	"errors"
	"reflect"

	"github.com/duoselect/duoselect/selection"
)

// Seats are copies of teachers, by ID.
type Seats = map[selection.TeacherID]selection.Teacher

// Turn is a batch's place in the line for the teachers' locks.
type Turn interface {
	// Expected is the teachers of the batches before, as those mean to leave them.
	Expected() Seats
	// Decided adds this batch's teachers, for the batches after.
	Decided(Seats)
	// Await returns once the batch before has its locks.
	Await()
}

// ErrMisjudged undoes an ApplyAhead whose forecast was wrong.
var ErrMisjudged = errors.New("seats were taken or freed while the batch was written")

// ApplyAhead is Apply for students' and teachers' commands, with the teachers
// locked last so that most of its work runs beside the batch before. It writes the
// students' side on a forecast of the seats, and keeps that only if the same
// answers, records and journal entries follow from the teachers under their locks.
func (tx *Tx) ApplyAhead(turn Turn, commands ...*selection.Command) ([]selection.Outcome, error) {
	ledger, err := tx.loadForecast(commands, turn.Expected())
	if err != nil {
		return nil, err
	}
	assumed := seatsOf(ledger)
	outcomes := ledger.ApplyAll(commands)
	turn.Decided(seatsOf(ledger))
	written := studentWritesOf(ledger)
	if err := tx.writeStudents(written); err != nil {
		return nil, err
	}

	turn.Await()
	locked := selection.NewLedger(ledger.Round, 0)
	if err := tx.readAll(tx.readTeachers(locked, teachersNamed(commands), tx.rowLock)); err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(seatsOf(locked), assumed) {
		ledger = ledger.Rewound(locked.Teachers)
		if !reflect.DeepEqual(ledger.ApplyAll(commands), outcomes) || !studentWritesOf(ledger).equal(written) {
			return nil, ErrMisjudged
		}
	}
	return outcomes, tx.writeSeats(ledger)
}

// loadForecast locks the students. It takes the teachers from expected, and reads the rest unlocked.
func (tx *Tx) loadForecast(commands []*selection.Command, expected Seats) (*selection.Ledger, error) {
	ledger, students := selection.NewLedger(selection.Round{}, len(commands)), studentsNamed(commands)
	var unknown []selection.TeacherID
	for _, id := range teachersNamed(commands) {
		if teacher, ok := expected[id]; ok {
			ledger.Teachers[id] = &teacher
		} else {
			unknown = append(unknown, id)
		}
	}
	if err := tx.loadStudents(ledger, students, commands, tx.readTeachers(ledger, unknown, "")...); err != nil {
		return nil, err
	}
	return ledger, tx.loadFromRosters(ledger, students, commands)
}

func seatsOf(ledger *selection.Ledger) Seats {
	seats := make(Seats, len(ledger.Teachers))
	for id, teacher := range ledger.Teachers {
		seats[id] = *teacher
	}
	return seats
}
