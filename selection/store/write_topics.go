package store

import "github.com/duoselect/duoselect/selection"

// These leave the roster's version, so that no server reads its accounts again.

// AddTopics adds new topics with all their seats free.
func (tx *Tx) AddTopics(topics []selection.Topic) error {
	const into = "topic (id, teacher_id, status, capacity, remain, majors, recorded_majors, types, recorded_types, title, description)"
	if err := tx.addFirstCapacities(capacitiesOfTopics(topics)); err != nil {
		return err
	}
	return tx.insertMany(into, len(topics), func(args []any, i int) []any {
		t := &topics[i]
		majors, types := listValue(t.Majors), listValue(t.Types)
		return append(args, string(t.ID), string(t.Teacher), string(t.Status), t.Capacity, t.Capacity,
			majors, majors, types, types, t.Title, orNull(t.Description))
	})
}

// UpdateTopics writes topics' texts, majors, types and status. A topic's capacity changes
// through Apply, and so does an approved one's withdrawal, since its seats may be held.
func (tx *Tx) UpdateTopics(topics []selection.Topic) error {
	if err := tx.recordChanges(topicMajors, len(topics), func(i int) (string, any) { return string(topics[i].ID), listValue(topics[i].Majors) }); err != nil {
		return err
	}
	if err := tx.recordChanges(topicTypes, len(topics), func(i int) (string, any) { return string(topics[i].ID), listValue(topics[i].Types) }); err != nil {
		return err
	}
	update := bulkUpdate{table: "topic", set: []string{"status", "majors", "types", "title", "description", "teacher_wrote", "revision"}, key: "id"}
	return tx.updateMany(update, len(topics), func(args []any, i int) []any {
		t := &topics[i]
		return append(args, string(t.Status), listValue(t.Majors), listValue(t.Types), t.Title, orNull(t.Description), t.TeacherWrote, t.Revision+1, string(t.ID))
	})
}
