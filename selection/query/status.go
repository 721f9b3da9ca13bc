package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Status is how far the cohort has come. It leaves out people who were removed.
type Status struct {
	Rehearsal bool       `json:"rehearsal"`
	Round     *RoundView `json:"round"` // nil before the first

	// Students is Placed + Waiting + ChoseButLost + NeverChose.
	Students     int `json:"students"`
	Placed       int `json:"placed"`
	Waiting      int `json:"waiting"`
	ChoseButLost int `json:"chose_but_lost"`
	NeverChose   int `json:"never_chose"`

	Seats int `json:"seats"`
	Held  int `json:"held"` // confirmed or not
	Free  int `json:"free"`

	// NotChosen is those with neither a seat nor a list, by ID.
	NotChosen []NotChosen     `json:"not_chosen"`
	Teachers  []TeacherStatus `json:"teachers"` // by ID
	// Incomplete is those whose list is shorter than the round asks for, by ID.
	Incomplete []ShortList `json:"incomplete"`
	// Quotas is by teacher and type, and Topics the approved ones by ID.
	Quotas   []LimitStatus    `json:"quotas"`
	Topics   []LimitStatus    `json:"topics"`
	Warnings []selection.Text `json:"-"`
}

// NotChosen is a student with neither a seat nor a list.
type NotChosen struct {
	Person
	Major   string  `json:"major"`
	Outcome Outcome `json:"outcome"`
}

// TeacherStatus is one teacher's demand against their seats.
type TeacherStatus struct {
	Person
	Capacity int `json:"capacity"`
	Held     int `json:"held"`
	Free     int `json:"free"`
	// Demand is the students who asked for the teacher in this rush round, with or without luck,
	// or who put them first in this ranked round.
	Demand int `json:"demand"`
	// Unanswered is the students whom the teacher could accept now, and has not answered.
	Unanswered int `json:"unanswered"`
	Minimum    int `json:"minimum,omitempty"`
}

// ByDemand lists the teachers, the most wanted first.
func (s Status) ByDemand() []TeacherStatus {
	return slices.SortedStableFunc(slices.Values(s.Teachers), func(a, b TeacherStatus) int { return cmp.Compare(b.Demand, a.Demand) })
}

// Silent lists the teachers who have students to answer, those with the most first.
func (s Status) Silent() []TeacherStatus {
	silent := slices.DeleteFunc(slices.Clone(s.Teachers), func(t TeacherStatus) bool { return t.Unanswered == 0 })
	slices.SortStableFunc(silent, func(a, b TeacherStatus) int { return cmp.Compare(b.Unanswered, a.Unanswered) })
	return silent
}

// Status reads how far the cohort has come. It takes no lock.
func (r *Reader) Status(ctx context.Context) (status Status, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) error {
		clock, err := NewClock(r.now(), snap.Cohort.Zone)
		if err != nil {
			return err
		}
		// The seated are only counted, which the database does far faster.
		people, err := loadUnseated(snap)
		if err != nil {
			return err
		}
		seated, err := snap.SeatGroups()
		if err != nil {
			return err
		}
		choosers, err := snap.ChoosersInInit()
		if err != nil {
			return err
		}
		demand, err := snap.Demand()
		status = statusOf(snap.Cohort, clock, people, seated, choosers, demand)
		return err
	})
	return status, err
}

func statusOf(cohort selection.Cohort, clock Clock, people Enrolled, seated []store.SeatGroup, choosers map[selection.StudentID]bool, demand map[selection.TeacherID]int) Status {
	s := Status{Rehearsal: cohort.IsRehearsal(), Round: ViewRound(cohort.Round, clock), NotChosen: []NotChosen{}, Teachers: []TeacherStatus{}, Incomplete: []ShortList{}}
	outcomes, unanswered := map[Outcome]int{}, map[selection.TeacherID]int{}
	for _, group := range seated {
		people.Held.Add(group.Seat, group.Students)
		s.Students += group.Students
		outcomes[OutcomeOf(selection.Record{State: group.State}, true)] += group.Students
		if group.State == selection.Selected {
			unanswered[group.Teacher] += group.Students
		}
	}
	for _, id := range people.StudentIDs() {
		if people.Students[id].Removed {
			continue
		}
		record := people.Records[id]
		outcome := OutcomeOf(record, choosers[id])
		s.Students++
		outcomes[outcome]++
		if outcome == ChoseButLost || outcome == NeverChose {
			s.NotChosen = append(s.NotChosen, NotChosen{people.Student(id), record.Major, outcome})
		} else if people.awaitsAnswer(record, cohort.Round, clock) {
			unanswered[record.Teacher]++
		}
		if cohort.Round.Incomplete(record) {
			s.Incomplete = append(s.Incomplete, ShortList{people.Student(id), record.Major, len(record.Choices)})
		}
	}
	s.Placed, s.Waiting, s.ChoseButLost, s.NeverChose = outcomes[Placed], outcomes[Waiting], outcomes[ChoseButLost], outcomes[NeverChose]
	open := people.Vacancies(cohort.Round)
	for _, t := range open.Offered {
		row := TeacherStatus{people.Teacher(t.ID), t.Capacity, people.Held.Of(t.ID), people.Free(t), demand[t.ID], unanswered[t.ID], t.Minimum}
		s.Seats, s.Held, s.Free = s.Seats+row.Capacity, s.Held+row.Held, s.Free+row.Free
		s.Teachers = append(s.Teachers, row)
	}
	s.Quotas, s.Topics = people.quotaStatus(open.Offered), people.topicStatus()
	s.Warnings = open.Shortages()
	return s
}

// awaitsAnswer reports whether a teacher could accept an applicant now. One who has no seat for them owes no answer.
func (e Enrolled) awaitsAnswer(record selection.Record, round selection.Round, clock Clock) bool {
	return record.State == selection.Selecting && record.Teacher != "" && !round.HidesApplicants(clock.Now) && !round.Early(record) &&
		e.HasRoom(selection.Seat{Choice: record.Choice(), Type: record.Type})
}
