package repair

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// moveStudents takes steps for different students. It holds off all other
// decisions, since rows that are missing or doubled cannot be locked one by one.
func moveStudents(ctx context.Context, db *store.Store, steps []Step) (done []Step, err error) {
	err = db.Update(ctx, func(tx *store.Tx) error {
		done, err = thenRecount(tx, steps, func(counts audit.Limits) ([]Step, error) { return move(tx, steps, counts) })
		return err
	})
	return done, err
}

func move(tx *store.Tx, steps []Step, counts audit.Limits) (taken []Step, err error) {
	now, err := readStudents(tx.Snapshot, steps)
	if err != nil {
		return nil, err
	}
	var commands []*selection.Command
	for _, step := range steps {
		rows := now.Rows[step.Student.ID]
		if !step.stillApplies(rows, counts) {
			continue
		}
		row := step.soleRow(rows)
		if len(rows) == 1 && !now.Garbled[step.Student.ID] {
			row.RejectedBy = rows[0].RejectedBy
		} else if err := tx.ReplaceRecordRows(row); err != nil {
			return nil, err
		}
		if step.Kind == RestoreRecord {
			if err := tx.RestoreType(step.Student.ID, step.target.Type); err != nil {
				return nil, err
			}
		}
		step.count(counts, rows)
		taken, commands = append(taken, step), append(commands, slices.Concat(step.commands(row), step.followUps(now, row))...)
	}
	if err := submit(tx, steps, commands...); err != nil {
		return nil, err
	}
	return taken, deleteOrphans(tx, taken)
}

func readStudents(snap *store.Snapshot, steps []Step) (audit.Census, error) {
	ids := make([]selection.StudentID, len(steps))
	for i, step := range steps {
		ids[i] = step.Student.ID
	}
	records, garbled, err := snap.RecordRows(ids...)
	return audit.NewCensus(&audit.Snapshot{Round: snap.Cohort.Round, Records: records, Garbled: garbled}), err
}

// deleteOrphans deletes the records of students on no roster, once the journal has their last entry.
func deleteOrphans(tx *store.Tx, steps []Step) error {
	for _, step := range steps {
		if step.Kind == DeleteRecord {
			if err := tx.DeleteRecordRows(step.Student.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// stillApplies reports whether the rows under lock are those that the plan was made for.
func (s Step) stillApplies(rows []selection.Record, counts audit.Limits) bool {
	if s.Kind == EvictStudent {
		// The version may differ, where an earlier step restored this very seat.
		limit := counts.Get(s.limit)
		return len(rows) == 1 && audit.Agree(rows[0], s.rows[0]) && limit != nil && limit.Held > limit.Capacity
	}
	moved := func(now selection.Record) bool {
		return !slices.ContainsFunc(s.rows, func(then selection.Record) bool { return audit.Agree(now, then) && now.Version == then.Version })
	}
	if len(rows) != len(s.rows) || slices.ContainsFunc(rows, moved) {
		return false
	}
	return s.mayOverfill || len(counts.Overfilled(&s.target, rows)) == 0
}

// soleRow is the row to keep: the only one, or else one rebuilt from the journal
// in the state of the row that loses a seat, so that the journal shows the loss.
func (s Step) soleRow(rows []selection.Record) selection.Record {
	row := s.target
	row.State, row.Teacher, row.Topic = selection.Init, "", ""
	for _, r := range rows {
		row.Version = max(row.Version, r.Version)
		if audit.SeatOf(row) == "" || (audit.SeatOf(r) != "" && audit.SeatOf(r) != audit.SeatOf(s.target)) {
			row.State, row.Teacher, row.Topic = r.State, r.Teacher, r.Topic
		}
	}
	return row
}

// commands take row to the step's target. Being left without a seat is
// journalled as an eviction; a seat that is put back keeps the time when it was taken.
func (s Step) commands(row selection.Record) (commands []*selection.Command) {
	student := []selection.StudentID{s.Student.ID}
	eviction, restoration := selection.EntryFacts{Cause: selection.CauseNoDecision}, selection.EntryFacts{Cause: selection.CauseDamagedRecord}
	if s.Kind == EvictStudent {
		eviction.Cause, restoration.Cause = selection.CauseOverCapacity, selection.CauseListKept
	}
	if seat := audit.SeatOf(row); s.Takes && seat != "" && audit.SeatOf(s.target) == "" {
		commands = append(commands, &selection.Command{Action: selection.Evict, Students: student, Teacher: seat, Facts: eviction})
		if s.target.State == selection.Init {
			return commands
		}
	}
	return append(commands, &selection.Command{
		Action: selection.Restore, Students: student, Facts: restoration,
		State: s.target.State, Teacher: s.target.Teacher, Topic: s.target.Topic, Choices: s.target.Choices, Source: s.target.Source,
	})
}

// followUps restore the record's rejections, and end the break in its journal.
func (s Step) followUps(now audit.Census, row selection.Record) []*selection.Command {
	if s.Kind != RestoreRecord {
		return nil
	}
	commands := rejectionCommands(s.Student.ID, row.RejectedBy, s.target.RejectedBy, now.SameRejection)
	for _, cmd := range commands {
		cmd.Facts.Cause = selection.CauseDamagedRecord
		if i := slices.Index(s.target.RejectedBy.Choices(), cmd.Choice()); i >= 0 {
			cmd.Rejection = &s.target.RejectedBy[i] // so that its teacher can still undo it
		}
	}
	if s.settles {
		commands = append(commands, &selection.Command{Action: selection.Accept, Students: []selection.StudentID{s.Student.ID}})
	}
	return commands
}
