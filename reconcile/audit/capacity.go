package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// A recordedLimit is what duoselect last made of a limit.
type recordedLimit struct {
	quotaType string // as it is spelt
	capacity  int
	// setByOffice is set where the capacity was an exception, and removed where the quota is no more.
	setByOffice, removed bool
}

// recordedLimits has each limit as it was added, or as the journal last left it.
func (s *Snapshot) recordedLimits() map[selection.LimitID]recordedLimit {
	limits := make(map[selection.LimitID]recordedLimit, len(s.FirstCapacities))
	for _, first := range s.FirstCapacities {
		limits[limitID(first.Seat)] = recordedLimit{quotaType: first.Type, capacity: first.Capacity}
	}
	maps.Copy(limits, s.Replay.limits)
	maps.DeleteFunc(limits, func(_ selection.LimitID, limit recordedLimit) bool { return limit.removed })
	return limits
}

// capacityWarnings names each capacity that is not the last one on record, and each quota that has gone.
func (c Census) capacityWarnings() (warnings []Warning) {
	if c.Replay == nil {
		return nil
	}
	recorded := c.recordedLimits()
	warn := func(limit *Limit, text selection.Text) {
		warnings = append(warnings, Warning{Kind: "capacity", Message: selection.Textf("%s: %s ## a teacher and a warning", limit.Teacher, limit.within(text))})
	}
	for i := range c.Limits.All {
		limit := &c.Limits.All[i]
		was, known := recorded[limit.ID]
		if delete(recorded, limit.ID); !limit.offered || (known && was.capacity == limit.Capacity) {
			continue
		}
		onRecord := none
		if known {
			onRecord = verbatim(was.capacity)
		}
		warn(limit, selection.Textf("the capacity was set to %d outside duoselect (on record: %s); %s puts it on record",
			limit.Capacity, onRecord, capacityFix(limit, limit.Capacity)))
	}
	for _, id := range slices.SortedFunc(maps.Keys(recorded), compareLimits) {
		if was := recorded[id]; id.Type != "" && c.hasTeacher(id.Teacher) {
			quota := &Limit{ID: id, Teacher: c.Teacher(id.Teacher), Type: was.quotaType}
			warn(quota, selection.Textf("removed outside duoselect (on record: %d); %s puts it back", was.capacity, capacityFix(quota, was.capacity)))
		}
	}
	return warnings
}

func compareLimits(a, b selection.LimitID) int {
	return cmp.Or(cmp.Compare(a.Teacher, b.Teacher), cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Type, b.Type))
}
