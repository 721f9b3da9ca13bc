// Package watch audits a running cohort, heals drift and alerts on the rest.
package watch

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/notify"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	// drainEvery is how often the outbox is read and the lease renewed.
	drainEvery = 2 * time.Second
	// leaseTicks is how many of those a watcher may miss before another takes over.
	leaseTicks       = 4
	messagesPerDrain = 1000
	drainsPerTick    = 20
	// In a rush the outbox names every teacher, so checking it costs as much as a sweep.
	// The watcher therefore pauses pauseFactor times as long as it worked, or until the next sweep.
	pauseFactor = 100
	maxPause    = 20 * time.Second
	// tickTimeout frees the watcher from a database that has stopped answering.
	tickTimeout = time.Minute
)

// The topics of the watcher's alerts.
const (
	topicFindings notify.Topic = "findings"
	topicRepairs  notify.Topic = "repairs"
	topicWatcher  notify.Topic = "watcher"
	topicWarnings notify.Topic = "warnings"
)

// Watcher heals drift in a running cohort and alerts on what needs a person.
// Of several on one database, the holder of a lease does the work.
type Watcher struct {
	Store  *store.Store
	Alerts *notify.Notifier
	Log    *slog.Logger
	Lang   selection.Lang
	// Every is the time between two recounts of all seats.
	Every time.Duration

	lease     store.Lease
	leading   bool
	nextSweep time.Time
	nextDrain time.Time
	failures  int

	journal audit.Follower
	// nextAudit is when a sweep next reads the records although the sums add up.
	nextAudit time.Time
	warned    map[string]bool
}

// Run watches until ctx ends.
func (w *Watcher) Run(ctx context.Context) {
	w.lease = store.Lease{Name: audit.WatcherLease, Holder: rand.Text()}
	defer w.releaseLease(ctx)
	notify.Repeat(ctx, min(drainEvery, w.Every), func() {
		if err := w.tick(ctx); ctx.Err() == nil {
			w.report(err)
		}
	})
}

func (w *Watcher) releaseLease(ctx context.Context) {
	if !w.leading {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := w.Store.ReleaseLease(ctx, w.lease); err != nil {
		w.Log.Warn("the watcher's lease is left to expire", "error", err)
	}
}

// report alerts once failures outlast what a restart of the database explains.
func (w *Watcher) report(err error) {
	const failuresBeforeAlert = 15
	if err == nil {
		w.failures = 0
		w.Alerts.Resolve(topicWatcher, w.say("The watcher works again"))
		return
	}
	if w.failures++; w.failures == 1 {
		w.Log.Warn("the watcher cannot do its work, and will keep trying", "error", err)
	} else if w.failures == failuresBeforeAlert {
		w.Alerts.Raise(topicWatcher, w.say("The watcher cannot check the seats"), selection.Explain(err, w.Lang))
	}
}

func (w *Watcher) tick(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, tickTimeout)
	defer cancel()
	if err := w.lead(ctx); err != nil || !w.leading {
		return err
	}
	began := time.Now()
	sweepIsDue := !began.Before(w.nextSweep)
	if !sweepIsDue && began.Before(w.nextDrain) {
		return nil
	}
	// Should this tick fail after it has pruned messages, the next one sweeps.
	nextSweep := w.nextSweep
	w.nextSweep = time.Time{}
	named, err := w.drain(ctx)
	if err == nil && !sweepIsDue {
		sweepIsDue, err = w.anyWrong(ctx, named)
	}
	if err == nil && sweepIsDue {
		// Half a tick early, or the ticker's jitter would put off a sweep by a whole one.
		nextSweep, err = began.Add(w.Every-min(drainEvery, w.Every)/2), w.sweep(ctx)
	}
	if err == nil {
		w.nextSweep, w.nextDrain = nextSweep, began.Add(min(pauseFactor*time.Since(began), maxPause))
	}
	return err
}

func (w *Watcher) lead(ctx context.Context) error {
	state, err := w.Store.ServiceState(ctx)
	if err != nil {
		return err
	}
	leading := false
	// Healing the control would hide the very damage that it exists to show.
	if now := time.Now(); state.Cohort.Kind != selection.Control {
		if leading, err = w.Store.TakeLease(ctx, w.lease, now, now.Add(leaseTicks*drainEvery)); err != nil {
			return err
		}
	}
	if leading && !w.leading {
		w.Log.Info("watching the seats", "every", w.Every.String())
		w.nextSweep, w.nextAudit = time.Time{}, time.Time{}
	} else if w.leading && !leading {
		w.Log.Info("another process watches the seats now")
		w.Alerts.Forget(topicFindings)
		w.journal = audit.Follower{}
	}
	w.leading = leading
	return nil
}

// drain empties the outbox and returns the teachers that it named.
func (w *Watcher) drain(ctx context.Context) ([]selection.TeacherID, error) {
	named := map[selection.TeacherID]bool{}
	for range drainsPerTick {
		messages, err := w.Store.TakeOutbox(ctx, messagesPerDrain)
		if err != nil {
			return nil, err
		}
		for _, teachers := range messages {
			for _, id := range teachers {
				named[id] = true
			}
		}
		if len(messages) < messagesPerDrain {
			break
		}
	}
	return slices.Collect(maps.Keys(named)), nil
}

func (w *Watcher) anyWrong(ctx context.Context, teachers []selection.TeacherID) (wrong bool, err error) {
	if len(teachers) == 0 {
		return false, nil
	}
	err = audit.Inspect(ctx, w.Store, func(snap *store.Snapshot) error {
		limits, err := audit.CountLimits(snap, teachers)
		wrong = !limits.AddUp()
		return err
	})
	return wrong, err
}

func (w *Watcher) say(phrase selection.Phrase, args ...any) string {
	return selection.Textf(phrase, args...).In(w.Lang)
}
