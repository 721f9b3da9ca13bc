package query

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
)

// Ranking is everyone who listed a teacher. It is empty but between a ranked round's deadline and its end.
func (r *Reader) Ranking(ctx context.Context, teacher selection.TeacherID) (ranking api.Ranking, err error) {
	_, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		ranking.Students, err = r.readRanking(snap, teacher)
		return err
	})
	return ranking, err
}

func (r *Reader) readRanking(snap *store.Snapshot, teacher selection.TeacherID) ([]api.Candidate, error) {
	if !snap.Cohort.Round.TakesRankings(r.now()) {
		return []api.Candidate{}, nil
	}
	listers, err := snap.Listers(teacher)
	if err != nil {
		return nil, err
	}
	candidates, err := candidatesOf(snap, teacher, listers, func(record selection.Record) []selection.Choice { return record.Choices })
	place := func(c api.Candidate) int { return cmp.Or(c.Position, math.MaxInt) }
	slices.SortStableFunc(candidates, func(a, b api.Candidate) int { return cmp.Compare(place(a), place(b)) })
	return candidates, err
}

// candidatesOf describes students to a teacher whom they have reached. Of the choices that wished gives, it keeps the teacher's own.
func candidatesOf(snap *store.Snapshot, teacher selection.TeacherID, applicants []store.Applicant, wished func(selection.Record) []selection.Choice) ([]api.Candidate, error) {
	ids := make([]selection.StudentID, len(applicants))
	for i, a := range applicants {
		ids[i] = a.Record.Student
	}
	statements, err := snap.Statements(ids)
	if err != nil {
		return nil, err
	}
	ranking, err := snap.RankingOf(teacher)
	if err != nil {
		return nil, err
	}
	positions := map[selection.StudentID]int{}
	for i, student := range ranking {
		positions[student] = i + 1
	}
	own, err := snap.TopicsOf(teacher)
	topics := Keyed(own, func(t selection.Topic) selection.TopicID { return t.ID })
	candidates := make([]api.Candidate, len(applicants))
	for i, a := range applicants {
		s := a.Student
		candidates[i] = api.Candidate{
			ID: ids[i], Name: s.Name, Major: s.Major, Type: s.Type, Class: s.Class, Grade: s.Grade, ClassRank: s.ClassRank,
			Statement: statements[ids[i]], Position: positions[ids[i]],
		}
		for _, choice := range wished(a.Record) {
			if choice.Teacher == teacher {
				candidates[i].Wishes = append(candidates[i].Wishes, api.Wish{Topic: choice.Topic, Title: topics[choice.Topic].Title, Rank: a.Record.Rank(choice)})
			}
		}
	}
	return candidates, err
}
