package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// ApprovedTopicLimits is the seats of each topic on offer, without its texts.
func (snap *Snapshot) ApprovedTopicLimits() (map[selection.TopicID]selection.Limit, error) {
	limits := map[selection.TopicID]selection.Limit{}
	var l selection.Limit
	const query = "SELECT id, capacity, remain, opening_held FROM topic WHERE status = ?"
	return limits, snap.each(query, []any{string(selection.TopicApproved)}, func(rows *sql.Rows) error {
		err := rows.Scan((*string)(&l.Topic), &l.Capacity, &l.Remain, &l.OpeningHeld)
		limits[l.Topic] = l
		return err
	})
}

// RecordVersions is the version of each record that has ever moved.
func (snap *Snapshot) RecordVersions() (map[selection.StudentID]int64, error) {
	versions := map[selection.StudentID]int64{}
	var student string
	var version int64
	return versions, snap.each("SELECT student_id, version FROM choose_record WHERE version > 0", nil, func(rows *sql.Rows) error {
		err := rows.Scan(&student, &version)
		versions[selection.StudentID(student)] = version
		return err
	})
}

// GrantedThisRound is the entries about a student that were granted since the current round was created, oldest first.
func (snap *Snapshot) GrantedThisRound(student selection.StudentID) ([]selection.Entry, error) {
	return snap.entries("student_id = ? AND round_id = ? AND code = ?", string(student), snap.Cohort.Round.ID, string(selection.OK))
}
