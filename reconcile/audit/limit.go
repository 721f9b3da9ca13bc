package audit

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Limit is a teacher's capacity, or that of one of their topics or quotas, with the seats that count against it.
type Limit struct {
	ID      selection.LimitID
	Teacher Teacher
	// Type is a quota's, as it is spelt.
	Type                   string
	Capacity, Remain, Held int
	// offered is unset for a removed teacher, and for a topic that is not approved.
	offered bool
}

// Drift is how many seats too many are on offer. Decisions leave it as it is.
func (l *Limit) Drift() int { return l.Remain - (l.Capacity - l.Held) }

// Part names the topic or the quota, and is empty for the teacher's own capacity.
func (l *Limit) Part() string { return string(l.ID.Topic) + l.Type }

// Limits are all those of some teachers.
type Limits struct {
	// All has each teacher's own limit, followed by those of their quotas and topics.
	All  []Limit
	byID map[selection.LimitID]*Limit
}

func newLimits(teachers []selection.Teacher, topics []selection.Topic) Limits {
	topicsOf := map[selection.TeacherID][]*selection.Topic{}
	for i := range topics {
		topicsOf[topics[i].Teacher] = append(topicsOf[topics[i].Teacher], &topics[i])
	}
	all := make([]Limit, 0, len(teachers)+len(topics))
	for _, t := range teachers {
		add := func(seat selection.Seat, capacity, remain int, offered bool) {
			all = append(all, Limit{
				ID: limitID(seat), Teacher: Teacher{t.ID, t.Name}, Type: seat.Type, Capacity: capacity, Remain: remain, offered: offered && !t.Removed,
			})
		}
		own := selection.Choice{Teacher: t.ID}
		add(selection.Seat{Choice: own}, t.Capacity, t.Remain, true)
		for _, quota := range t.Quotas {
			add(selection.Seat{Choice: own, Type: quota.Type}, quota.Capacity, quota.Remain, true)
		}
		for _, topic := range topicsOf[t.ID] {
			add(selection.Seat{Choice: topic.Choice()}, topic.Capacity, topic.Remain, topic.Status == selection.TopicApproved)
		}
	}
	limits := Limits{all, make(map[selection.LimitID]*Limit, len(all))}
	for i := range all {
		limits.byID[all[i].ID] = &all[i]
	}
	return limits
}

// limitID names the limit that has a teacher and at most one of a topic and a type.
func limitID(seat selection.Seat) selection.LimitID {
	return selection.LimitID{Teacher: seat.Teacher, Topic: seat.Topic, Type: selection.TypeKey(seat.Type)}
}

// Get is nil where there is no such limit.
func (ls Limits) Get(id selection.LimitID) *Limit { return ls.byID[id] }

// On lists the limits that a record counts against. One without a seat has none.
func (ls Limits) On(r *selection.Record) (on []*Limit) {
	if !holdsSeat(*r) {
		return nil
	}
	for _, id := range [...]selection.LimitID{{Teacher: r.Teacher}, {Teacher: r.Teacher, Topic: r.Topic}, {Teacher: r.Teacher, Type: selection.TypeKey(r.Type)}} {
		if limit := ls.byID[id]; limit != nil && !slices.Contains(on, limit) {
			on = append(on, limit)
		}
	}
	return on
}

// Count adds n records like r to the seats held.
func (ls Limits) Count(r *selection.Record, n int) {
	for _, limit := range ls.On(r) {
		limit.Held += n
	}
}

// Gained lists the limits that target counts against, and none of rows does.
func (ls Limits) Gained(target *selection.Record, rows []selection.Record) []*Limit {
	return slices.DeleteFunc(ls.On(target), func(limit *Limit) bool {
		return slices.ContainsFunc(rows, func(row selection.Record) bool { return slices.Contains(ls.On(&row), limit) })
	})
}

// Overfilled lists the limits that have no room for target to replace rows.
func (ls Limits) Overfilled(target *selection.Record, rows []selection.Record) []*Limit {
	return slices.DeleteFunc(ls.Gained(target, rows), func(limit *Limit) bool { return limit.Held < limit.Capacity })
}

// Excess gives the holders of each oversubscribed limit, in the order of eviction.
func (ls Limits) Excess(rows map[selection.StudentID][]selection.Record) map[*Limit][]*selection.Record {
	holders := map[*Limit][]*selection.Record{}
	if !slices.ContainsFunc(ls.All, func(l Limit) bool { return l.Held > l.Capacity }) {
		return holders
	}
	for _, own := range rows {
		for i := range own {
			for _, limit := range ls.On(&own[i]) {
				if limit.Held > limit.Capacity {
					holders[limit] = append(holders[limit], &own[i])
				}
			}
		}
	}
	for _, records := range holders {
		slices.SortFunc(records, evictionOrder)
	}
	return holders
}

// AddUp reports whether every limit is kept, and has the right remain.
func (ls Limits) AddUp() bool {
	return !slices.ContainsFunc(ls.All, func(l Limit) bool { return l.Held > l.Capacity || l.Drift() != 0 })
}

// CountLimits counts the seats under every limit of some teachers. In an update
// it locks them first, so the counts hold until the commit.
func CountLimits(snap *store.Snapshot, ids []selection.TeacherID) (Limits, error) {
	teachers, topics, err := snap.LimitRows(ids)
	if err != nil || len(teachers) == 0 {
		return Limits{}, err
	}
	limits := newLimits(teachers, topics)
	counts, err := snap.CountRecords(len(limits.All) > len(teachers), ids...)
	for _, count := range counts {
		limits.Count(recordLike(count), count.Records)
	}
	return limits, err
}

func recordLike(count store.RecordCount) *selection.Record {
	return &selection.Record{State: count.State, Teacher: count.Teacher, Topic: count.Topic, Type: count.Type}
}
