package reconcile

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Accept puts on record that the office has looked at a student whose record and
// journal disagree, and keeps the record as it is. It returns the finding that this ends.
func Accept(ctx context.Context, db *store.Store, id selection.StudentID, reason string) (accepted Finding, err error) {
	if reason = strings.TrimSpace(reason); reason == "" || !utf8.ValidString(reason) || utf8.RuneCountInString(reason) > selection.MaxReasonLength {
		return accepted, selection.Refusef("give a reason of 1 to %d characters of text; it is kept in the history", selection.MaxReasonLength)
	}
	err = db.Update(ctx, func(tx *store.Tx) error {
		c, err := readStudent(tx, id)
		if err != nil {
			return err
		}
		if accepted, err = c.acceptable(id); err != nil {
			return err
		}
		// The seats that the edit gave or freed count from now on.
		var recounts []Step
		for _, teacher := range accepted.Teachers {
			recounts = append(recounts, Step{Teacher: teacher})
		}
		_, err = thenRecount(tx, recounts, func(seatCounts) ([]Step, error) { return nil, tx.Require(c.acceptance(id, reason)...) })
		return err
	})
	return accepted, err
}

// readStudent reads what an audit of one student needs.
func readStudent(tx *store.Tx, id selection.StudentID) (_ census, err error) {
	s := &Snapshot{Round: tx.Cohort.Round}
	student, found, err := tx.Student(id)
	if err != nil {
		return census{}, err
	} else if !found {
		return census{}, selection.Refusef("there is no student %q: give the ID that `duoselect reconcile` names", id)
	}
	s.Students = []selection.Student{student}
	if s.Teachers, err = tx.Teachers(); err != nil {
		return census{}, err
	}
	if s.Records, s.Garbled, err = tx.RecordRows(id); err != nil {
		return census{}, err
	}
	s.Replay = newReplay(s)
	return newCensus(s), tx.EachChangeOf([]selection.StudentID{id}, s.Replay.add)
}

// acceptable refuses a record that is wrong in itself, which no reason makes right.
func (c census) acceptable(id selection.StudentID) (Finding, error) {
	finding, found := c.checkStudent(id)
	if !found {
		return finding, selection.Refusef("the record of %s agrees with the journal, so there is nothing to accept", c.student(id))
	} else if finding.Kind != JournalMismatch {
		return finding, selection.Refusef("this record cannot be kept as it is (%s): run `duoselect reconcile` for the fix", finding.Message())
	}
	return finding, nil
}

// acceptance journals all of the record that a replay compares.
func (c census) acceptance(id selection.StudentID, reason string) []*selection.Command {
	row := c.rows[id][0]
	commands := append([]*selection.Command{{Action: selection.Accept, Students: []selection.StudentID{id}, Choices: row.Choices, Reason: reason}},
		rejectionCommands(id, c.Replay.of(id).RejectedBy, row.RejectedBy, reason)...)
	for _, cmd := range commands {
		cmd.Actor, cmd.At = selection.Office, time.Now()
	}
	return commands
}

// rejectionCommands turn one set of a student's rejections into another.
func rejectionCommands(id selection.StudentID, from, to []selection.TeacherID, reason string) (commands []*selection.Command) {
	add := func(action selection.Action, teachers []selection.TeacherID) {
		for _, teacher := range teachers {
			commands = append(commands, &selection.Command{Action: action, Students: []selection.StudentID{id}, Teacher: teacher, Reason: reason})
		}
	}
	add(selection.Allow, missingFrom(to, from))
	add(selection.Bar, missingFrom(from, to))
	return commands
}
