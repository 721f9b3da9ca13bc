package site

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection/query"
)

// The topic list is as fresh as the teacher list, unless it is so long that reading it would
// then take much of the server. It may age topicsRest times as long as it took, up to topicsLatest.
const (
	topicsRest    = 10
	topicsLatest  = 10 * time.Second
	topicsTimeout = 30 * time.Second
)

type topicList struct {
	query.TopicList
	document *Document
	maxAge   time.Duration
}

func (s *Site) loadTopics(ctx context.Context, previous *topicList) (_ *topicList, err error) {
	var list topicList
	if previous != nil {
		list = *previous
	}
	begun := time.Now()
	if list.TopicList, err = s.Query.Topics(ctx, list.TopicList); err == nil && list.Changed {
		list.document, err = newDocument(list.Topics, list.document)
	}
	list.maxAge = min(max(topicsRest*time.Since(begun), listMaxAge), topicsLatest)
	return &list, err
}

// Topics is the cached list of topics on offer, unless the view shows a round or roster that it does not.
func (s *Site) Topics(v *View) (*Document, error) {
	var maxAge time.Duration = Exact
	if last, _ := s.topics.Last(); last != nil && last.Cohort == v.Cohort {
		maxAge = last.maxAge
		s.topics.Prefetch(maxAge / 2)
	}
	list, err := s.topics.Get(maxAge, loadTimeout)
	if err != nil {
		return nil, err
	}
	return list.document, nil
}
