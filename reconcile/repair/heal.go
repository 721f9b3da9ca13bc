package repair

import (
	"context"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Heal recounts the teachers whose drift is still what the audit saw. Any other
// has been damaged again, perhaps by a wiped seat. It returns the steps that it
// took, also when it fails midway.
func Heal(ctx context.Context, db *store.Store, drifts map[selection.TeacherID]int) (done []Step, err error) {
	for some := range slices.Chunk(slices.Sorted(maps.Keys(drifts)), stepsPerTransaction) {
		taken, err := recountUnchanged(ctx, db, some, drifts)
		if err != nil {
			return done, err
		}
		done = append(done, taken...)
	}
	return done, nil
}

func recountUnchanged(ctx context.Context, db *store.Store, teachers []selection.TeacherID, drifts map[selection.TeacherID]int) (done []Step, err error) {
	err = db.UpdateShared(ctx, func(tx *store.Tx) error {
		counts, err := tx.Recount(teachers)
		if err != nil {
			return err
		}
		var steps []Step
		for id, count := range counts {
			if audit.DriftOf(count.Teacher, count.Held) == drifts[id] {
				steps = append(steps, Step{Kind: RecountSeats, Teacher: audit.Teacher{ID: id}})
			}
		}
		done, err = thenRecount(tx, steps, func(seatCounts) ([]Step, error) { return nil, nil })
		return err
	})
	return done, err
}
