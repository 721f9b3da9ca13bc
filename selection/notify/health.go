package notify

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/wait"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	probeEvery   = 2 * time.Second
	probeTimeout = 3 * time.Second
	// One failed probe may be one dropped connection. A second follows
	// soon, while a suspended command can still be found holding its lock.
	confirmAfter = 250 * time.Millisecond
)

// outage is what has been reported about the database.
type outage int

const (
	noOutage outage = iota
	unexplainedOutage
	explainedOutage
)

// The topics of alerts on the service's health.
const (
	topicDatabase  Topic = "database"
	topicRedis     Topic = "redis"
	topicLockWaits Topic = "row_lock_waits"
	topicConflicts Topic = "version_conflicts"
)

// Health alerts on outages and contention as one process meets them. It needs
// no lease, since a lease cannot be had while the database is down.
type Health struct {
	Store  *store.Store // nil to watch only Redis, which a server's cohorts share
	Alerts *Notifier
	Lang   selection.Lang
	// RedisDown and Conflicts, a running total, are nil in a process that serves nobody.
	RedisDown func() bool
	Conflicts func() int64

	outage               outage
	lockWaits, conflicts jump
}

// Run probes until ctx ends.
func (h *Health) Run(ctx context.Context) {
	Repeat(ctx, probeEvery, func() {
		if h.Store != nil {
			h.probeDatabase(ctx)
		}
		h.probeRedis()
		if h.Conflicts != nil {
			h.follow(topicConflicts, &h.conflicts, h.Conflicts(), selection.Textf("Version conflicts"))
		}
	})
}

// Repeat runs work now, and then every so often until ctx ends.
func Repeat(ctx context.Context, every time.Duration, work func()) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for ctx.Err() == nil {
		work()
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
}

func (h *Health) probeDatabase(ctx context.Context) {
	err := h.checkWritable(ctx)
	if err != nil && h.outage == noOutage && wait.For(ctx, confirmAfter) {
		err = h.checkWritable(ctx)
	}
	probe, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	switch {
	case ctx.Err() != nil: // this process is stopping, not the database
	case err == nil:
		h.outage = noOutage
		h.Alerts.Resolve(topicDatabase, say(h.Lang, "The database works again"))
		if waits, err := h.Store.RowLockWaits(probe); err == nil {
			h.follow(topicLockWaits, &h.lockWaits, waits, selection.Textf("Row-lock waits"))
		}
	case h.outage != explainedOutage:
		h.raiseOutage(probe, err)
	}
}

func (h *Health) checkWritable(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return h.Store.CheckWritable(ctx)
}

// raiseOutage alerts when an outage begins, and again if its cause is found only later.
func (h *Health) raiseOutage(ctx context.Context, err error) {
	if cause, found := h.Store.ExplainStall(ctx, err); found {
		h.outage = explainedOutage
		h.Alerts.Raise(topicDatabase, say(h.Lang,
			"The database commits nothing, so nothing can be decided"), cause.In(h.Lang), selection.Explain(err, h.Lang))
	} else if h.outage == noOutage {
		h.outage = unexplainedOutage
		h.Alerts.Raise(topicDatabase, say(h.Lang,
			"The database is down or read-only, so nothing can be decided"), selection.Explain(err, h.Lang))
	}
}

func (h *Health) probeRedis() {
	if h.RedisDown != nil && h.RedisDown() {
		h.Alerts.Raise(topicRedis, say(h.Lang,
			"Redis is down or slow; the round goes on, with rate limits kept by each server"))
	} else {
		h.Alerts.Resolve(topicRedis, say(h.Lang, "Redis is back in use"))
	}
}

func (h *Health) follow(topic Topic, j *jump, total int64, what selection.Text) {
	was := j.on
	if recent := j.observe(total); j.on && !was {
		h.Alerts.Raise(topic, say(h.Lang, "%s have jumped", what),
			say(h.Lang, "%d in the last %s; usually %.0f", recent, jumpSamples*probeEvery, j.usual))
	} else if !j.on {
		h.Alerts.Resolve(topic, say(h.Lang, "%s have levelled off", what))
	}
}

func say(lang selection.Lang, phrase selection.Phrase, args ...any) string {
	return selection.Textf(phrase, args...).In(lang)
}
