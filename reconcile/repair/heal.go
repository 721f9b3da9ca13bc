package repair

import (
	"context"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Heal recounts the limits whose drift is still what the audit saw. Any other
// has been damaged again, perhaps by a wiped seat. It returns the steps that it
// took, also when it fails midway.
func Heal(ctx context.Context, db *store.Store, drifts map[selection.LimitID]int) (done []Step, err error) {
	teachers := map[selection.TeacherID]bool{}
	for id := range drifts {
		teachers[id.Teacher] = true
	}
	for some := range slices.Chunk(slices.Sorted(maps.Keys(teachers)), stepsPerTransaction) {
		taken, err := recountUnchanged(ctx, db, some, drifts)
		if err != nil {
			return done, err
		}
		done = append(done, taken...)
	}
	return done, nil
}

func recountUnchanged(ctx context.Context, db *store.Store, teachers []selection.TeacherID, drifts map[selection.LimitID]int) (done []Step, err error) {
	err = db.UpdateShared(ctx, func(tx *store.Tx) error {
		limits, err := audit.CountLimits(tx.Snapshot, teachers)
		if err == nil {
			done, err = recount(tx, nil, limits, func(limit *audit.Limit) bool { return limit.Drift() == drifts[limit.ID] })
		}
		return err
	})
	return done, err
}
