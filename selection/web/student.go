package web

import (
	"encoding/json"
	"fmt"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

var studentRoutes = map[string]route{
	"GET /student":            {selection.RoleStudent, withSlot((*visit).student)},
	"GET /student/history":    {selection.RoleStudent, withSlot((*visit).studentHistory)},
	"GET /student/offers":     {selection.RoleStudent, (*visit).offers},
	"GET /student/offer":      {selection.RoleStudent, withSlot((*visit).offerDetails)},
	"POST /student/seats":     {"", (*visit).pollSeats}, // it admits its own callers
	"GET /student/statement":  {selection.RoleStudent, withSlot((*visit).statement)},
	"POST /student/statement": {selection.RoleStudent, withSlot((*visit).saveStatement)},
}

// studentPage is a student's standing, and the part of it that the script reads.
type studentPage struct {
	query.StudentStanding
	ForScript string // a scriptStanding
	// MostPlanned is a first choice and its backups.
	MostPlanned int
}

// scriptStanding is what student.js needs in order to label buttons and send decisions.
type scriptStanding struct {
	query.Asker
	Stamp         string             `json:"stamp"`
	ByTopic       bool               `json:"byTopic"`
	MaxPerTeacher int                `json:"maxPerTeacher"`
	State         selection.State    `json:"state"`
	Version       int64              `json:"version"`
	Held          *scriptChoice      `json:"held,omitempty"` // a seat or an application
	Choices       []scriptChoice     `json:"choices,omitempty"`
	Declined      []selection.Choice `json:"declined,omitempty"`
}

// scriptChoice is a teacher or a topic, as the scripts pass it around.
type scriptChoice struct {
	ID      string              `json:"id"`
	Teacher selection.TeacherID `json:"teacher"`
	Name    string              `json:"name"`
}

func (v *visit) scriptChoice(named query.NamedChoice) scriptChoice {
	return scriptChoice{named.Choice().String(), named.ID, named.Label().In(v.lang)}
}

// stampOf changes with anything of the round or the roster that a student's page shows.
func stampOf(cohort selection.Cohort) string {
	r := cohort.Round
	return fmt.Sprint(cohort.RosterVersion, r.ID, r.Status, r.Opens.UnixMilli(), r.Closes.UnixMilli(), r.MaxChoices, r.MinChoices, r.MaxPerTeacher, r.Pass())
}

func (v *visit) student() error {
	s, err := v.Query.StudentStanding(v.ctx, selection.StudentID(v.reader.ID))
	if err != nil {
		return err
	}
	v.cohort = s.Cohort
	forScript, err := json.Marshal(v.scriptStanding(&s))
	if err != nil {
		return err
	}
	return render(v, screen{"student", selection.Textf("Choose an advisor"), "student.js"}, studentPage{s, string(forScript), 1 + selection.MaxBackups})
}

func (v *visit) scriptStanding(s *query.StudentStanding) scriptStanding {
	record, round := s.Record, s.Cohort.Round
	standing := scriptStanding{
		Asker: query.Asker{Major: record.Major, Type: record.Type}, Stamp: stampOf(s.Cohort), ByTopic: round.ByTopic, MaxPerTeacher: round.MaxPerTeacher,
		State: record.State, Version: record.Version, Declined: record.RejectedBy.Choices(),
	}
	switch {
	case record.State == selection.Selecting && round.Mode == selection.Ranked:
		for _, choice := range s.Choices {
			standing.Choices = append(standing.Choices, v.scriptChoice(choice))
		}
	case record.State != selection.Init:
		standing.Held = new(v.scriptChoice(s.With))
	}
	return standing
}
