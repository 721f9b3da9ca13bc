package notify

import (
	"slices"
	"time"
)

const (
	// A topic that was just spoken of rests, so that a flapping trouble or a
	// run of repairs becomes a few messages. The end of a trouble never waits.
	restBeforeNews   = 15 * time.Second
	restBeforeUpdate = 5 * time.Minute
	remindEvery      = time.Hour
)

// board holds what is true of each topic and what readers were last told.
// It keeps states instead of a queue, so a webhook that is dead for a day
// costs no memory and is not followed by a flood. It reads no clock.
type board struct {
	threads []*thread
}

type thread struct {
	topic   Topic
	trouble *Alert // the trouble as it last stood; nil once its end is told
	told    *Alert // the version of the trouble that readers know
	end     *Alert
	notice  *Alert
	spokeAt time.Time
}

func (b *board) thread(topic Topic) *thread {
	for _, t := range b.threads {
		if t.topic == topic {
			return t
		}
	}
	t := &thread{topic: topic}
	b.threads = append(b.threads, t)
	return t
}

func (b *board) post(a Alert) {
	t := b.thread(a.Topic)
	switch a.Status {
	case Firing:
		a = a.shortened(maxLines)
		t.trouble, t.end = &a, nil
	case Resolved:
		if t.trouble != nil && t.end == nil {
			t.end = &a
		}
	case Notice:
		t.addNotice(a)
	}
}

func (t *thread) addNotice(a Alert) {
	if t.notice != nil {
		a.Lines = slices.Concat(t.notice.Lines, a.Lines)
		a.Omitted += t.notice.Omitted
	}
	a = a.shortened(maxLines)
	t.notice = &a
}

// take returns the news that is due and counts it as told. With urgent set,
// no topic rests.
func (b *board) take(now time.Time, urgent bool) []Alert {
	var due []Alert
	for _, t := range b.threads {
		rested := now.Sub(t.spokeAt)
		if urgent {
			rested = restBeforeUpdate
		}
		if news := t.take(rested); len(news) > 0 {
			due = append(due, news...)
			t.spokeAt = now
		}
	}
	return due
}

func (t *thread) take(rested time.Duration) []Alert {
	var news []Alert
	if t.trouble != nil && t.troubleIsDue(rested) {
		news, t.told = append(news, *t.trouble), t.trouble
	}
	if t.end != nil && t.told != nil {
		news = append(news, *t.end)
		t.trouble, t.told, t.end = nil, nil, nil
	}
	if t.notice != nil && rested >= restBeforeNews {
		news, t.notice = append(news, *t.notice), nil
	}
	return news
}

func (t *thread) troubleIsDue(rested time.Duration) bool {
	switch {
	case t.told == nil:
		return rested >= restBeforeNews
	case t.end != nil:
		return false
	case t.told.Title != t.trouble.Title:
		return rested >= restBeforeNews
	case !slices.Equal(t.told.Lines, t.trouble.Lines):
		return rested >= restBeforeUpdate
	default:
		return rested >= remindEvery
	}
}

// forget drops a trouble without a word.
func (b *board) forget(topic Topic) {
	t := b.thread(topic)
	t.trouble, t.told, t.end = nil, nil, nil
}
