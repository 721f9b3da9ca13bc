package office

import (
	"cmp"
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

// Rehearsal is a cohort to practise on, with its first round.
type Rehearsal struct {
	Teachers []selection.Teacher
	Students []selection.Student
	// Topics, if there are any, make the round one by topic.
	Topics []selection.Topic
	Kind   selection.Kind // selection.Rehearsal if empty
	// Round is a rush, open from now for 30 days, wherever it says nothing else.
	Round   selection.Round
	Replace bool
}

// CreateRehearsal makes the cohort and its round, all or nothing.
func (o *Office) CreateRehearsal(ctx context.Context, r Rehearsal) (created selection.Cohort, err error) {
	const openFor = 30 * 24 * time.Hour
	round := r.Round
	round.Name, round.Mode = cmp.Or(round.Name, "rehearsal"), cmp.Or(round.Mode, selection.Rush)
	round.MaxChoices = cmp.Or(round.MaxChoices, DefaultMaxChoices)
	round.ByTopic = round.ByTopic || len(r.Topics) > 0
	round.Opens = cmp.Or(round.Opens, o.now().Truncate(time.Second))
	round.Closes = cmp.Or(round.Closes, round.Opens.Add(openFor))
	err = o.store.CreateCohort(ctx, cmp.Or(r.Kind, selection.Rehearsal), r.Replace, func(tx *store.Tx) error {
		if err := roster.AddPeople(tx, r.Teachers, r.Students); err != nil {
			return err
		}
		if err := tx.AddTopics(r.Topics); err != nil {
			return err
		}
		err := tx.StartRound(round)
		created = tx.Cohort
		return err
	})
	return created, err
}
