package store

import (
	"database/sql"
	"fmt"

	"github.com/duoselect/duoselect/selection"
)

// An eligibilityColumn decides who may have a seat. Beside it stands a copy that only duoselect writes.
type eligibilityColumn struct{ table, name string }

var (
	studentMajor  = eligibilityColumn{"student", "major"}
	teacherMajors = eligibilityColumn{"teacher", "majors"}
	topicMajors   = eligibilityColumn{"topic", "majors"}
	topicTypes    = eligibilityColumn{"topic", "types"}
)

func (c eligibilityColumn) recorded() string { return "recorded_" + c.name }

// EligibilityEdit is a student's major, or a list of majors or types, that was changed by hand.
type EligibilityEdit struct {
	Table, Column string
	// Student is set for a student's row. Otherwise Teacher is, and for a topic's row Topic too.
	Student          selection.StudentID
	Teacher          selection.TeacherID
	Topic            selection.TopicID
	Stored, OnRecord string

	id string
}

// EligibilityEdits lists them by column, and then by ID.
func (snap *Snapshot) EligibilityEdits() (edits []EligibilityEdit, err error) {
	people := map[string]string{"student": "id, '', ''", "teacher": "'', id, ''", "topic": "'', teacher_id, id"}
	for _, c := range []eligibilityColumn{studentMajor, teacherMajors, topicMajors, topicTypes} {
		query := fmt.Sprintf("SELECT id, %[1]s, COALESCE(%[3]s, ''), COALESCE(%[4]s, '') FROM %[2]s WHERE COALESCE(%[3]s, '') <> COALESCE(%[4]s, '') ORDER BY id",
			people[c.table], c.table, c.name, c.recorded())
		found, err := collect(snap, func(rows *sql.Rows, e *EligibilityEdit) error {
			e.Table, e.Column = c.table, c.name
			return rows.Scan(&e.id, (*string)(&e.Student), (*string)(&e.Teacher), (*string)(&e.Topic), &e.Stored, &e.OnRecord)
		}, query)
		if err != nil {
			return nil, err
		}
		edits = append(edits, found...)
	}
	return edits, nil
}
