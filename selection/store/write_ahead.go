package store

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Seats are copies of teachers and topics, by ID.
type Seats struct {
	Teachers map[selection.TeacherID]selection.Teacher
	Topics   map[selection.TopicID]selection.Topic
}

// Update is s with later's teachers and topics in place of its own. It may write into s's maps.
func (s Seats) Update(later Seats) Seats {
	if s.Teachers == nil {
		s = Seats{map[selection.TeacherID]selection.Teacher{}, map[selection.TopicID]selection.Topic{}}
	}
	maps.Copy(s.Teachers, later.Teachers)
	maps.Copy(s.Topics, later.Topics)
	return s
}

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
	ledger, topics, err := tx.loadForecast(commands, turn.Expected())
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
	if err := tx.readAll(slices.Concat(tx.readTeachers(locked, teachersNamed(commands), tx.rowLock), tx.readTopics(locked, topics, tx.rowLock))); err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(seatsOf(locked), assumed) {
		ledger = ledger.Rewound(locked.Teachers, locked.Topics)
		if !reflect.DeepEqual(ledger.ApplyAll(commands), outcomes) || !studentWritesOf(ledger).equal(written) {
			return nil, ErrMisjudged
		}
	}
	return outcomes, tx.writeSeats(ledger)
}

// loadForecast locks the students. It takes the teachers and topics from expected, and reads
// the rest unlocked. It also returns the topics that the commands need.
func (tx *Tx) loadForecast(commands []*selection.Command, expected Seats) (*selection.Ledger, []selection.TopicID, error) {
	ledger, students, named := selection.NewLedger(selection.Round{}, len(commands)), studentsNamed(commands), topicsNamed(commands)
	unknown := slices.Concat(
		tx.readTeachers(ledger, takeExpected(ledger.Teachers, expected.Teachers, teachersNamed(commands)), ""),
		tx.readTopics(ledger, takeExpected(ledger.Topics, expected.Topics, named), ""))
	if err := tx.loadStudents(ledger, students, commands, unknown...); err != nil {
		return nil, nil, err
	}
	answered := topicsAnswered(ledger, commands)
	if err := tx.readAll(tx.readTopics(ledger, takeExpected(ledger.Topics, expected.Topics, answered), "")); err != nil {
		return nil, nil, err
	}
	return ledger, append(named, answered...), tx.loadFromRosters(ledger, students, commands)
}

// takeExpected copies the wanted rows that expected has, and returns the IDs of the rest.
func takeExpected[ID comparable, Row any](into map[ID]*Row, expected map[ID]Row, wanted []ID) (unknown []ID) {
	for _, id := range wanted {
		if row, ok := expected[id]; ok {
			into[id] = &row
		} else {
			unknown = append(unknown, id)
		}
	}
	return unknown
}

func seatsOf(ledger *selection.Ledger) Seats {
	return Seats{copiesOf(ledger.Teachers), copiesOf(ledger.Topics)}
}

func copiesOf[ID comparable, Row any](rows map[ID]*Row) map[ID]Row {
	copies := make(map[ID]Row, len(rows))
	for id, row := range rows {
		copies[id] = *row
	}
	return copies
}
