package reconcile

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/alert"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	watcherLease = "watcher"
	// drainEvery is how often the outbox is read and the lease renewed.
	drainEvery = 2 * time.Second
	// leaseBeats is how many of those a watcher may miss before another takes over.
	leaseBeats       = 4
	messagesPerDrain = 1000
	drainsPerBeat    = 20
	// In a rush the outbox names everyone, so checking it costs as much as a sweep.
	// The watcher then rests restFactor times as long as it worked, or until the next sweep.
	restFactor  = 100
	longestRest = 20 * time.Second
	// beatPatience frees the watcher from a database that has stopped answering.
	beatPatience = time.Minute
)

// The topics of the watcher's alerts.
const (
	topicFindings alert.Topic = "findings"
	topicRepairs  alert.Topic = "repairs"
	topicWatcher  alert.Topic = "watcher"
)

// Watcher heals drift in a running cohort and alerts on what needs a person.
// Of several on one database, the holder of a lease does the work.
type Watcher struct {
	Store  *store.Store
	Alerts *alert.Notifier
	Log    *slog.Logger
	Lang   selection.Lang
	// Every is the time between two recounts of all seats.
	Every time.Duration

	lease     store.Lease
	leading   bool
	nextSweep time.Time
	nextDrain time.Time
	failures  int
}

// Run watches until ctx ends.
func (w *Watcher) Run(ctx context.Context) {
	w.lease = store.Lease{Name: watcherLease, Holder: rand.Text()}
	defer w.resign(ctx)
	repeat(ctx, min(drainEvery, w.Every), func() {
		if err := w.beat(ctx); ctx.Err() == nil {
			w.report(err)
		}
	})
}

func (w *Watcher) resign(ctx context.Context) {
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
		w.Alerts.Resolve(topicWatcher, say(w.Lang, "The watcher works again", "巡检已恢复"))
		return
	}
	if w.failures++; w.failures == 1 {
		w.Log.Warn("the watcher cannot do its work, and will keep trying", "error", err)
	} else if w.failures == failuresBeforeAlert {
		w.Alerts.Raise(topicWatcher, say(w.Lang, "The watcher cannot check the seats", "巡检无法核对名额"), selection.Explain(err, w.Lang))
	}
}

func (w *Watcher) beat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, beatPatience)
	defer cancel()
	if err := w.lead(ctx); err != nil || !w.leading {
		return err
	}
	began := time.Now()
	sweepIsDue := !began.Before(w.nextSweep)
	if !sweepIsDue && began.Before(w.nextDrain) {
		return nil
	}
	// Should this beat fail after it has pruned messages, the next one sweeps.
	nextSweep := w.nextSweep
	w.nextSweep = time.Time{}
	named, err := w.drain(ctx)
	if err == nil && !sweepIsDue {
		sweepIsDue, err = w.anyWrong(ctx, named)
	}
	if err == nil && sweepIsDue {
		// Half a beat early, or the ticker's jitter would put off a sweep by a whole one.
		nextSweep, err = began.Add(w.Every-min(drainEvery, w.Every)/2), w.sweep(ctx)
	}
	if err == nil {
		w.nextSweep, w.nextDrain = nextSweep, began.Add(min(restFactor*time.Since(began), longestRest))
	}
	return err
}

func (w *Watcher) lead(ctx context.Context) error {
	pulse, err := w.Store.Pulse(ctx)
	if err != nil {
		return err
	}
	leading := false
	// Healing the control would hide the very damage that it exists to show.
	if now := time.Now(); pulse.Cohort.Kind != selection.Control {
		if leading, err = w.Store.TakeLease(ctx, w.lease, now, now.Add(leaseBeats*drainEvery)); err != nil {
			return err
		}
	}
	if leading && !w.leading {
		w.Log.Info("watching the seats", "every", w.Every.String())
		w.nextSweep = time.Time{}
	} else if w.leading && !leading {
		w.Log.Info("another process watches the seats now")
		w.Alerts.Forget(topicFindings)
	}
	w.leading = leading
	return nil
}

// drain empties the outbox and returns the teachers that it named.
func (w *Watcher) drain(ctx context.Context) ([]selection.TeacherID, error) {
	named := map[selection.TeacherID]bool{}
	for range drainsPerBeat {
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
	err = inspect(ctx, w.Store, func(tx *store.Tx) error {
		counts, err := tx.Recount(teachers)
		for _, count := range counts {
			wrong = wrong || !seatsAddUp(count.Teacher, count.Held)
		}
		return err
	})
	return wrong, err
}

// sweep recounts all seats. Only where the sums are wrong does it read the
// records, to learn who is concerned.
func (w *Watcher) sweep(ctx context.Context) error {
	var report Report
	err := inspect(ctx, w.Store, func(tx *store.Tx) error {
		sums, err := readSums(tx)
		if err != nil || sums.addUp() {
			return err
		}
		s, err := readTables(tx)
		if err == nil {
			report = Audit(s)
		}
		return err
	})
	if err != nil {
		return err
	}
	w.alertOn(without(report.Findings, func(f Finding) bool { return f.Kind == Drift }))
	return w.heal(ctx, report.Of(Drift))
}

func (w *Watcher) heal(ctx context.Context, drifts []Finding) error {
	plan := make([]Step, len(drifts))
	for i, f := range drifts {
		plan[i] = Step{Kind: RecountSeats, Teacher: f.Teachers[0]}
	}
	done, err := Repair(ctx, w.Store, plan)
	if len(done) > 0 {
		lines := make([]string, len(done))
		for i, step := range done {
			lines[i] = step.Teacher.String() + ": " + step.From + " → " + step.To
		}
		w.Alerts.Note(topicRepairs, say(w.Lang,
			"Repaired drift in seat counts; run duoselect reconcile to see what else was changed",
			"已自动修正余量不符（drift）；请运行 duoselect reconcile 查看是否还有其他改动"), lines...)
	}
	return err
}

func (w *Watcher) alertOn(findings []Finding) {
	if len(findings) == 0 {
		w.Alerts.Resolve(topicFindings, say(w.Lang, "The seats add up again", "名额核对已恢复正常"))
		return
	}
	lines := make([]string, len(findings))
	for i, f := range findings {
		lines[i] = f.Kind.Text().In(w.Lang) + " · " + f.Message().In(w.Lang)
	}
	w.Alerts.Raise(topicFindings, say(w.Lang,
		"Findings that need a person: %d; run duoselect reconcile",
		"有 %d 项问题需要人工处理；请运行 duoselect reconcile", len(findings)), lines...)
}
