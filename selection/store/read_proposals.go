package store

import (
	"database/sql"
	"errors"

	"github.com/duoselect/duoselect/selection"
)

// Proposals is those of one teacher's topics or, for an empty ID, of everyone's.
func (snap *Snapshot) Proposals(teacher selection.TeacherID) (map[selection.TopicID]selection.Proposal, error) {
	query, args := "SELECT topic_id, title, description, majors, types, capacity, declined, reason FROM topic_proposal", []any(nil)
	if teacher != "" {
		query, args = query+" WHERE topic_id IN (SELECT id FROM topic WHERE teacher_id = ?)", []any{string(teacher)}
	}
	proposals := map[selection.TopicID]selection.Proposal{}
	return proposals, snap.each(query, args, func(rows *sql.Rows) error {
		var p selection.Proposal
		var majors, types []byte
		var majorsErr, typesErr error
		err := rows.Scan((*string)(&p.Topic), &p.Title, &p.Description, &majors, &types, &p.Capacity, &p.Declined, &p.Reason)
		p.Majors, majorsErr = listOf[string](majors)
		p.Types, typesErr = listOf[string](types)
		proposals[p.Topic] = p
		return errors.Join(err, majorsErr, typesErr)
	})
}

// StudentValues lists the majors and the types that students have, for a topic to be open to.
func (snap *Snapshot) StudentValues() (majors, types []string, err error) {
	if majors, err = column[string](snap, "SELECT DISTINCT major FROM student WHERE major <> '' AND NOT removed ORDER BY major"); err != nil {
		return nil, nil, err
	}
	types, err = column[string](snap, "SELECT DISTINCT type FROM student WHERE type <> '' AND NOT removed ORDER BY type")
	return majors, types, err
}
