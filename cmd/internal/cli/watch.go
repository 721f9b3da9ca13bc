package cli

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/reconcile/watch"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/notify"
	"github.com/duoselect/duoselect/selection/store"
)

// watchOptions are the flags of self-healing and alerts, which select-serve
// and `reconcile --watch` share.
type watchOptions struct {
	every   interval
	alerts  alertOptions
	webhook *notify.Webhook
}

// interval is a flag for a duration. Zero is "off".
type interval time.Duration

func (i *interval) Type() string { return "duration|off" }

func (i *interval) String() string {
	if *i == 0 {
		return "off"
	}
	return time.Duration(*i).String()
}

func (i *interval) Set(text string) error {
	const shortest = 100 * time.Millisecond
	d, err := time.ParseDuration(text)
	if text != "off" && (err != nil || d < shortest) {
		return selection.Errorf("give a time of at least 100ms, such as 10s, or off")
	}
	*i = interval(d)
	return nil
}

func (o *watchOptions) addFlags(a *app, cmd *cobra.Command) {
	o.every = interval(10 * time.Second)
	cmd.Flags().Var(&o.every, "reconcile-every", a.say("how often the watcher recounts all seats and heals drift"))
	o.alerts.addFlags(a, cmd)
}

// prepare checks the flags, before anything is started.
func (o *watchOptions) prepare() (err error) {
	o.webhook, err = o.alerts.webhook()
	return err
}

// withAlerts runs work with a notifier. The notifier ends last, so that it can still send work's last alerts.
func (o *watchOptions) withAlerts(ctx context.Context, log *slog.Logger, program string, work func(*notify.Notifier)) {
	alerts := notify.NewNotifier(o.webhook, alertSource(program), log)
	alerting, stop := context.WithCancel(context.WithoutCancel(ctx))
	var notifier sync.WaitGroup
	defer notifier.Wait()
	defer stop()
	notifier.Go(func() { alerts.Run(alerting) })
	work(alerts)
}

// run watches and alerts until ctx ends. health names the store, the notifier, and what else
// to probe. The watcher starts after delay.
func (o *watchOptions) run(ctx context.Context, log *slog.Logger, health notify.Health, delay time.Duration) {
	var probes sync.WaitGroup
	defer probes.Wait()
	probes.Go(func() { health.Run(ctx) })
	if o.every != 0 {
		watcher := watch.Watcher{Store: health.Store, Alerts: health.Alerts, Log: log, Lang: health.Lang, Every: time.Duration(o.every)}
		select {
		case <-ctx.Done():
		case <-time.After(delay):
			watcher.Run(ctx)
		}
	}
}

// runAlone is `reconcile --watch`. A signal is its normal end.
func (o *watchOptions) runAlone(ctx context.Context, a *app) error {
	if o.every == 0 {
		return usageErrorf("--watch has nothing to do with --reconcile-every off")
	}
	if err := o.prepare(); err != nil {
		return err
	}
	return a.withStore(ctx, func(db *store.Store) error {
		if err := db.CheckSupported(ctx); err != nil {
			return err
		}
		log := slog.New(slog.NewTextHandler(a.Stderr, nil))
		log.Info("started; the process that holds the lease does the work", "db", db.String(), "webhook", o.webhook != nil)
		o.withAlerts(ctx, log, "reconcile --watch", func(alerts *notify.Notifier) {
			o.run(ctx, log, notify.Health{Store: db, Alerts: alerts, Lang: a.lang}, 0)
		})
		return nil
	})
}
