package repair

import (
	"context"
	"slices"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Accept puts on record that the office has looked at a student whose record and
// journal disagree, and keeps the record as it is. It returns the finding that this ends.
func Accept(ctx context.Context, db *store.Store, by selection.Actor, id selection.StudentID, reason string) (accepted audit.Finding, err error) {
	if reason, err = selection.CheckReason(reason); err != nil {
		return accepted, err
	}
	err = db.Update(ctx, func(tx *store.Tx) error {
		c, err := audit.ReadStudent(tx.Snapshot, id)
		if err != nil {
			return err
		}
		if accepted, err = acceptable(c, id); err != nil {
			return err
		}
		// The seats that the edit gave or freed count from now on.
		var recounts []Step
		for _, teacher := range accepted.Teachers {
			recounts = append(recounts, Step{Teacher: teacher})
		}
		// A new type is taken back first, and then given as an import would give it.
		journalled, kept := c.Replay.Of(id).Type, c.Rows[id][0].Type
		_, err = thenRecount(tx, recounts, func(audit.Limits) ([]Step, error) {
			if err := tx.RestoreType(id, journalled); err != nil {
				return nil, err
			}
			return nil, tx.Require(acceptance(c, by, id, reason)...)
		})
		if err != nil || kept == journalled {
			return err
		}
		return tx.Require(&selection.Command{
			Action: selection.Retype, Actor: by, At: time.Now(), Reason: reason,
			Students: []selection.StudentID{id}, Types: map[selection.StudentID]string{id: kept},
		})
	})
	return accepted, err
}

// acceptable refuses a record that is wrong in itself, which no reason makes right.
func acceptable(c audit.Census, id selection.StudentID) (audit.Finding, error) {
	finding, found := c.CheckStudent(id)
	if !found {
		return finding, selection.Refusef("the record of %s agrees with the journal, so there is nothing to accept", c.Student(id))
	} else if finding.Kind != audit.JournalMismatch {
		return finding, selection.Refusef("this record cannot be kept as it is (%s): run `duoselect reconcile` for the fix", finding.Message())
	}
	return finding, nil
}

// acceptance journals all of the record that a replay compares.
func acceptance(c audit.Census, by selection.Actor, id selection.StudentID, reason string) []*selection.Command {
	row := c.Rows[id][0]
	same := func(journalled, stored selection.Rejection) bool { return c.SameRejection(stored, journalled) }
	commands := append([]*selection.Command{{Action: selection.Accept, Students: []selection.StudentID{id}, Choices: row.Choices}},
		rejectionCommands(id, c.Replay.Of(id).RejectedBy, row.RejectedBy, same)...)
	for _, cmd := range commands {
		cmd.Actor, cmd.At, cmd.Reason = by, time.Now(), reason
	}
	return commands
}

// rejectionCommands turn one set of a student's rejections into another. same says which need no change.
func rejectionCommands(id selection.StudentID, from, to selection.Rejections, same func(from, to selection.Rejection) bool) (commands []*selection.Command) {
	add := func(action selection.Action, r selection.Rejection) {
		commands = append(commands, &selection.Command{Action: action, Students: []selection.StudentID{id}, Teacher: r.Teacher, Topic: r.Topic})
	}
	for _, r := range from {
		if !slices.Contains(to.Choices(), r.Choice) {
			add(selection.Lift, r)
		}
	}
	for _, r := range to {
		if !slices.ContainsFunc(from, func(old selection.Rejection) bool { return same(old, r) }) {
			add(selection.Bar, r)
		}
	}
	return commands
}
