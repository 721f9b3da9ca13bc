package reconcile

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/alert"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	probeEvery    = 2 * time.Second
	probePatience = 3 * time.Second
	// One failed probe may be one dropped connection.
	failuresInAnOutage = 2
)

// The topics of alerts on the service's health.
const (
	topicDatabase  alert.Topic = "database"
	topicRedis     alert.Topic = "redis"
	topicLockWaits alert.Topic = "row_lock_waits"
	topicConflicts alert.Topic = "version_conflicts"
)

// Health alerts on outages and contention as one process meets them. It needs
// no lease, since a lease cannot be had while the database is down.
type Health struct {
	Store  *store.Store
	Alerts *alert.Notifier
	Lang   selection.Lang
	// RedisDown and Conflicts, a running total, are nil in a process that serves nobody.
	RedisDown func() bool
	Conflicts func() int64

	failures             int
	lockWaits, conflicts jump
}

// Run probes until ctx ends.
func (h *Health) Run(ctx context.Context) {
	repeat(ctx, probeEvery, func() {
		h.probeDatabase(ctx)
		h.probeRedis()
		if h.Conflicts != nil {
			h.follow(topicConflicts, &h.conflicts, h.Conflicts(), selection.Text{EN: "Version conflicts", ZH: "版本冲突"})
		}
	})
}

// repeat runs work now, and then every so often until ctx ends.
func repeat(ctx context.Context, every time.Duration, work func()) {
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
	probe, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	err := h.Store.CheckWritable(probe)
	switch {
	case ctx.Err() != nil: // this process is stopping, not the database
	case err == nil:
		h.failures = 0
		h.Alerts.Resolve(topicDatabase, say(h.Lang, "The database works again", "数据库已恢复"))
		if waits, err := h.Store.RowLockWaits(probe); err == nil {
			h.follow(topicLockWaits, &h.lockWaits, waits, selection.Text{EN: "Row-lock waits", ZH: "行锁等待"})
		}
	default:
		if h.failures++; h.failures == failuresInAnOutage {
			h.Alerts.Raise(topicDatabase, say(h.Lang,
				"The database is down or read-only, so nothing can be decided", "数据库不可用或只读，暂时无法处理任何选择"), err.Error())
		}
	}
}

func (h *Health) probeRedis() {
	if h.RedisDown != nil && h.RedisDown() {
		h.Alerts.Raise(topicRedis, say(h.Lang,
			"Redis is down or slow; the round goes on, with rate limits kept by each server", "Redis 不可用或过慢；选择照常进行，限流改由各服务器自行处理"))
	} else {
		h.Alerts.Resolve(topicRedis, say(h.Lang, "Redis is back in use", "Redis 已恢复使用"))
	}
}

func (h *Health) follow(topic alert.Topic, j *jump, total int64, what selection.Text) {
	was := j.on
	if recent := j.observe(total); j.on && !was {
		h.Alerts.Raise(topic, say(h.Lang, "%s have jumped", "%s激增", what),
			say(h.Lang, "%d in the last %s; usually %.0f", "%[2]s 内 %[1]d 次，平时约 %.0[3]f 次", recent, jumpSamples*probeEvery, j.usual))
	} else if !j.on {
		h.Alerts.Resolve(topic, say(h.Lang, "%s have levelled off", "%s已趋于平稳", what))
	}
}

func say(lang selection.Lang, en, zh string, args ...any) string {
	return selection.Textf(en, zh, args...).In(lang)
}
