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
	loadedVersion     int64
	newTopic, newType bool
}

func studentWritesOf(ledger *selection.Ledger) studentWrites {
	records := make([]recordWrite, len(ledger.RecordsBefore))
	for i, id := range slices.Sorted(maps.Keys(ledger.RecordsBefore)) {
		after, before := ledger.Records[id], ledger.RecordsBefore[id]
		records[i] = recordWrite{after, before.Version, after.Topic != before.Topic, after.Type != before.Type}
	}
	return studentWrites{records, ledger.Entries}
}

func (w studentWrites) equal(other studentWrites) bool { return reflect.DeepEqual(w, other) }

// writeStudents writes the records that changed, and the journal.
func (tx *Tx) writeStudents(w studentWrites) error {
	if err := tx.writeRecords(w.records); err != nil {
		return err
	}
	if err := tx.addEntries(w.entries); err != nil || len(w.entries) == 1 {
		return err
	}
	// Flush now, so that the next batch waits until this one is nearly done.
	return tx.flush()
}

// writeRecords leaves out the topic unless one changed, so that a round by teacher does not pay for it.
func (tx *Tx) writeRecords(records []recordWrite) error {
	topics := slices.ContainsFunc(records, func(r recordWrite) bool { return r.newTopic })
	err := tx.updateMany(recordUpdate.also(topics, "topic_id"), len(records), func(args []any, i int) []any {
		r := records[i]
		args = append(args, orNull(r.Teacher), string(r.State), r.Version, string(r.Source), r.Round, micros(r.Since),
			choicesValue(r.Choices), listValue(r.RejectedBy))
		if topics {
			args = append(args, orNull(r.Topic))
		}
		return append(args, string(r.Student), r.loadedVersion)
	})
	if err != nil {
		return err
	}
	return tx.writeTypes(records)
}

// writeTypes changes a type in the record and on the roster together.
func (tx *Tx) writeTypes(records []recordWrite) error {
	var retyped []recordWrite
	for _, r := range records {
		if r.newType {
			retyped = append(retyped, r)
		}
	}
	for _, update := range []bulkUpdate{
		{table: "choose_record", key: "student_id", set: []string{"student_type"}},
		{table: "student", key: "id", set: []string{"type"}},
	} {
		row := func(args []any, i int) []any { return append(args, retyped[i].Type, string(retyped[i].Student)) }
		if err := tx.updateMany(update, len(retyped), row); err != nil {
			return err
		}
	}
	return nil
}

var teacherUpdate = bulkUpdate{table: "teacher", key: "id", check: "version", set: []string{"remain", "version"}}

// writeSeats writes the teachers and topics that changed, and the outbox message that names those teachers.
func (tx *Tx) writeSeats(ledger *selection.Ledger) error {
	ids := slices.Sorted(maps.Keys(ledger.TeachersBefore))
	// A rush changes only counters, and MySQL would search a CASE of capacities for every row.
	whole := slices.ContainsFunc(ids, func(id selection.TeacherID) bool {
		before, after := ledger.TeachersBefore[id], ledger.Teachers[id]
		return after.Capacity != before.Capacity || after.CapacitySet != before.CapacitySet || after.Removed != before.Removed ||
			!slices.Equal(after.Quotas, before.Quotas)
	})
	err := tx.updateMany(teacherUpdate.also(whole, "capacity", "capacity_set", "removed", "quotas"), len(ids), func(args []any, i int) []any {
		t := ledger.Teachers[ids[i]]
		if args = append(args, t.Remain, t.Version); whole {
			args = append(args, t.Capacity, t.CapacitySet, t.Removed, listValue(t.Quotas))
		}
		return append(args, string(t.ID), ledger.TeachersBefore[t.ID].Version)
	})
	if err != nil || len(ids) == 0 {
		return err
	}
	if err := tx.writeTopics(ledger); err != nil {
		return err
	}
	return tx.writeRows(1, "INSERT INTO outbox (at, teacher_ids) VALUES (?, ?)", micros(ledger.Entries[0].At), listValue(ids))
}

var topicUpdate = bulkUpdate{table: "topic", key: "id", set: []string{"remain"}}

// writeTopics checks no version: it follows the writes of their teachers, which do.
func (tx *Tx) writeTopics(ledger *selection.Ledger) error {
	ids := slices.Sorted(maps.Keys(ledger.TopicsBefore))
	whole := slices.ContainsFunc(ids, func(id selection.TopicID) bool {
		before, after := ledger.TopicsBefore[id], ledger.Topics[id]
		return after.Capacity != before.Capacity || after.CapacitySet != before.CapacitySet || after.Status != before.Status
	})
	return tx.updateMany(topicUpdate.also(whole, "capacity", "capacity_set", "status"), len(ids), func(args []any, i int) []any {
		t := ledger.Topics[ids[i]]
		if args = append(args, t.Remain); whole {
			args = append(args, t.Capacity, t.CapacitySet, string(t.Status))
		}
		return append(args, string(t.ID))
	})
}
