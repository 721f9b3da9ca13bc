package store

import (
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

var recordUpdate = bulkUpdate{
	table: "choose_record", key: "student_id", check: "version",
	set: []string{"teacher_id", "status", "version", "source", "round_id", "since", "choices", "rejected_by"},
}

// writeStudents writes the records that changed, and the journal.
func (tx *Tx) writeStudents(ledger *selection.Ledger) error {
	ids := slices.Sorted(maps.Keys(ledger.RecordsBefore))
	err := tx.updateMany(recordUpdate, len(ids), func(args []any, i int) []any {
		r := ledger.Records[ids[i]]
		return append(args, orNull(r.Teacher), string(r.State), r.Version, string(r.Source), r.Round, micros(r.Since),
			listValue(r.Choices), listValue(r.RejectedBy), string(r.Student), ledger.RecordsBefore[r.Student].Version)
	})
	if err != nil {
		return err
	}
	if err := tx.addEntries(ledger.Entries); err != nil || len(ledger.Entries) == 1 {
		return err
	}
	// Many rows go now, so that the next batch is not gathered while most of this one's work is still to come.
	return tx.flush()
}

var teacherUpdate = bulkUpdate{
	table: "teacher", key: "id", check: "version",
	set: []string{"capacity", "remain", "version", "capacity_set", "removed"},
}

// writeSeats writes the teachers that changed, and the outbox message that names them.
func (tx *Tx) writeSeats(ledger *selection.Ledger) error {
	ids := slices.Sorted(maps.Keys(ledger.TeachersBefore))
	err := tx.updateMany(teacherUpdate, len(ids), func(args []any, i int) []any {
		t := ledger.Teachers[ids[i]]
		return append(args, t.Capacity, t.Remain, t.Version, t.CapacitySet, t.Removed, string(t.ID), ledger.TeachersBefore[t.ID].Version)
	})
	if err != nil || len(ids) == 0 {
		return err
	}
	return tx.writeRows(1, "INSERT INTO outbox (at, teacher_ids) VALUES (?, ?)", micros(ledger.Entries[0].At), listValue(ids))
}
