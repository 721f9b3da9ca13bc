package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/notify"
	"github.com/duoselect/duoselect/selection/server"
	"github.com/duoselect/duoselect/selection/site"
	"github.com/duoselect/duoselect/selection/store"
)

// serverGCPercent trades some memory for fewer collections, since a server keeps little and allocates often.
const serverGCPercent = 300

type serveOptions struct {
	listen   listenOptions
	watch    watchOptions
	pages    pagesOptions
	strategy selection.Strategy
	limit    guard.Limit
	logLevel slog.Level
}

func newServeCommand(a *app) *cobra.Command {
	o := &serveOptions{limit: guard.DefaultLimit}
	cmd := &cobra.Command{
		Use:     "select-serve",
		Short:   "Serve the round: the API and the pages",
		Long:    "Serve the round. On SIGTERM or Ctrl-C it stops accepting, answers what it had accepted, and exits.",
		GroupID: groupService,
		Args:    cobra.NoArgs,
		Example: `  duoselect select-serve --demo
  duoselect select-serve --listen :8443 --tls-cert cert.pem --tls-key key.pem
  duoselect select-serve --listen 10.0.0.11:8080 --trusted-proxy 10.0.0.2`,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), a) },
	}
	flags := cmd.Flags()
	o.listen.addFlags(flags)
	flags.StringVar((*string)(&o.strategy), "strategy", "",
		fmt.Sprintf("one of %v, until the next switch (default: the last one set)", selection.Strategies))
	flags.Var(&o.limit, "rate-limit", "decisions for each person, or off; tokens and reads get ten times as many")
	flags.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "debug (a line for every decision), info, warn or error")
	o.watch.addFlags(cmd)
	o.pages.addFlags(cmd)
	return cmd
}

func (o *serveOptions) run(ctx context.Context, a *app) error {
	if a.Getenv("GOGC") == "" {
		debug.SetGCPercent(serverGCPercent)
	}
	if err := o.watch.prepare(); err != nil {
		return err
	}
	// The port comes first, so that nothing is touched if it is taken.
	listeners, err := o.listen.open(ctx)
	if err != nil {
		return err
	}
	defer listeners.close()
	cleanUp, err := o.pages.prepare(ctx, a)
	if err != nil {
		return err
	}
	defer cleanUp()

	log := slog.New(slog.NewJSONHandler(a.Stderr, &slog.HandlerOptions{Level: o.logLevel}))
	return a.withStore(ctx, func(s *store.Store) (err error) {
		if err := s.CheckSupported(ctx); err != nil {
			return err
		}
		config := o.siteConfig(a, s, log)
		if a.redis != "" {
			if config.Redis, err = guard.OpenRedis(a.redis, log); err != nil {
				return err
			}
		}
		return errors.Join(o.serve(ctx, a, config, listeners), config.Redis.Close())
	})
}

func (o *serveOptions) siteConfig(a *app, s *store.Store, log *slog.Logger) site.Config {
	return site.Config{
		Title: o.pages.title, Store: s, Office: newOffice(s), Metrics: metrics.New(), Log: log, RateLimit: o.limit, Strategy: o.strategy,
		Audit:    func(ctx context.Context) (api.Audit, error) { return audit.Answer(ctx, s, a.lang) },
		Findings: func(ctx context.Context) ([]selection.Text, error) { return auditForPages(ctx, s) },
	}
}

func (o *serveOptions) serve(ctx context.Context, a *app, config site.Config, listeners *listeners) error {
	served, err := site.New(ctx, config)
	if err != nil {
		return err
	}
	defer served.Close()
	if a.langGiven {
		listeners.settings.FixedLang = a.lang
	}
	handler := server.NewHandler(served, &listeners.settings)
	handler.Pages = newPages(handler)

	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer cancel()
	address, log := listeners.service.Addr().String(), served.Log
	health := notify.Health{Store: served.Store, RedisDown: served.Redis.Fallback, Conflicts: served.Metrics.Conflicts.Load}
	background.Go(func() { served.Run(ctx, address) })
	background.Go(func() { o.watch.run(ctx, a, log, "select-serve "+address, health) })
	background.Go(func() { served.Redis.Watch(ctx) })
	background.Go(func() { listeners.serveMetrics(ctx, served.Metrics.Handler(), log) })

	if err := o.announce(a, listeners.service, listeners.settings.TLS); err != nil {
		return err
	}
	log.Info("serving", "address", address, "database", served.Store.String(), "strategy", served.Engine.Strategy())
	defer log.Info("stopped")
	return server.New(handler, log).Serve(ctx, listeners.service)
}

// serving is what select-serve prints once it is ready.
type serving struct {
	URL     string       `json:"url"`
	SignIns []demoSignIn `json:"sign_ins,omitempty"`
}

func (o *serveOptions) announce(a *app, listener net.Listener, secure *tls.Config) error {
	ready := serving{URL: "http://" + listener.Addr().String(), SignIns: o.pages.signIns}
	if secure != nil {
		ready.URL = "https://" + listener.Addr().String()
	}
	return show(a, ready, func(out *render.Printer) {
		out.Line(selection.Verbatim("Serving " + ready.URL)) // scripts wait for this line, in any locale
		o.pages.printSignIns(out)
	})
}
