package office

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// ResetRehearsal empties every seat and list, forgets rejections, and starts a
// new round. People, codes and the journal stay. A maxChoices of 0 is the default.
func (o *Office) ResetRehearsal(ctx context.Context, mode selection.Mode, opens, closes time.Time, maxChoices int) error {
	round := selection.Round{Mode: mode, Opens: opens, Closes: closes, MaxChoices: cmp.Or(maxChoices, DefaultMaxChoices)}
	if err := round.Validate(); err != nil {
		return err
	}
	return o.store.Update(ctx, func(tx *store.Tx) error {
		if !tx.Cohort.IsRehearsal() {
			return selection.Refusef("this cohort is live; only a rehearsal can be emptied")
		}
		if err := o.emptySeats(tx); err != nil {
			return err
		}
		last, wasRunning := tx.Cohort.Round.After(selection.StepCancel, o.now())
		if wasRunning {
			if err := tx.SaveRound(last); err != nil {
				return err
			}
		}
		round.Name, round.LotterySeed = fmt.Sprintf("rehearsal-%d", last.ID+1), last.ID+1
		return tx.StartRound(round)
	})
}

func (o *Office) emptySeats(tx *store.Tx) error {
	records, err := tx.Records()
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
