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
	Topics   []selection.Topic
	Students []selection.Student
	// Records may hold several rows for one student, or none.
	Records []selection.Record
	// Garbled has the students with a stored list that cannot be read.
	Garbled map[selection.StudentID]bool
	// GarbledQuotas has the stored text of the quotas that cannot be read.
	GarbledQuotas map[selection.TeacherID]string
	// EligibilityEdits are the majors and types that were changed by hand. Edits has them too, among the rest.
	EligibilityEdits []store.EligibilityEdit
	Edits            []Edit
	// Replay is nil where the journal was not read.
	Replay         *Replay
	RepeatedTokens []store.RepeatedToken
	MissingKeys    []store.Key
	Outbox         Backlog
	// FirstCapacities and FirstTypes are those with which limits and students were added.
	FirstCapacities []store.FirstCapacity
	FirstTypes      map[selection.StudentID]string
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

func (s *Snapshot) roundRuns(mode selection.Mode) bool {
	return s.Round.Mode == mode && (s.Round.Status == selection.Scheduled || s.Round.Status == selection.Closed)
}

// pass is the place on a list that a ranked round's teachers answer now.
func (s *Snapshot) pass() int { return s.Round.Advances + 1 }
