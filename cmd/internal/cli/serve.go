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
	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/notify"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/server"
	"github.com/duoselect/duoselect/selection/store"
)

// serverGCPercent trades some memory for fewer collections, since a server keeps little and allocates often.
const serverGCPercent = 300

type serveOptions struct {
	doors    doorOptions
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
	o.doors.addFlags(flags)
	flags.StringVar((*string)(&o.strategy), "strategy", "",
		fmt.Sprintf("one of %v, until the next switch (default: the last one set)", selection.Strategies))
	flags.Var(&o.limit, "rate-limit", "decisions for each person, or off; tokens and reads get ten times as many")
	flags.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "debug (a line for every decision), info, warn or error")
	o.watch.addFlags(cmd)
	o.pages.addFlags(cmd)
	return cmd
}

// service is the parts of a running server.
type service struct {
	store   *store.Store
	office  *office.Office
	redis   *guard.Redis // nil without --redis
	metrics *metrics.Metrics
	log     *slog.Logger
}

func (o *serveOptions) run(ctx context.Context, a *app) error {
	if a.Getenv("GOGC") == "" {
		debug.SetGCPercent(serverGCPercent)
	}
	if err := o.watch.prepare(a); err != nil {
		return err
	}
	// The port comes first, so that nothing is touched if it is taken.
	doors, err := o.doors.open(ctx)
	if err != nil {
		return err
	}
	defer doors.close()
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
		parts := &service{store: s, office: newOffice(s), metrics: metrics.New(), log: log}
		if a.redis != "" {
			if parts.redis, err = guard.OpenRedis(a.redis, log); err != nil {
				return err
			}
		}
		return errors.Join(o.serve(ctx, a, parts, doors), parts.redis.Close())
	})
}

func (o *serveOptions) serve(ctx context.Context, a *app, parts *service, doors *doors) error {
	guarded := guard.New(o.limit, parts.redis)
	decider := engine.New(engine.Config{Store: parts.store, Guard: guarded, Redis: parts.redis, Metrics: parts.metrics, Log: parts.log})
	defer decider.Close()
	config := server.Config{
		Store: parts.store, Engine: decider, Guard: guarded, Metrics: parts.metrics, Log: parts.log,
		Strategy: o.strategy, TLS: doors.tls, TrustedProxies: doors.proxies,
		Audit: func(ctx context.Context) (api.Audit, error) { return audit.Answer(ctx, parts.store, a.lang) },
		Pages: o.pages.newPages(parts),
	}
	if a.langGiven {
		config.Lang = a.lang
	}
	srv, err := server.New(ctx, config)
	if err != nil {
		return err
	}
	if err := warnUnlessDurable(ctx, parts); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer cancel()
	health := notify.Health{Store: parts.store, RedisDown: parts.redis.Fallback, Conflicts: parts.metrics.Conflicts.Load}
	background.Go(func() { o.watch.run(ctx, a, parts.log, "select-serve "+doors.service.Addr().String(), health) })
	background.Go(func() { parts.redis.Watch(ctx) })
	background.Go(func() { doors.serveMetrics(ctx, parts) })

	if err := o.announce(a, doors.service, doors.tls); err != nil {
		return err
	}
	parts.log.Info("serving", "address", doors.service.Addr().String(), "database", parts.store.String(), "strategy", decider.Strategy())
	defer parts.log.Info("stopped")
	return srv.Serve(ctx, doors.service)
}

func warnUnlessDurable(ctx context.Context, parts *service) error {
	warnings, err := parts.store.DurabilityWarnings(ctx)
	for _, warning := range warnings {
		parts.log.Warn("MySQL is not durable: a crash can lose seats that students were told they have", "setting", warning)
	}
	return err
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
