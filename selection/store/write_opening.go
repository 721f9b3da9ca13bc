package store

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// noteOpeningCounts remembers the seats held under every limit, which are all that students see of a sealed round.
func (tx *Tx) noteOpeningCounts() error {
	for _, table := range []string{"teacher", "topic"} {
		if _, err := tx.exec("UPDATE " + table + " SET opening_held = capacity - remain"); err != nil {
			return err
		}
	}
	teachers, err := tx.Teachers()
	if err != nil {
		return err
	}
	teachers = slices.DeleteFunc(teachers, func(t selection.Teacher) bool { return len(t.Quotas) == 0 })
	return tx.updateMany(bulkUpdate{table: "teacher", set: []string{"quotas"}, key: "id"}, len(teachers), func(args []any, i int) []any {
		quotas := teachers[i].Quotas
		for n, quota := range quotas {
			quotas[n].OpeningHeld = quota.Capacity - quota.Remain
		}
		return append(args, listValue(quotas), string(teachers[i].ID))
	})
}
