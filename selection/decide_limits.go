package selection

import (
	"cmp"
	"slices"
)

func changesLimit(action Action) bool {
	return slices.Contains([]Action{SetCapacity, ImportCapacity, Recount, RemoveTeacher, WithdrawTopic, RemoveQuota}, action)
}

// LimitID names the limit that a command on one acts on.
func (c *Command) LimitID() LimitID {
	if c.Topic != "" {
		return LimitID{Teacher: c.Teacher, Topic: c.Topic}
	}
	return LimitID{Teacher: c.Teacher, Type: TypeKey(c.Type)}
}

// removals is the action that takes away each kind of limit.
var removals = map[LimitKind]Action{TeacherLimit: RemoveTeacher, TopicLimit: WithdrawTopic, QuotaLimit: RemoveQuota}

// changeLimit resizes, recounts or removes one limit. It evicts nobody, and sets the counter from the records.
func (j judge) changeLimit() Decision {
	id, action := j.cmd.LimitID(), j.cmd.Action
	teacher, known := j.Teachers[id.Teacher]
	held, kind := j.Held[id], id.Kind()
	resizes := action == SetCapacity || action == ImportCapacity
	switch {
	case !known || (teacher.Removed && action != Recount):
		return Decision{Ruling: refused(UnknownTeacher)}
	case kind == TopicLimit && j.topicOf(j.cmd.Choice()) == nil:
		return Decision{Ruling: refused(UnknownTopic)}
	case !resizes && action != Recount && action != removals[kind]:
		return Decision{Ruling: refused(BadRequest)}
	case resizes && j.cmd.Capacity < held, (action == RemoveTeacher || action == WithdrawTopic) && held > 0:
		return Decision{Ruling: refused(SeatsHeld)}
	}
	count := func(capacity, remain *int, capacitySet *bool) {
		if resizes {
			*capacity, *capacitySet = j.cmd.Capacity, action == SetCapacity
		}
		*remain = *capacity - held
	}
	after := *teacher
	switch kind {
	case TopicLimit:
		topic := *j.Topics[id.Topic]
		if count(&topic.Capacity, &topic.Remain, &topic.CapacitySet); action == WithdrawTopic {
			topic.Status = TopicWithdrawn
		}
		return Decision{Ruling: granted, Topic: &topic}
	case QuotaLimit:
		quota, exists := after.Quota(j.cmd.Type)
		if !exists && !resizes {
			return Decision{Ruling: refused(NotHeld)}
		} else if !exists {
			quota = j.newQuota(held)
		}
		count(&quota.Capacity, &quota.Remain, &quota.CapacitySet)
		after.Quotas = without(after.Quotas, func(q Quota) bool { return q.Type == quota.Type })
		if action != RemoveQuota {
			after.Quotas = append(after.Quotas, quota)
			slices.SortFunc(after.Quotas, func(a, b Quota) int { return cmp.Compare(a.Type, b.Type) })
		}
	case TeacherLimit:
		count(&after.Capacity, &after.Remain, &after.CapacitySet)
		after.Removed = after.Removed || action == RemoveTeacher
	}
	return Decision{Ruling: granted, Teacher: &after}
}

// newQuota shows students the seats that are held, unless those may be a sealed round's results.
func (j judge) newQuota(held int) Quota {
	if j.Round.HidesResults() && j.Round.Phase(j.now) == PhaseClosed {
		held = 0
	}
	return Quota{Type: j.cmd.Type, OpeningHeld: held}
}
