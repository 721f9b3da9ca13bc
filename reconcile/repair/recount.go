package repair

import (
	"context"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// recountTeachers locks only the teachers, so the rest of a rush goes on.
func recountTeachers(ctx context.Context, db *store.Store, steps []Step) (done []Step, err error) {
	err = db.UpdateShared(ctx, func(tx *store.Tx) error {
		limits, err := audit.CountLimits(tx.Snapshot, teachersOf(steps))
		if err == nil {
			done, err = recount(tx, steps, limits, everyLimit)
		}
		return err
	})
	return done, err
}

func teachersOf(steps []Step) (teachers []selection.TeacherID) {
	for _, step := range steps {
		teachers = append(teachers, step.seats()...)
	}
	return teachers
}

func everyLimit(*audit.Limit) bool { return true }

// recount sets right those limits that have drifted and that chosen picks. No other is written.
func recount(tx *store.Tx, steps []Step, limits audit.Limits, chosen func(*audit.Limit) bool) (done []Step, err error) {
	var commands []*selection.Command
	for i := range limits.All {
		if limit := &limits.All[i]; limit.Drift() != 0 && chosen(limit) {
			done = append(done, recountStep(limit, limit.Capacity-limit.Held))
			commands = append(commands, &selection.Command{Action: selection.Recount, Teacher: limit.ID.Teacher, Topic: limit.ID.Topic, Type: limit.Type})
		}
	}
	return done, submit(tx, steps, commands...)
}

// thenRecount locks and counts the steps' teachers, runs change, and sets every count right in
// the same transaction. It reports each count that ends otherwise than it began.
func thenRecount(tx *store.Tx, steps []Step, change func(audit.Limits) ([]Step, error)) ([]Step, error) {
	before, err := audit.CountLimits(tx.Snapshot, teachersOf(steps))
	if err != nil {
		return nil, err
	}
	done, err := change(before)
	if err != nil {
		return nil, err
	}
	after, err := audit.CountLimits(tx.Snapshot, teachersOf(steps))
	if err != nil {
		return nil, err
	}
	for _, limit := range after.All {
		if began, want := before.Get(limit.ID), limit.Capacity-limit.Held; began.Remain != want {
			done = append(done, recountStep(began, want))
		}
	}
	_, err = recount(tx, steps, after, everyLimit)
	return done, err
}
