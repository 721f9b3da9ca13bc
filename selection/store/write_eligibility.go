package store

import (
	"database/sql"
	"fmt"
)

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
