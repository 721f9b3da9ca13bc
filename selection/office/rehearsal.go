package office

import (
	"cmp"
	"context"
	"fmt"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// ResetRehearsal empties every seat and list, forgets rejections, and starts a
// new round. People, codes and the journal stay. A MaxChoices of 0 is the default,
// and the round is by teacher unless by is "topic".
func (o *Office) ResetRehearsal(ctx context.Context, round selection.Round, by string) error {
	round.MaxChoices = cmp.Or(round.MaxChoices, DefaultMaxChoices)
	if err := round.Validate(); err != nil {
		return err
	}
	return o.store.Update(ctx, func(tx *store.Tx) (err error) {
		if !tx.Cohort.IsRehearsal() {
			return selection.Refusef("this cohort is live; only a rehearsal can be emptied")
		}
		if round.ByTopic, err = byTopic(tx.Snapshot, cmp.Or(by, "teacher")); err != nil {
			return err
		}
		if err := o.emptySeats(tx); err != nil {
			return err
		}
		last, wasRunning := tx.Cohort.Round.After(selection.StepCancel, o.now())
		if wasRunning {
			if err := tx.SaveRound(last); err != nil {
				return err
			}
			if err := tx.PutOnRecord(o.command(selection.CancelRound)); err != nil {
				return err
			}
		}
		round.Name, round.LotterySeed = fmt.Sprintf("rehearsal-%d", last.ID+1), last.ID+1
		return tx.StartRound(round)
	})
}

func (o *Office) emptySeats(tx *store.Tx) error {
	records, err := tx.RecordsWithoutMajors()
	if err != nil {
		return err
	}
	var commands []*selection.Command
	for _, record := range records {
		if record.State != selection.Init || record.Teacher != "" || len(record.RejectedBy) > 0 {
			commands = append(commands, o.command(selection.Reset, record.Student))
		}
	}
	_, err = tx.Apply(commands...)
	return err
}
