package reconcile

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// moveStudents takes steps for different students. It holds off all other
// decisions, since rows that are missing or doubled cannot be locked one by one.
func moveStudents(ctx context.Context, db *store.Store, steps []Step) (done []Step, err error) {
	err = db.Update(ctx, func(tx *store.Tx) error {
		done, err = thenRecount(tx, steps, func(counts seatCounts) ([]Step, error) { return move(tx, steps, counts) })
		return err
	})
	return done, err
}

func move(tx *store.Tx, steps []Step, counts seatCounts) (taken []Step, err error) {
	now, err := readStudents(tx, steps)
	if err != nil {
		return nil, err
	}
	var commands []*selection.Command
	for _, step := range steps {
		rows := now.rows[step.Student.ID]
		if !step.stillApplies(rows, counts) {
			continue
		}
		row := step.soleRow(rows)
		if len(rows) == 1 && !now.Garbled[step.Student.ID] {
			row.RejectedBy = rows[0].RejectedBy
		} else if err := tx.ReplaceRecordRows(row); err != nil {
			return nil, err
		}
		for _, r := range rows {
			addHeld(counts, seatOf(r), -1)
		}
		addHeld(counts, seatOf(step.target), +1)
		taken, commands = append(taken, step), append(commands, slices.Concat(step.commands(row), step.sequel(row))...)
	}
	if err := apply(tx, commands...); err != nil {
		return nil, err
	}
	return taken, deleteStrangers(tx, taken)
}

func readStudents(tx *store.Tx, steps []Step) (census, error) {
	ids := make([]selection.StudentID, len(steps))
	for i, step := range steps {
		ids[i] = step.Student.ID
	}
	records, garbled, err := tx.RecordRows(ids...)
	return newCensus(&Snapshot{Records: records, Garbled: garbled}), err
}

// deleteStrangers comes after the journal has the end of their records.
func deleteStrangers(tx *store.Tx, steps []Step) error {
	for _, step := range steps {
		if step.Kind == DeleteRecord {
			if err := tx.DeleteRecordRows(step.Student.ID); err != nil {
				return err
			}
		}
	}
	return nil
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
	listKept     = "the list of choices stays on file / 志愿仍然有效"
	recordUnfit  = "the record was damaged and has been restored from the journal / 记录有误，已按日志恢复"
)

// commands take row to the step's target. Being left without a seat is
// journalled as an eviction; a seat that is put back keeps the time when it was taken.
func (s Step) commands(row selection.Record) (commands []*selection.Command) {
	student := []selection.StudentID{s.Student.ID}
	evictionReason, restoreReason := seatUnfit, recordUnfit
	if s.Kind == EvictStudent {
		evictionReason, restoreReason = overCapacity, listKept
	}
	if seat := seatOf(row); s.Takes && seat != "" && seatOf(s.target) == "" {
		commands = append(commands, &selection.Command{Action: selection.Evict, Students: student, Teacher: seat, Reason: evictionReason})
		if s.target.State == selection.Init {
			return commands
		}
	}
	return append(commands, &selection.Command{
		Action: selection.Restore, Students: student, Reason: restoreReason,
		State: s.target.State, Teacher: s.target.Teacher, Choices: s.target.Choices, Source: s.target.Source,
	})
}

// sequel follows a restored record with its rejections, and with the end of its break.
func (s Step) sequel(row selection.Record) []*selection.Command {
	if s.Kind != RestoreRecord {
		return nil
	}
	commands := rejectionCommands(s.Student.ID, row.RejectedBy, s.target.RejectedBy, recordUnfit)
	if s.settles {
		commands = append(commands, &selection.Command{Action: selection.Accept, Students: []selection.StudentID{s.Student.ID}})
	}
	return commands
}
