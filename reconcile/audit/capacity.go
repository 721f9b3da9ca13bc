package audit

import (
	"github.com/duoselect/duoselect/selection"
)

// capacityWarnings names each capacity that is not the last one on record.
func (c Census) capacityWarnings() (warnings []Warning) {
	if c.Replay == nil {
		return nil
	}
	for _, t := range c.Teachers {
		recorded, known := c.Replay.capacities[t.ID]
		if !known {
			recorded, known = c.FirstCapacities[t.ID]
		}
		if t.Removed || (known && recorded == t.Capacity) {
			continue
		}
		onRecord := none
		if known {
			onRecord = verbatim(recorded)
		}
		warnings = append(warnings, Warning{Kind: "capacity", Message: selection.Textf(
			"%s: the capacity was set to %d outside duoselect (on record: %s); %s puts it on record",
			c.Teacher(t.ID), t.Capacity, onRecord, capacityFix(t.ID, t.Capacity))})
	}
	return warnings
}
