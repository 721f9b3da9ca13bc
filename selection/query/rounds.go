package query

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// EarlierRounds lists the rounds before the cohort's current one, newest first.
func (r *Reader) EarlierRounds(ctx context.Context) (cohort selection.Cohort, earlier []selection.Round, err error) {
	cohort, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		earlier, err = snap.Rounds()
		return err
	})
	earlier = slices.DeleteFunc(earlier, func(round selection.Round) bool { return round.ID == cohort.Round.ID })
	slices.Reverse(earlier)
	return cohort, earlier, err
}
