package selection

import "slices"

// countSeat changes by delta the seats held under every limit on seat.
func (l *Ledger) countSeat(seat Seat, delta int) {
	teacher, ok := l.Teachers[seat.Teacher]
	if !ok {
		return // no seat, or a damaged record that points at nobody
	}
	l.touch(teacher)
	teacher.Remain -= delta
	if i := teacher.quotaIndex(seat.Type); i >= 0 {
		teacher.Quotas = slices.Clone(teacher.Quotas)
		teacher.Quotas[i].Remain -= delta
	}
	if topic := l.topicOf(seat.Choice); topic != nil {
		l.touchTopic(topic)
		topic.Remain -= delta
	}
	if l.Held != nil {
		l.Held.Add(seat, delta)
	}
}

// raise gives a limit its new capacity, as an exception of its own before the assignment that needs it.
func (l *Ledger) raise(assign *Command, limit Limit) {
	l.Apply(&Command{
		Action: SetCapacity, Actor: assign.Actor, At: assign.At, Reason: assign.Reason,
		Teacher: limit.Teacher, Topic: limit.Topic, Type: limit.Type, Capacity: limit.Capacity,
	})
}

// changeLimit carries out and journals a decision on one limit.
func (l *Ledger) changeLimit(entry Entry, cmd *Command, decision Decision) {
	teacher := l.Teachers[cmd.Teacher]
	before, spelling := l.limitOf(cmd)
	l.touch(teacher) // its version guards its topics too
	if decision.Topic != nil {
		topic := l.Topics[cmd.Topic]
		l.touchTopic(topic)
		*topic = *decision.Topic
	} else {
		decision.Teacher.Version = teacher.Version
		*teacher = *decision.Teacher
	}
	after, _ := l.limitOf(cmd)
	entry.Facts.Type = spelling
	switch entry.Action {
	case Recount:
		entry.Facts.Remain = &Change[int]{before.Remain, after.Remain}
	case SetCapacity, ImportCapacity:
		entry.Facts.Capacity = &Change[int]{before.Capacity, after.Capacity}
	default:
	}
	l.Entries = append(l.Entries, entry)
}

// limitOf is the limit that a command acts on and, for a quota, its type as it is spelt.
// A quota that does not exist is as wide as its teacher's capacity.
func (l *Ledger) limitOf(cmd *Command) (_ Limit, quotaType string) {
	teacher := l.Teachers[cmd.Teacher]
	if topic := l.topicOf(cmd.Choice()); topic != nil {
		return topic.Limit(), ""
	}
	if quota, ok := teacher.Quota(cmd.Type); ok {
		return quota.Limit(teacher.ID), quota.Type
	}
	return teacher.Limit(), cmd.Type
}

// touch remembers a teacher before a change, and raises their version.
func (l *Ledger) touch(teacher *Teacher) {
	if _, seen := l.TeachersBefore[teacher.ID]; !seen {
		l.TeachersBefore[teacher.ID] = *teacher
	}
	teacher.Version++
}

func (l *Ledger) touchTopic(topic *Topic) {
	if _, seen := l.TopicsBefore[topic.ID]; !seen {
		l.TopicsBefore[topic.ID] = *topic
	}
}
