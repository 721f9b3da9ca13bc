package reconcile

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// moveStudents holds off all other decisions: rows that are missing or doubled
// cannot be locked one by one.
func moveStudents(ctx context.Context, db *store.Store, steps []Step) (done []Step, err error) {
	err = db.Update(ctx, func(tx *store.Tx) error {
		done, err = thenRecount(tx, steps, func(counts seatCounts) (taken []Step, err error) {
			for _, step := range steps {
				moved, err := moveStudent(tx, step, counts)
				if err != nil {
					return nil, err
				}
				if moved {
					taken = append(taken, step)
				}
			}
			return taken, nil
		})
		return err
	})
	return done, err
}

func moveStudent(tx *store.Tx, step Step, counts seatCounts) (moved bool, err error) {
	rows, garbled, err := tx.RecordRows(step.Student.ID)
	if err != nil || !step.stillApplies(rows, counts) {
		return false, err
	}
	row := step.soleRow(rows)
	if len(rows) != 1 || len(garbled) > 0 {
		if err := tx.ReplaceRecordRows(row); err != nil {
			return false, err
		}
	}
	if err := apply(tx, step.command(row)); err != nil {
		return false, err
	}
	for _, r := range rows {
		addHeld(counts, seatOf(r), -1)
	}
	addHeld(counts, seatOf(step.target), +1)
	if step.Kind == DeleteRecord {
		return true, tx.DeleteRecordRows(step.Student.ID)
	}
	return true, nil
}

func addHeld(counts seatCounts, id selection.TeacherID, delta int) {
	if count, ok := counts[id]; ok {
		count.Held += delta
		counts[id] = count
	}
}

// stillApplies reports whether the rows under lock are those that the plan was made for.
func (s Step) stillApplies(rows []selection.Record, counts seatCounts) bool {
	if s.Kind == EvictStudent {
		// The version may differ, where an earlier step restored this very seat.
		count := counts[s.Teacher.ID]
		return len(rows) == 1 && agree(rows[0], s.rows[0]) && count.Held > count.Capacity
	}
	unmoved := func(now selection.Record) bool {
		return slices.ContainsFunc(s.rows, func(then selection.Record) bool { return agree(now, then) && now.Version == then.Version })
	}
	if len(rows) != len(s.rows) || len(without(rows, unmoved)) > 0 {
		return false
	}
	count := counts[s.gives]
	return s.gives == "" || s.mayOverfill || count.Held < count.Capacity
}

// soleRow is the row to keep: the only one, or else one rebuilt from the journal
// in the state of the row that loses a seat, so that the journal shows the loss.
func (s Step) soleRow(rows []selection.Record) selection.Record {
	row := s.target
	row.State, row.Teacher = selection.Init, ""
	for _, r := range rows {
		row.Version = max(row.Version, r.Version)
		if seatOf(row) == "" || (seatOf(r) != "" && seatOf(r) != seatOf(s.target)) {
			row.State, row.Teacher = r.State, r.Teacher
		}
	}
	return row
}

// Students read the reason in their history, and their language is not known here.
const (
	overCapacity = "the teacher had more students than seats / 该导师名下的学生超过了名额"
	seatUnfit    = "the audit found no valid decision behind this seat / 核对发现该名额没有有效的选择记录"
	recordUnfit  = "the record was damaged and has been restored from the journal / 记录有误，已按日志恢复"
)

func (s Step) command(row selection.Record) *selection.Command {
	cmd := &selection.Command{Students: []selection.StudentID{s.Student.ID}, Reason: recordUnfit}
	if s.Kind == EvictStudent {
		cmd.Reason = overCapacity
	} else if s.Takes {
		cmd.Reason = seatUnfit
	}
	if s.Takes && s.target.State == selection.Init && seatOf(row) != "" {
		cmd.Action, cmd.Teacher = selection.Evict, row.Teacher
		return cmd
	}
	cmd.Action, cmd.State, cmd.Teacher = selection.Restore, s.target.State, s.target.Teacher
	cmd.Choices, cmd.Source = s.target.Choices, s.target.Source
	return cmd
}
