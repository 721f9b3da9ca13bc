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

// asWritten is a stored value as duoselect would write it back. A list that was typed by hand may be spaced otherwise.
func (c eligibilityColumn) asWritten(stored string) string {
	if c == studentMajor {
		return stored
	}
	list, _ := listOf[string]([]byte(stored)) // nothing writes back a list that it could not read
	text, _ := listValue(list).(string)
	return text
}

// recordChanges copies the values that an update of n rows is about to change. One that the
// update only writes back is left out, or any other change to its row would hide an edit by hand.
func (tx *Tx) recordChanges(c eligibilityColumn, n int, row func(i int) (id string, value any)) error {
	ids, values := make([]string, n), make(map[string]any, n)
	for i := range n {
		id, value := row(i)
		ids[i], values[id] = id, value
	}
	var changed []string
	err := tx.eachIn(fmt.Sprintf("SELECT id, COALESCE(%s, '') FROM %s WHERE id IN", c.name, c.table), keysOf(ids), "ORDER BY id"+tx.rowLock, func(rows *sql.Rows) error {
		var id, stored string
		err := rows.Scan(&id, &stored)
		if value, _ := values[id].(string); value != c.asWritten(stored) {
			changed = append(changed, id)
		}
		return err
	})
	if err != nil {
		return err
	}
	return tx.updateMany(bulkUpdate{table: c.table, set: []string{c.recorded()}, key: "id"}, len(changed), func(args []any, i int) []any {
		return append(args, values[changed[i]], changed[i])
	})
}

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

// UndoEligibilityEdit puts back the value on record, if the row still has the one that the audit saw.
func (tx *Tx) UndoEligibilityEdit(e EligibilityEdit) (undone bool, err error) {
	c := eligibilityColumn{e.Table, e.Column}
	set := c.name + " = " + c.recorded()
	if e.Topic != "" {
		set += ", revision = revision + 1" // so that servers read the topic again
	}
	rows, err := tx.exec(fmt.Sprintf("UPDATE %s SET %s WHERE id = ? AND COALESCE(%s, '') = ?", c.table, set, c.name), e.id, e.Stored)
	return rows > 0, tx.afterRosterWrite(int(rows), err)
}
