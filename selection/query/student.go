package query

import (
	"context"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// StudentStanding is where a student stands, as far as they may know it.
type StudentStanding struct {
	Cohort  selection.Cohort
	Student selection.Student
	Record  selection.Record
	// With is the seat that they hold, or what they have applied for.
	With       NamedChoice
	Choices    []NamedChoice
	DeclinedBy []NamedChoice
	// News is what someone else has done to them since they last decided, if anything.
	News  selection.Text
	Chose bool // with or without luck; known only for a student who has nothing
}

// NamedChoice is a choice with its names. Its teacher's seats are out of date.
type NamedChoice struct {
	selection.Teacher
	Topic TopicName
}

// Choice is the choice without its names.
func (n NamedChoice) Choice() selection.Choice {
	return selection.Choice{Teacher: n.ID, Topic: n.Topic.ID}
}

// Label names the choice so that no other can be taken for it.
func (n NamedChoice) Label() selection.Text {
	teacher := selection.Textf("%s (%s) ## a name and its ID", n.Name, string(n.ID))
	if n.Topic.ID == "" {
		return teacher
	}
	return selection.Textf("%s for “%s”", teacher, n.Topic.Title)
}

// StudentStanding reads what a student's page shows.
func (r *Reader) StudentStanding(ctx context.Context, id selection.StudentID) (s StudentStanding, err error) {
	var latest selection.Entry
	var topics map[selection.TopicID]selection.Topic
	if s.Cohort, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		if latest, err = s.read(snap, id, r.now()); err != nil {
			return err
		}
		named := slices.Concat(s.Record.Choices, s.Record.RejectedBy.Choices(), []selection.Choice{s.Record.Choice(), latest.Choice(), latest.Left()})
		topics, err = snap.TopicsByID(selection.TopicsOf(named))
		return err
	}); err != nil {
		return s, err
	}
	// The snapshot has ended, so that nobody holds one connection while waiting for another.
	teachers, err := r.directoryOf(s.Cohort.Roster())
	if err != nil {
		return s, err
	}
	name := func(choice selection.Choice) NamedChoice {
		return NamedChoice{teachers.teacher(choice.Teacher), TopicName{choice.Topic, topics[choice.Topic].Title}}
	}
	s.With, s.News = name(s.Record.Choice()), newsOf(&latest, s.Cohort.Round, name)
	for _, choice := range s.Record.Choices {
		s.Choices = append(s.Choices, name(choice))
	}
	for _, rejection := range s.Record.RejectedBy {
		s.DeclinedBy = append(s.DeclinedBy, name(rejection.Choice))
	}
	return s, nil
}

// read also returns the latest entry of this round that the student may know of.
func (s *StudentStanding) read(snap *store.Snapshot, id selection.StudentID, now time.Time) (latest selection.Entry, err error) {
	if s.Student, _, err = snap.Student(id); err != nil {
		return latest, err
	}
	record, _, err := snap.Record(id)
	if err != nil {
		return latest, err
	}
	round := snap.Cohort.Round
	s.Record = record.ShownToStudent(round, now)
	if record.Version > 0 {
		entries, err := snap.GrantedThisRound(id)
		if err != nil {
			return latest, err
		}
		latest = latestKnown(entries, round)
	}
	if phase := round.Phase(now); s.Record.State != selection.Init || phase == selection.PhaseUpcoming {
		return latest, nil
	}
	choosers, err := snap.Choosers(id)
	s.Chose = choosers[id]
	return latest, err
}
