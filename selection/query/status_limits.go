package query

import (
	"cmp"
	"maps"
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// ShortList is a student whose list is incomplete.
type ShortList struct {
	Person
	Major   string `json:"major"`
	Choices int    `json:"choices"`
}

// LimitStatus is the seats of one of a teacher's quotas or topics.
type LimitStatus struct {
	Teacher  Person    `json:"teacher"`
	Type     string    `json:"type,omitempty"`
	Topic    TopicName `json:"topic,omitzero"`
	Capacity int       `json:"capacity"`
	Held     int       `json:"held"`
	Free     int       `json:"free"` // under this limit alone
}

// Name is the quota's type, or the topic.
func (l LimitStatus) Name() string { return cmp.Or(l.Type, l.Topic.Label()) }

// UnderMinimum lists the teachers who hold fewer students than they should, those who lack the most first.
func (s Status) UnderMinimum() []TeacherStatus {
	under := slices.DeleteFunc(slices.Clone(s.Teachers), func(t TeacherStatus) bool { return t.Held >= t.Minimum })
	slices.SortStableFunc(under, func(a, b TeacherStatus) int { return cmp.Compare(b.Minimum-b.Held, a.Minimum-a.Held) })
	return under
}

func (e Enrolled) limitStatus(limit selection.Limit) LimitStatus {
	return LimitStatus{
		Teacher: e.Teacher(limit.Teacher), Topic: e.Topic(limit.Topic),
		Capacity: limit.Capacity, Held: e.Held[limit.LimitID], Free: e.Held.Free(limit),
	}
}

func (e Enrolled) quotaStatus(teachers []selection.Teacher) []LimitStatus {
	quotas := []LimitStatus{}
	for _, teacher := range teachers {
		for _, quota := range teacher.Quotas {
			row := e.limitStatus(quota.Limit(teacher.ID))
			row.Type = quota.Type
			quotas = append(quotas, row)
		}
	}
	return quotas
}

func (e Enrolled) topicStatus() []LimitStatus {
	topics := make([]LimitStatus, 0, len(e.Topics))
	for _, id := range slices.Sorted(maps.Keys(e.Topics)) {
		if topic := e.Topics[id]; topic.Status == selection.TopicApproved && !e.Teachers[topic.Teacher].Removed {
			topics = append(topics, e.limitStatus(topic.Limit()))
		}
	}
	return topics
}
