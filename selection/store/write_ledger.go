package store

import (
	"maps"
	"reflect"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

var recordUpdate = bulkUpdate{
	table: "choose_record", key: "student_id", check: "version",
	set: []string{"teacher_id", "status", "version", "source", "round_id", "since", "choices", "rejected_by"},
}

// studentWrites is all that is written before the teachers. ApplyAhead compares
// two of them whole, so whatever is added here, or to a record or entry, is compared too.
type studentWrites struct {
	records []recordWrite // by student
	entries []selection.Entry
}

type recordWrite struct {
	*selection.Record
	loadedVersion int64
}

func studentWritesOf(ledger *selection.Ledger) studentWrites {
	records := make([]recordWrite, len(ledger.RecordsBefore))
	for i, id := range slices.Sorted(maps.Keys(ledger.RecordsBefore)) {
		records[i] = recordWrite{ledger.Records[id], ledger.RecordsBefore[id].Version}
	}
	return studentWrites{records, ledger.Entries}
}

func (w studentWrites) equal(other studentWrites) bool { return reflect.DeepEqual(w, other) }

// writeStudents writes the records that changed, and the journal.
func (tx *Tx) writeStudents(w studentWrites) error {
	err := tx.updateMany(recordUpdate, len(w.records), func(args []any, i int) []any {
		r := w.records[i]
		return append(args, orNull(r.Teacher), string(r.State), r.Version, string(r.Source), r.Round, micros(r.Since),
			choicesValue(r.Choices), rejectionsValue(r.RejectedBy), string(r.Student), r.loadedVersion)
	})
	if err != nil {
		return err
	}
	if err := tx.addEntries(w.entries); err != nil || len(w.entries) == 1 {
		return err
	}
	// Flush now, so that the next batch waits until this one is nearly done.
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
