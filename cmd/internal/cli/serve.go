package cli

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/server"
	"github.com/duoselect/duoselect/selection/site"
	"github.com/duoselect/duoselect/selection/web"
)

type serveOptions struct {
	cohorts   cohortOptions
	listen    listenOptions
	watch     watchOptions
	pages     pagesOptions
	signOn    signOnOptions
	mail      mailOptions
	publicURL string
	strategy  selection.Strategy
	limit     guard.Limit
	logLevel  slog.Level
}

func newServeCommand(a *app) *cobra.Command {
	o := &serveOptions{limit: guard.DefaultLimit}
	cmd := &cobra.Command{
		Use:     "select-serve",
		Short:   a.say("Serve the round: the API and the pages"),
		Long:    a.say("Serve the round. On SIGTERM or Ctrl-C it stops accepting, answers what it had accepted, and exits."),
		GroupID: groupService,
		Args:    noArgs,
		Example: `  duoselect select-serve --demo
  duoselect select-serve --listen :8443 --tls-cert cert.pem --tls-key key.pem
  duoselect select-serve --listen 10.0.0.11:8080 --trusted-proxy 10.0.0.2
  duoselect select-serve --cohort cs=cs.db --cohort ee=mysql://user:password@host:3306/ee`,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), a, cmd.Flags()) },
	}
	flags := cmd.Flags()
	o.cohorts.addFlags(a, flags)
	o.listen.addFlags(a, flags)
	flags.StringVar((*string)(&o.strategy), "strategy", "",
		a.say("one of %v, until the next switch (default: the last one set)", selection.Strategies))
	flags.Var(&o.limit, "rate-limit", a.say("decisions for each person, or off; tokens and reads get ten times as many"))
	flags.TextVar(&o.logLevel, "log-level", slog.LevelInfo, a.say("debug (a line for every decision), info, warn or error"))
	o.watch.addFlags(a, cmd)
	o.pages.addFlags(a, cmd)
	flags.StringVar(&o.publicURL, "public-url", "", a.say("the `URL` at which browsers reach this service, without a cohort's name"))
	o.signOn.addFlags(a, flags)
	o.mail.addFlags(a, flags)
	return cmd
}

func (o *serveOptions) run(ctx context.Context, a *app, flags *pflag.FlagSet) error {
	if err := o.watch.prepare(); err != nil {
		return err
	}
	if err := o.mail.prepare(o.publicURL); err != nil {
		return err
	}
	if err := o.signOn.prepare(o.publicURL); err != nil {
		return err
	}
	cohorts, err := o.cohorts.named(flags)
	if err != nil {
		return err
	}
	if a.Getenv("GOGC") == "" {
		go paceCollector(ctx, len(cohorts))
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
	s := &service{serveOptions: o, app: a, listeners: listeners, metrics: metrics.NewRegistry(), log: log}
	if len(cohorts) == 0 {
		cohorts = []site.Cohort{{DB: a.db}}
	}
	if s.budget, err = o.cohorts.budget(cohorts); err != nil {
		return err
	}
	if a.langGiven {
		listeners.settings.FixedLang = a.lang
	}
	if a.redis != "" {
		if s.redis, err = guard.OpenRedis(a.redis, log); err != nil {
			return err
		}
	}
	return errors.Join(s.serve(ctx, cohorts), s.redis.Close())
}

func (s *service) serve(ctx context.Context, named []site.Cohort) (err error) {
	cohorts, mounts := make([]*servedCohort, len(named)), make([]*server.Mount, len(named))
	for i := range named {
		cohorts[i] = s.newCohort(named[i])
		mounts[i] = cohorts[i].Mount
	}
	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer func() {
		cancel()
		background.Wait()
		for _, c := range cohorts {
			err = errors.Join(err, c.close())
		}
	}()

	front := server.New(&s.listeners.settings, s.log, mounts...)
	if cohorts[0].Name != "" {
		front.Index = web.NewIndex(s.pages.title, mounts, front.Settings, s.log)
		s.startSeveral(ctx, &background, cohorts)
	} else if err := s.startOnly(ctx, &background, cohorts[0]); err != nil {
		return err
	}
	background.Go(func() { s.redis.Watch(ctx) })
	background.Go(func() { s.listeners.serveMetrics(ctx, s.metrics.Handler(), s.log) })
	if err := s.announce(mounts); err != nil {
		return err
	}
	defer s.log.Info("stopped")
	return front.Serve(ctx, s.listeners.service)
}

// serving is what select-serve prints once it is ready.
type serving struct {
	URL     string          `json:"url"`
	Cohorts []servingCohort `json:"cohorts,omitempty"`
	SignIns []demoSignIn    `json:"sign_ins,omitempty"`
}

type servingCohort struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	Open bool   `json:"open"`
}

func (s *service) announce(mounts []*server.Mount) error {
	ready := serving{URL: "http://" + s.address(), SignIns: s.pages.signIns}
	if s.listeners.settings.TLS != nil {
		ready.URL = "https://" + s.address()
	}
	for _, mount := range mounts {
		if mount.Name != "" {
			ready.Cohorts = append(ready.Cohorts, servingCohort{mount.Name, ready.URL + "/" + mount.Name + "/", mount.Handler() != nil})
		}
	}
	// One write, since a script may close the pipe after the first line, and a second would end the server.
	var text bytes.Buffer
	buffered := *s.app
	buffered.Stdout = &text
	err := show(&buffered, ready, func(out *render.Printer) {
		out.Line(selection.Verbatim("Serving " + ready.URL)) // scripts wait for this line, in any locale
		for _, cohort := range ready.Cohorts {
			if cohort.Open {
				out.Line(selection.Verbatim("  " + cohort.URL))
			} else {
				out.Linef("  %s is not open yet: the log says why, and the server keeps trying", cohort.URL)
			}
		}
		s.pages.printSignIns(out)
	})
	if err == nil {
		_, err = text.WriteTo(s.app.Stdout)
	}
	return err
}
