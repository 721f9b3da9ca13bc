package query

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
)

// TopicList is the topics on offer, with their seats as students may know them.
type TopicList struct {
	Cohort selection.Cohort
	api.Topics
	// Changed is false if the topics are just as in the list before.
	Changed bool

	counts []store.TopicCount // of Topics, one for one
}

// Topics reads the seats anew, and only those texts that previous lacks or has in an older revision.
func (r *Reader) Topics(ctx context.Context, previous TopicList) (list TopicList, err error) {
	list.Cohort, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		if list.counts, err = snap.OfferedTopicCounts(); err != nil {
			return err
		}
		if list.Changed = snap.Cohort != previous.Cohort || !slices.Equal(list.counts, previous.counts); !list.Changed {
			list.Topics = previous.Topics
			return nil
		}
		if snap.Cohort.ID != previous.Cohort.ID {
			previous = TopicList{}
		}
		return list.fill(snap, previous)
	})
	return list, err
}

func (l *TopicList) fill(snap *store.Snapshot, previous TopicList) error {
	known := make(map[selection.TopicID]int, len(previous.counts))
	for i, count := range previous.counts {
		known[count.Topic] = i
	}
	var unread []selection.TopicID
	topics := make([]api.Topic, len(l.counts))
	for i, count := range l.counts {
		if old, ok := known[count.Topic]; ok && previous.counts[old].Revision == count.Revision {
			topics[i] = previous.Topics.Topics[old]
		} else {
			unread = append(unread, count.Topic)
		}
	}
	read, err := snap.TopicsByID(unread)
	for i, count := range l.counts {
		if topics[i].ID == "" {
			topics[i] = topicOf(read[count.Topic])
		}
		topics[i].Capacity, topics[i].Remain = count.Capacity, snap.Cohort.Round.RemainShown(count.Limit)
	}
	l.Topics.Topics = topics
	return err
}

func topicOf(t selection.Topic) api.Topic {
	return api.Topic{ID: t.ID, Teacher: t.Teacher, TopicDraft: t.Draft(), Remain: t.Remain}
}
