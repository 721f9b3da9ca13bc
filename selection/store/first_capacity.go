package store

import (
	"database/sql"

	"github.com/duoselect/duoselect/selection"
)

// addFirstCapacities remembers the capacities of new teachers. The journal has every later one.
func (tx *Tx) addFirstCapacities(teachers []selection.Teacher) error {
	// A teacher whose row was deleted by hand may still have one here.
	known, err := tx.FirstCapacities()
	if err != nil {
		return err
	}
	var added []selection.Teacher
	for _, t := range teachers {
		if _, ok := known[t.ID]; !ok {
			added = append(added, t)
		}
	}
	return tx.insertMany("first_capacity (teacher_id, capacity)", len(added), func(args []any, i int) []any {
		return append(args, string(added[i].ID), added[i].Capacity)
	})
}

// FirstCapacities gives the capacity with which each teacher was added.
func (tx *Tx) FirstCapacities() (map[selection.TeacherID]int, error) {
	capacities := map[selection.TeacherID]int{}
	return capacities, tx.each("SELECT teacher_id, capacity FROM first_capacity", nil, func(rows *sql.Rows) error {
		var id selection.TeacherID
		var capacity int
		err := rows.Scan(&id, &capacity)
		capacities[id] = capacity
		return err
	})
}
