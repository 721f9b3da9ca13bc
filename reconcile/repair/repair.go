// Package repair plans and carries out the changes that mend what an audit found.
package repair

import (
	"cmp"
	"context"
	"encoding/hex"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// stepsPerTransaction bounds how long a repair keeps students waiting.
const stepsPerTransaction = 100

// Apply carries out a plan in the name of whoever runs it, and returns the steps that it took,
// also when it fails midway.
//
// Each step looks again under lock and is left out if its rows
// have moved since the audit, so a repair can run twice, or during a rush.
func Apply(ctx context.Context, db *store.Store, by selection.Actor, plan []Step) (done []Step, err error) {
	plan = slices.Clone(plan)
	for i := range plan {
		plan[i].runBy = by.ID
	}
	stages := []struct {
		kinds []StepKind
		run   func(context.Context, *store.Store, []Step) ([]Step, error)
	}{
		{[]StepKind{RestoreColumn}, restoreColumns},
		{[]StepKind{RestoreRecord, DeleteRecord}, moveStudents},
		{[]StepKind{EvictStudent}, moveStudents},
		{[]StepKind{RecountSeats}, recountTeachers},
		{[]StepKind{KeepFirstUse}, keepFirstUses},
		{[]StepKind{RestoreKey}, restoreKeys},
	}
	for _, stage := range stages {
		steps := slices.DeleteFunc(slices.Clone(plan), func(s Step) bool { return !slices.Contains(stage.kinds, s.Kind) })
		for some := range slices.Chunk(steps, stepsPerTransaction) {
			taken, err := stage.run(ctx, db, some)
			if err != nil {
				return done, selection.Refusef(
					"the repair of %s stopped, and is safe to run again. Steps done and kept: %d, of %d planned. The next ones failed: %w", db, len(done), len(plan), err)
			}
			done = append(done, taken...)
		}
	}
	return done, nil
}

func restoreColumns(ctx context.Context, db *store.Store, steps []Step) (done []Step, err error) {
	err = db.Update(ctx, func(tx *store.Tx) error {
		done = nil
		var notes []*selection.Command
		for _, step := range steps {
			undone, err := step.edit.Undo(tx)
			if err != nil {
				return err
			}
			if undone {
				done = append(done, step)
				facts := selection.EntryFacts{Column: step.Key, Value: &selection.Change[string]{From: step.From, To: step.To}}
				note := &selection.Command{Action: selection.RestoreColumn, Teacher: step.Teacher.ID, Topic: step.Topic, Facts: facts}
				if step.Student.ID != "" {
					note.Students = []selection.StudentID{step.Student.ID}
				}
				notes = append(notes, note)
			}
		}
		return submit(tx, steps, notes...)
	})
	return done, err
}

// submit sends the commands of some steps down the one write path.
func submit(tx *store.Tx, steps []Step, commands ...*selection.Command) error {
	if len(commands) == 0 {
		return nil
	}
	actor := selection.Repair
	if len(steps) > 0 {
		actor.ID = cmp.Or(steps[0].runBy, actor.ID)
	}
	for _, cmd := range commands {
		cmd.Actor, cmd.At = actor, time.Now()
	}
	return tx.Require(commands...)
}

func keepFirstUses(ctx context.Context, db *store.Store, steps []Step) (done []Step, err error) {
	err = db.Update(ctx, func(tx *store.Tx) error {
		done = nil
		var notes []*selection.Command
		for _, step := range steps {
			later, err := tx.KeepFirstReceipt(step.token)
			if err != nil {
				return err
			}
			if later > 0 {
				done = append(done, step)
				repeat := selection.RepeatedToken{Token: hex.EncodeToString(step.token[:]), Student: step.Student.ID, Times: later + 1}
				notes = append(notes, &selection.Command{Action: selection.KeepAnswer, Facts: selection.EntryFacts{Repeat: &repeat}})
			}
		}
		return submit(tx, steps, notes...)
	})
	return done, err
}

func restoreKeys(ctx context.Context, db *store.Store, steps []Step) (done []Step, err error) {
	var missing []store.Key
	err = db.Inspect(ctx, func(snap *store.Snapshot) error {
		missing, err = snap.MissingKeys()
		return err
	})
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	if err := db.RestoreKeys(ctx); db.Contended(err) {
		return nil, nil // a duplicate remains, and the second audit will name it
	} else if err != nil {
		return nil, err
	}
	var notes []*selection.Command
	for _, key := range missing {
		done = append(done, Step{Kind: RestoreKey, Key: key.String()})
		notes = append(notes, &selection.Command{Action: selection.RestoreKey, Facts: selection.EntryFacts{Key: key.String()}})
	}
	return done, db.UpdateShared(ctx, func(tx *store.Tx) error { return submit(tx, steps, notes...) })
}
