package query

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
)

// DeskList is one of a teacher's lists of students.
type DeskList string

// The lists. The last two read every record, so a page should not poll them.
const (
	ListWaiting  DeskList = "waiting"
	ListAccepted DeskList = "accepted"
	ListRejected DeskList = "rejected"
	ListRanking  DeskList = "ranking"
)

// Desk is a teacher's seats, and the whole of one of their lists.
type Desk struct {
	Cohort            selection.Cohort
	Teacher           selection.Teacher
	Topics            []selection.Topic // approved, in a round by topic
	Waiting, Accepted int
	Sealed            bool // lists can still change, so nobody is shown as waiting
	TakesRanking      bool
	List              DeskList
	Rows              []DeskRow
}

// DeskRow is a student on a teacher's list, with what the rules would now let the teacher do.
type DeskRow struct {
	api.Candidate
	// Version is 0 unless the student is with this teacher, since it would tell of others' answers.
	Version int64
	Full    selection.LimitKind // what keeps a waiting student from being accepted
	CanUndo bool
}

// Desk reads one list, as far as the teacher may see it.
func (r *Reader) Desk(ctx context.Context, teacher selection.TeacherID, list DeskList) (d Desk, err error) {
	d.Cohort, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		now, round := r.now(), snap.Cohort.Round
		d.List, d.Sealed, d.TakesRanking = list, round.HidesApplicants(now), round.TakesRankings(now)
		if err := d.readSeats(snap, teacher, now); err != nil {
			return err
		}
		if list != ListRanking {
			return d.readAnswerable(snap, now)
		}
		candidates, err := r.readRanking(snap, teacher)
		for _, candidate := range candidates {
			d.Rows = append(d.Rows, DeskRow{Candidate: candidate})
		}
		return err
	})
	return d, err
}

func (d *Desk) readSeats(snap *store.Snapshot, teacher selection.TeacherID, now time.Time) (err error) {
	if d.Teacher, _, err = snap.Teacher(teacher); err != nil {
		return err
	}
	if d.Waiting, err = (PageRequest{Teacher: teacher}).count(snap, now); err != nil {
		return err
	}
	if d.Accepted, err = (PageRequest{Teacher: teacher, Accepted: true}).count(snap, now); err != nil || !snap.Cohort.Round.ByTopic {
		return err
	}
	d.Topics, err = snap.TopicsOf(teacher)
	d.Topics = slices.DeleteFunc(d.Topics, func(t selection.Topic) bool { return t.Status != selection.TopicApproved })
	return err
}

func (d *Desk) readAnswerable(snap *store.Snapshot, now time.Time) error {
	teacher, round := d.Teacher.ID, snap.Cohort.Round
	var applicants []store.Applicant
	var err error
	wished := func(r selection.Record) []selection.Choice { return []selection.Choice{r.Choice()} }
	if d.List == ListRejected {
		applicants, err = snap.RejectedBy(teacher)
		wished = func(r selection.Record) []selection.Choice {
			latest, _ := r.RejectedBy.LastAnswer(teacher, round.ID)
			return []selection.Choice{latest.Choice}
		}
	} else if state, shown := (PageRequest{Accepted: d.List == ListAccepted}).state(round, now); shown {
		applicants, err = snap.Applicants(teacher, state, "", math.MaxInt32)
	}
	if err != nil {
		return err
	}
	candidates, err := candidatesOf(snap, teacher, applicants, wished)
	facts := selection.Facts{Round: round, Teachers: map[selection.TeacherID]*selection.Teacher{teacher: &d.Teacher}, Topics: map[selection.TopicID]*selection.Topic{}}
	for i, topic := range d.Topics {
		facts.Topics[topic.ID] = &d.Topics[i]
	}
	for i, candidate := range candidates {
		d.Rows = append(d.Rows, d.rowOf(candidate, applicants[i].Record, facts, now))
	}
	return err
}

func (d *Desk) rowOf(candidate api.Candidate, record selection.Record, facts selection.Facts, now time.Time) DeskRow {
	teacher, row := d.Teacher.ID, DeskRow{Candidate: candidate}
	facts.Records = map[selection.StudentID]*selection.Record{record.Student: &record}
	try := func(action selection.Action) selection.Decision {
		actor := selection.Actor{Role: selection.RoleTeacher, ID: string(teacher)}
		return selection.Decide(&facts, &selection.Command{Action: action, Actor: actor, Teacher: teacher, Students: []selection.StudentID{record.Student}}, now)
	}
	if facts.Round.Reaches(record, teacher) {
		row.Version = record.Version
	}
	// Once a student is accepted for another topic, an undo would take that back, and not the rejection.
	accepted := record.State == selection.Confirmed && record.Teacher == teacher
	if d.List == ListWaiting {
		row.Full = try(selection.Confirm).Why.Limit
	} else if accepted == (d.List == ListAccepted) {
		row.CanUndo = try(selection.Undo).Code == selection.OK
	}
	return row
}
