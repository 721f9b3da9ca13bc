package store

import (
	"database/sql"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// LockTeacher reads a teacher, and keeps their other edits and decisions waiting until the commit.
func (tx *Tx) LockTeacher(id selection.TeacherID) (selection.Teacher, error) {
	teacher, found, err := first(collect(tx, scanTeacher, "SELECT "+teacherColumns+" FROM teacher WHERE id = ? "+tx.rowLock, string(id)))
	if err == nil && !found {
		err = sql.ErrNoRows
	}
	return teacher, err
}

// SetOwnAreas writes the research areas that a teacher gave. It leaves the
// roster's version, so that no server reads its accounts again.
func (tx *Tx) SetOwnAreas(teacher selection.TeacherID, areas string) error {
	_, err := tx.exec("UPDATE teacher SET areas = ?, wrote_areas = TRUE WHERE id = ?", areas, string(teacher))
	return err
}

// SaveProposal replaces any earlier proposal for its topic.
func (tx *Tx) SaveProposal(p selection.Proposal) error {
	_, err := tx.exec("REPLACE INTO topic_proposal (topic_id, title, description, majors, types, capacity, declined, reason) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		string(p.Topic), p.Title, p.Description, listValue(p.Majors), listValue(p.Types), p.Capacity, p.Declined, p.Reason)
	return err
}

// DeleteProposals deletes those of the topics that have one.
func (tx *Tx) DeleteProposals(topics ...selection.TopicID) error {
	for keys := range slices.Chunk(keysOf(topics), keysPerRead) {
		if _, err := tx.exec("DELETE FROM topic_proposal WHERE topic_id IN ("+placeholders(len(keys))+")", keys...); err != nil {
			return err
		}
	}
	return nil
}
