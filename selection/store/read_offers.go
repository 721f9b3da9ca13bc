package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// TopicCount is a topic's seats, and the revision of its texts.
type TopicCount struct {
	selection.Limit
	Revision int
}

// OfferedTopicCounts lists by ID the approved topics of teachers who were not removed.
func (snap *Snapshot) OfferedTopicCounts() ([]TopicCount, error) {
	const query = `SELECT id, capacity, remain, opening_held, revision FROM topic
		WHERE status = ? AND teacher_id NOT IN (SELECT id FROM teacher WHERE removed) ORDER BY id`
	return collect(snap, func(rows *sql.Rows, c *TopicCount) error {
		return rows.Scan((*string)(&c.Topic), &c.Capacity, &c.Remain, &c.OpeningHeld, &c.Revision)
	}, query, string(selection.TopicApproved))
}

// MovedRecordVersions is the version of each record that has ever moved.
func (snap *Snapshot) MovedRecordVersions() (map[selection.StudentID]int64, error) {
	versions := map[selection.StudentID]int64{}
	var student string
	var version int64
	return versions, snap.each("SELECT student_id, version FROM choose_record WHERE version > 1", nil, func(rows *sql.Rows) error {
		err := rows.Scan(&student, &version)
		versions[selection.StudentID(student)] = version
		return err
	})
}

// GrantedThisRound is the entries about a student that were granted since the current round was created, oldest first.
func (snap *Snapshot) GrantedThisRound(student selection.StudentID) ([]selection.Entry, error) {
	return snap.entries("student_id = ? AND round_id = ? AND code = ?", string(student), snap.Cohort.Round.ID, string(selection.OK))
}
