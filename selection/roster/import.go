package roster

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// PreviewCohort says what CreateCohort would add. It needs no database, so a
// bad file is refused before one is made.
func PreviewCohort(roster Roster, kind selection.Kind) (ImportPlan, error) {
	merge, err := mergeRoster(query.Enrolled{}, roster, false)
	merge.Rehearsal = kind != selection.Live
	return merge.ImportPlan, err
}

// CreateCohort makes a cohort of the roster's people, with no round.
func (r *Registrar) CreateCohort(ctx context.Context, roster Roster, kind selection.Kind, replace bool) (ImportPlan, error) {
	merge, err := mergeRoster(query.Enrolled{}, roster, false)
	if merge.Rehearsal = kind != selection.Live; err != nil {
		return merge.ImportPlan, err
	}
	return merge.ImportPlan, r.store.CreateCohort(ctx, kind, replace, func(tx *store.Tx) error {
		if err := tx.PutOnRecord(r.command(selection.CreateCohort)); err != nil {
			return err
		}
		return r.writeMerge(tx, merge)
	})
}

// PreviewImport says what Import would do.
func (r *Registrar) PreviewImport(ctx context.Context, roster Roster, overrideExceptions bool) (plan ImportPlan, err error) {
	err = r.store.View(ctx, func(snap *store.Snapshot) error {
		merge, err := planImport(snap, roster, overrideExceptions)
		plan = merge.ImportPlan
		return err
	})
	return plan, err
}

// Import adds and updates people, all or nothing. A removal, and a capacity
// that the office set, stand unless overrideExceptions is given.
func (r *Registrar) Import(ctx context.Context, roster Roster, overrideExceptions bool, previewed query.Stamp) (plan ImportPlan, err error) {
	err = r.store.Update(ctx, func(tx *store.Tx) error {
		merge, err := planImport(tx.Snapshot, roster, overrideExceptions)
		if err != nil {
			return err
		}
		if err := previewed.Check(merge.Stamp); err != nil {
			return err
		}
		plan = merge.ImportPlan
		return r.writeMerge(tx, merge)
	})
	return plan, err
}

func planImport(snap *store.Snapshot, roster Roster, overrideExceptions bool) (merge rosterMerge, err error) {
	people, err := query.LoadEnrolledInFull(snap)
	if err != nil {
		return merge, err
	}
	if merge, err = mergeRoster(people, roster, overrideExceptions); err != nil {
		return merge, err
	}
	merge.Rehearsal = snap.Cohort.IsRehearsal()
	merge.Stamp, err = query.StampOf(snap.Cohort, struct {
		Added   []query.Person
		Topics  []query.TopicName
		Changes []Change
	}{merge.Added, merge.AddedTopics, merge.Changes})
	return merge, err
}

func (r *Registrar) writeMerge(tx *store.Tx, merge rosterMerge) error {
	if err := AddPeople(tx, merge.newTeachers, merge.newStudents); err != nil {
		return err
	}
	if err := tx.UpdateTeachers(merge.changedTeachers); err != nil {
		return err
	}
	if err := tx.UpdateStudents(merge.changedStudents); err != nil {
		return err
	}
	if err := tx.AddTopics(merge.newTopics); err != nil {
		return err
	}
	if err := tx.UpdateTopics(merge.changedTopics); err != nil {
		return err
	}
	var notes []*selection.Command
	for _, person := range merge.restored {
		notes = append(notes, r.noteOn(person.Role, person.ID, selection.BringBack))
	}
	if err := tx.PutOnRecord(append(notes, r.amendments(merge.Changes)...)...); err != nil {
		return err
	}
	// Seats can move to a quota only once it has been raised, and it can be lowered only once they have left.
	return tx.Require(slices.Concat(r.resizings(merge.raised), r.retypings(merge), r.resizings(merge.lowered), []*selection.Command{r.importNote(merge.ImportPlan)})...)
}

func (r *Registrar) resizings(limits []resizing) []*selection.Command {
	commands := make([]*selection.Command, len(limits))
	for i, limit := range limits {
		cmd := r.command(selection.ImportCapacity)
		if limit.removed {
			cmd.Action = selection.RemoveQuota
		}
		cmd.Teacher, cmd.Topic, cmd.Type, cmd.Capacity = limit.teacher, limit.topic, limit.studentType, limit.capacity
		commands[i] = cmd
	}
	return commands
}

// retypings moves all the seats in one command, since two students may be changing places.
func (r *Registrar) retypings(merge rosterMerge) (commands []*selection.Command) {
	seated := r.command(selection.Retype)
	seated.Types = map[selection.StudentID]string{}
	for _, row := range merge.retyped {
		cmd := seated
		if merge.before.Records[row.ID].Seat() == "" {
			cmd = r.command(selection.Retype)
			cmd.Types, commands = map[selection.StudentID]string{}, append(commands, cmd)
		}
		cmd.Students, cmd.Types[row.ID] = append(cmd.Students, row.ID), row.Type
	}
	if len(seated.Students) > 0 {
		commands = append(commands, seated)
	}
	return commands
}

// importNote is an import's line in the log.
func (r *Registrar) importNote(plan ImportPlan) *selection.Command {
	note := r.command(selection.ImportRoster)
	note.Facts.Imported = &selection.ImportTotals{
		Students: selection.ImportCount{Added: plan.Students.Added, Changed: plan.Students.Changed},
		Teachers: selection.ImportCount{Added: plan.Teachers.Added, Changed: plan.Teachers.Changed},
		Topics:   selection.ImportCount{Added: plan.Topics.Added, Changed: plan.Topics.Changed},
		Quotas:   selection.ImportCount{Added: plan.Quotas.Added, Changed: plan.Quotas.Changed},
	}
	return note
}

// AddPeople writes teachers and students who are new to the cohort.
func AddPeople(tx *store.Tx, teachers []selection.Teacher, students []selection.Student) error {
	if err := tx.AddTeachers(teachers); err != nil {
		return err
	}
	return tx.AddStudents(students)
}
