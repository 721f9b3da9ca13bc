package query

import (
	"context"
	"maps"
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
	topics, err := currentTexts(snap, l.counts, previous.counts, previous.Topics.Topics, topicOf)
	for i := range topics {
		topics[i].Capacity, topics[i].Remain = l.counts[i].Capacity, snap.Cohort.Round.RemainShown(l.counts[i].Limit)
	}
	l.Topics.Topics = topics
	return err
}

func sameText(a, b store.TopicCount) bool { return a.Topic == b.Topic && a.Revision == b.Revision }

// currentTexts gives a text for each of counts. It keeps those of oldTexts, which go with oldCounts, that
// are of the same revision, and reads only the other topics.
func currentTexts[Text any](snap *store.Snapshot, counts, oldCounts []store.TopicCount, oldTexts []Text, textOf func(selection.Topic) Text) ([]Text, error) {
	known := make(map[selection.TopicID]int, len(oldCounts))
	for i, count := range oldCounts {
		known[count.Topic] = i
	}
	texts, unread := make([]Text, len(counts)), map[selection.TopicID]int{}
	for i, count := range counts {
		if old, ok := known[count.Topic]; ok && sameText(oldCounts[old], count) {
			texts[i] = oldTexts[old]
		} else {
			unread[count.Topic] = i
		}
	}
	keep := func(topic selection.Topic) {
		if i, wanted := unread[topic.ID]; wanted {
			texts[i] = textOf(topic)
		}
	}
	if 2*len(unread) > len(counts) { // one pass over the table is then faster than a search for each
		return texts, snap.EachTopic(keep)
	}
	read, err := snap.TopicsByID(slices.Collect(maps.Keys(unread)))
	for _, topic := range read {
		keep(topic)
	}
	return texts, err
}

func topicOf(t selection.Topic) api.Topic {
	return api.Topic{ID: t.ID, Teacher: t.Teacher, TopicDraft: t.Draft(), Remain: t.Remain}
}
