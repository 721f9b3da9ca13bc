package selection

import "time"

// Kind is fixed when a cohort is created.
type Kind string

// The kinds of cohort.
const (
	Live      Kind = "live"
	Rehearsal Kind = "rehearsal"
	// Control is a rehearsal without unique keys. Storms serve it with the naive
	// strategy to show that their checks can fail.
	Control Kind = "control"
)

// Cohort is a graduating class: all that one database holds.
type Cohort struct {
	ID   string // random, so that a replaced rehearsal is a different cohort
	Kind Kind
	Zone string // the IANA zone of local times, empty until one is given
	// Title heads the pages. It may be empty.
	Title string
	// PublicNotice lets anyone read the published results.
	PublicNotice bool
	// RosterVersion rises whenever people or access codes change.
	RosterVersion int64
	Round         Round // the latest; its ID is zero before the first
}

// Roster names a cohort's people and access codes at one time.
type Roster struct {
	Cohort  string
	Version int64
}

// Roster is the cohort's present one.
func (c Cohort) Roster() Roster { return Roster{c.ID, c.RosterVersion} }

// IsRehearsal reports whether the cohort may be stormed, emptied or replaced.
func (c Cohort) IsRehearsal() bool { return c.Kind == Rehearsal || c.Kind == Control }

// Mode is how a round gives out its seats.
type Mode string

// The modes.
const (
	Rush   Mode = "rush"
	Ranked Mode = "ranked"
	Apply  Mode = "apply"
)

// Status is the last step that the office took on a round.
type Status string

// The statuses.
const (
	Scheduled Status = "scheduled" // the clock opens and closes it
	// Closed shuts out students whatever the clock says, so that a request
	// that was queued before the office's step cannot land behind it.
	Closed    Status = "closed"
	Published Status = "published"
	Cancelled Status = "cancelled"
)

// Round is one period of choosing. Rounds do not overlap.
type Round struct {
	ID          int64
	Name        string
	Mode        Mode
	Opens       time.Time
	Closes      time.Time // the students' deadline, itself too late
	MaxChoices  int
	Status      Status
	LotterySeed int64

	ByTopic       bool // students choose topics, and not teachers
	MinChoices    int  // a shorter list is incomplete; 0 asks for none
	MaxPerTeacher int  // of one teacher's topics on a list; 0 is no limit
	HideGrades    bool // from teachers

	// Advances counts a ranked round's passes that have ended, the last at AdvancedAt.
	Advances   int
	AdvancedAt time.Time
	// Placed is set once a placement is applied in the present pass. Students must not learn it.
	Placed bool
	// SentAhead is set where the round began in format 1, which sent a rejected student on at once.
	SentAhead bool
}

// By is what students choose, in the words of the API and the command line.
func (r Round) By() string {
	if r.ByTopic {
		return "topic"
	}
	return "teacher"
}

// Incomplete reports whether a student has a list that is shorter than the round asks for.
func (r Round) Incomplete(record Record) bool {
	return record.State == Selecting && len(record.Choices) > 0 && len(record.Choices) < r.MinChoices
}

// Phase is where a round stands at one moment.
type Phase string

// The phases.
const (
	PhaseNone      Phase = "none"
	PhaseUpcoming  Phase = "upcoming"
	PhaseOpen      Phase = "open"
	PhaseClosed    Phase = "closed" // past the students' deadline, not yet published
	PhasePublished Phase = "published"
	PhaseCancelled Phase = "cancelled"
)

// Phase says where the round stands at now.
func (r Round) Phase(now time.Time) Phase {
	switch {
	case r.ID == 0:
		return PhaseNone
	case r.Status == Published:
		return PhasePublished
	case r.Status == Cancelled:
		return PhaseCancelled
	case r.Status == Closed || !now.Before(r.Closes):
		return PhaseClosed
	case now.Before(r.Opens):
		return PhaseUpcoming
	}
	return PhaseOpen
}

// Running reports whether the round exists and has not been published or cancelled.
func (r Round) Running() bool { return r.Status == Scheduled || r.Status == Closed }

// Validate refuses a round that nobody could take part in.
func (r Round) Validate() error {
	switch {
	case r.Mode != Rush && r.Mode != Ranked && r.Mode != Apply:
		return Refusef("the mode must be rush, ranked or apply")
	case !r.Opens.Before(r.Closes):
		return Refusef("the round must open before it closes")
	case r.MaxChoices < 1 || r.MaxChoices > MaxChoices:
		return Refusef("a list may have from 1 to %d choices", MaxChoices)
	case r.MinChoices != 0 && r.Mode != Ranked:
		return Refusef("only a ranked round has lists, so only it can ask for a least number of choices")
	case r.MinChoices < 0 || r.MinChoices > r.MaxChoices:
		return Refusef("the least number of choices must be from 0 to the most, which is %d", r.MaxChoices)
	case r.MaxPerTeacher != 0 && (r.Mode != Ranked || !r.ByTopic):
		return Refusef("only a ranked round by topic can limit the choices with one teacher")
	case r.MaxPerTeacher < 0 || r.MaxPerTeacher > MaxChoices:
		return Refusef("the most choices with one teacher must be from 1 to %d", MaxChoices)
	}
	return nil
}

// dated is the time of a decision made at now. A clock behind the one that closed
// the round must not date a result before the deadline, where students would see it.
func (r Round) dated(now time.Time) time.Time {
	if r.Status == Closed && now.Before(r.Closes) {
		return r.Closes
	}
	return now
}
