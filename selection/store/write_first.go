package store

import (
	"database/sql"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

func capacitiesOfTeachers(teachers []selection.Teacher) (capacities []FirstCapacity) {
	for _, t := range teachers {
		capacities = append(capacities, FirstCapacity{Seat: selection.Seat{Choice: selection.Choice{Teacher: t.ID}}, Capacity: t.Capacity})
		for _, quota := range t.Quotas {
			capacities = append(capacities, FirstCapacity{selection.Seat{Choice: selection.Choice{Teacher: t.ID}, Type: quota.Type}, quota.Capacity})
		}
	}
	return capacities
}

func capacitiesOfTopics(topics []selection.Topic) []FirstCapacity {
	capacities := make([]FirstCapacity, len(topics))
	for i := range topics {
		capacities[i] = FirstCapacity{selection.Seat{Choice: topics[i].Choice()}, topics[i].Capacity}
	}
	return capacities
}

// addFirstCapacities remembers the capacities of new limits. The journal has every later one.
func (tx *Tx) addFirstCapacities(added []FirstCapacity) error {
	teachers := make([]selection.TeacherID, len(added))
	for i := range added {
		teachers[i] = added[i].Teacher
	}
	// A teacher or a topic whose row was deleted by hand may still have one here.
	known := map[selection.Seat]bool{}
	err := tx.eachIn(selectFirstCapacities+"WHERE teacher_id IN", keysOf(teachers), "", func(rows *sql.Rows) error {
		var c FirstCapacity
		err := scanFirstCapacity(rows, &c)
		known[c.Seat] = true
		return err
	})
	if err != nil {
		return err
	}
	added = slices.DeleteFunc(added, func(c FirstCapacity) bool { return known[c.Seat] })
	return tx.insertMany("first_capacity (teacher_id, topic_id, student_type, capacity)", len(added), func(args []any, i int) []any {
		c := &added[i]
		return append(args, string(c.Teacher), string(c.Topic), c.Type, c.Capacity)
	})
}
