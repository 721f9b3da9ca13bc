package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// The journal has only changes. These are the values that an audit replays them on.

// FirstCapacity is that with which a teacher was added or, with a Topic or a Type, one of their topics or quotas.
type FirstCapacity struct {
	selection.Seat
	Capacity int
}

const selectFirstCapacities = "SELECT teacher_id, topic_id, student_type, capacity FROM first_capacity "

func scanFirstCapacity(rows *sql.Rows, c *FirstCapacity) error {
	return rows.Scan((*string)(&c.Teacher), (*string)(&c.Topic), &c.Type, &c.Capacity)
}

// FirstCapacities lists them all.
func (snap *Snapshot) FirstCapacities() ([]FirstCapacity, error) {
	return collect(snap, scanFirstCapacity, selectFirstCapacities)
}

// FirstTypes gives the type of each student who was added with one.
func (snap *Snapshot) FirstTypes() (map[selection.StudentID]string, error) {
	types := map[selection.StudentID]string{}
	return types, snap.each("SELECT id, first_type FROM student WHERE first_type <> ''", nil, func(rows *sql.Rows) error {
		var id, studentType string
		err := rows.Scan(&id, &studentType)
		types[selection.StudentID(id)] = studentType
		return err
	})
}
