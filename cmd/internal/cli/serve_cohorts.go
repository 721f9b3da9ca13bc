package cli

import (
	"context"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/selection/notify"
	"github.com/duoselect/duoselect/selection/site"
	"github.com/duoselect/duoselect/selection/store"
)

// startWait is how long a server's start waits for its slowest cohort. The others are served without it after that.
const startWait = 5 * time.Second

const maxWatchDelay = 10 * time.Second

// cohortOptions are select-serve's flags for several cohorts.
type cohortOptions struct {
	entries     []string
	connections int
}

func (o *cohortOptions) addFlags(a *app, flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.entries, "cohort", nil, a.say("in place of --db, serve `NAME=DB` under /NAME/; repeat it for each cohort"))
	flags.IntVar(&o.connections, "db-connections", 0,
		a.say("the most MySQL connections for all cohorts together (default: %d for each, and 16 to share)", store.ReservedConnections))
}

// named returns the cohorts of --cohort. The command line wins over the environment, and --cohort over DUOSELECT_DB.
func (o *cohortOptions) named(flags *pflag.FlagSet) ([]site.Cohort, error) {
	if flags.Changed("db") || flags.Changed("demo") {
		if flags.Changed("cohort") {
			return nil, usageErrorf("--cohort takes the place of --db and --demo: give every cohort as --cohort NAME=DB")
		}
		return nil, nil
	}
	cohorts, err := site.ParseCohorts(o.entries)
	if err != nil {
		return nil, usageErrorf("%s: %w", "--cohort", err)
	}
	return cohorts, nil
}

func (o *cohortOptions) budget(cohorts []site.Cohort) (budget *store.Budget, err error) {
	var urls []string
	for _, cohort := range cohorts {
		urls = append(urls, cohort.DB)
	}
	if len(cohorts) > 1 || o.connections != 0 {
		if budget, err = store.NewBudget(o.connections, urls); err != nil {
			return nil, usageErrorf("%s: %w", "--db-connections", err)
		}
	}
	return budget, nil
}

// startOnly starts a server's only cohort. If that cannot be opened, there is nothing to serve.
func (s *service) startOnly(ctx context.Context, background *sync.WaitGroup, c *servedCohort) error {
	if err := s.open(ctx, c); err != nil {
		return err
	}
	background.Go(func() {
		s.watch.withAlerts(ctx, c.log, "select-serve "+s.address(), func(alerts *notify.Notifier) { s.runSite(ctx, c, alerts) })
	})
	return nil
}

// startSeveral starts each cohort by itself, and returns once each has been tried.
func (s *service) startSeveral(ctx context.Context, background *sync.WaitGroup, cohorts []*servedCohort) {
	program := "select-serve " + s.address()
	tried := make(chan struct{}, len(cohorts))
	for i, c := range cohorts {
		c.watchDelay = min(time.Duration(s.watch.every), maxWatchDelay) * time.Duration(i) / time.Duration(len(cohorts))
		background.Go(func() {
			s.watch.withAlerts(ctx, c.log, program+"/"+c.Name, func(alerts *notify.Notifier) {
				opener := site.Opener{
					Open: func(ctx context.Context) error { return s.open(ctx, c) }, Alerts: alerts, Lang: s.app.lang,
					Tried: sync.OnceFunc(func() { tried <- struct{}{} }),
				}
				if opener.Run(ctx) {
					s.runSite(ctx, c, alerts)
				}
			})
		})
	}
	background.Go(func() {
		s.watch.withAlerts(ctx, s.log, program, func(alerts *notify.Notifier) {
			health := notify.Health{Alerts: alerts, Lang: s.app.lang, RedisDown: s.redis.Fallback}
			health.Run(ctx)
		})
	})
	timeout := time.After(startWait)
	for range cohorts {
		select {
		case <-tried:
		case <-timeout:
			return
		}
	}
}
