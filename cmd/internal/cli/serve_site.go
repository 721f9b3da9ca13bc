package cli

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/notify"
	"github.com/duoselect/duoselect/selection/server"
	"github.com/duoselect/duoselect/selection/site"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/web"
)

// service is what the cohorts of a running server share.
type service struct {
	*serveOptions
	app       *app
	listeners *listeners
	redis     *guard.Redis  // nil without --redis
	budget    *store.Budget // nil if there is no bound but each pool's
	metrics   *metrics.Registry
	log       *slog.Logger
}

// servedCohort is one cohort of the service, which may not be open yet.
type servedCohort struct {
	*server.Mount
	db  string
	log *slog.Logger
	// watchDelay spreads the cohorts' audits, which would otherwise all take their memory at one moment.
	watchDelay time.Duration
}

func (s *service) newCohort(named site.Cohort) *servedCohort {
	c := &servedCohort{Mount: &server.Mount{Name: named.Name}, db: named.DB, log: s.log}
	if c.Name != "" {
		c.log = s.log.With("cohort", c.Name)
	}
	s.metrics.Group(c.Name).FlagFunc("database_up", "1 while a decision could commit.", c.Ready)
	return c
}

// open builds the cohort's site and begins to serve it. If it fails, it leaves nothing open.
func (s *service) open(ctx context.Context, c *servedCohort) (err error) {
	db, err := s.budget.Open(ctx, c.db)
	if err != nil {
		return err
	}
	s.app.noteUpgrade(db)
	config := s.siteConfig(c, db)
	defer func() {
		if c.Handler() == nil {
			config.Metrics.Remove()
			err = errors.Join(err, db.Close())
		}
	}()
	if err := db.CheckSupported(ctx); err != nil {
		return err
	}
	if config.Mail = s.mail.sender(s.app, db, c.Name, c.log); config.Mail != nil {
		config.Mail.Title = config.Title
		if err := config.Mail.Begin(ctx); err != nil {
			return err
		}
	}
	served, err := site.New(ctx, config)
	if err != nil {
		return err
	}
	handler := server.NewHandler(served, &s.listeners.settings)
	handler.Pages = web.New(handler)
	c.Set(handler)
	c.log.Info("serving", "address", s.address(), "database", db.String(), "strategy", served.Engine.Strategy())
	return nil
}

func (s *service) siteConfig(c *servedCohort, db *store.Store) site.Config {
	config := site.Config{
		Name: c.Name, Store: db, Office: newOffice(db), Redis: s.redis, Metrics: metrics.New(s.metrics.Group(c.Name)), Log: c.log,
		RateLimit: s.limit, Strategy: s.strategy, SignOn: s.signOn.provider,
		Audit:    func(ctx context.Context) (api.Audit, error) { return audit.Answer(ctx, db, s.app.lang) },
		Findings: func(ctx context.Context) ([]selection.Text, error) { return auditForPages(ctx, db) },
	}
	if c.Name == "" { // with several cohorts, --title heads their list
		config.Title = s.pages.title
	}
	return config
}

// runSite does an open cohort's background work until ctx ends.
func (s *service) runSite(ctx context.Context, c *servedCohort, alerts *notify.Notifier) {
	served := c.Handler().Site
	var background sync.WaitGroup
	defer background.Wait()
	health := notify.Health{Store: served.Store, Alerts: alerts, Lang: s.app.lang, Conflicts: served.Metrics.Conflicts.Load}
	if served.Name == "" { // several cohorts share one alert about Redis
		health.RedisDown = s.redis.Fallback
	}
	background.Go(func() { served.Run(ctx, s.address()) })
	if served.Mail != nil {
		background.Go(func() { served.Mail.Run(ctx) })
	}
	background.Go(func() { s.watch.run(ctx, served.Log, health, c.watchDelay) })
}

// close is for when no request or background work is left.
func (c *servedCohort) close() error {
	h := c.Handler()
	if h == nil {
		return nil
	}
	h.Close()
	return h.Store.Close()
}

func (s *service) address() string { return s.listeners.service.Addr().String() }
