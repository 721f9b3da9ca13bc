package audit

import (
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Snapshot is everything that an audit looks at, as it stood at one moment.
type Snapshot struct {
	Round    selection.Round
	Teachers []selection.Teacher
	Students []selection.Student
	// Records may hold several rows for one student, or none.
	Records []selection.Record
	// Garbled has the students with a stored list that cannot be read.
	Garbled map[selection.StudentID]bool
	// Replay is nil where the journal was not read.
	Replay         *Replay
	RepeatedTokens []store.RepeatedToken
	MissingKeys    []store.Key
	Outbox         Backlog
	// FirstCapacities are those with which the teachers were added.
	FirstCapacities map[selection.TeacherID]int
	// LostRows counts the journal's deleted rows, where the database can tell.
	LostRows int
	// Control marks a cohort whose journal is written without a transaction.
	Control bool

	// Foreign marks tables from another system, which no command here can mend.
	Foreign   bool
	Unchecked map[Kind]selection.Text
}

// Backlog is the outbox messages that no watcher has handled.
type Backlog struct {
	Messages int
	Waited   time.Duration // by the oldest
	Watched  bool          // a watcher is at work
}
