// Package site is one cohort at run time: its store, engine, guard, accounts and
// caches. It knows nothing of HTTP, and a server may hold several.
package site

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/internal/cache"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/notify/mail"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/signon"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	// loadTimeout lets a large roster load even though its first callers give up.
	loadTimeout = 5 * time.Second
	// scanTimeout is for a count or an audit, which reads the whole cohort.
	scanTimeout = 4 * time.Minute
)

// Config is what a site is built on.
type Config struct {
	// Name tells the site from a server's others. It is empty if there are none.
	Name string
	// Title heads every page, such as the faculty's name. It may be empty.
	Title   string
	Store   *store.Store
	Office  *office.Office
	Redis   *guard.Redis     // nil if there is none
	SignOn  *signon.Provider // nil if there is none
	Mail    *mail.Sender     // nil if there is no mail server
	Metrics *metrics.Metrics
	Log     *slog.Logger

	RateLimit guard.Limit
	// Strategy, if set, is used instead of the database's until that is next switched.
	Strategy selection.Strategy

	// Audit is the audit as the API reports it.
	Audit func(context.Context) (api.Audit, error)
	// Findings is what the audit finds wrong, which is nothing if the cohort is clean.
	Findings func(context.Context) ([]selection.Text, error)
}

// Site serves one cohort.
type Site struct {
	Config
	Query  *query.Reader
	Engine *engine.Engine
	Guard  *guard.Guard

	root             string
	id               string // tells this server from the cohort's others
	requests         atomic.Uint64
	deciding         atomic.Int64 // calls of Submit under way
	complainOfTopics rate.Sometimes
	switches         int64     // of the strategy, as last followed
	probed           time.Time // when writable last began to load

	view          *cache.Cache[View]
	teachers      *cache.Cache[TeacherList]
	offers        *cache.Cache[offers]
	topics        *cache.Cache[topicList]
	topicTeachers *cache.Cache[topicTeachers]
	writable      *cache.Cache[struct{}]
	counts        *cache.Cache[count]
	audits        *cache.Cache[AuditResult]
	repairs       func(context.Context) ([]query.Event, error)

	signOnQueue  signOnQueue
	signOnWrites *cache.Cache[campus] // each load is a transaction, which its callers share
}

// New returns a site that has read its cohort and is ready to decide. The store stays the caller's to close.
func New(ctx context.Context, config Config) (*Site, error) {
	s := newSite(config)
	first, err := s.loadView(ctx, nil)
	if err != nil {
		return nil, err
	}
	s.view.Set(first)
	s.switches = first.Switches
	if err := s.warnUnlessDurable(ctx); err != nil {
		return nil, err
	}
	s.Guard = guard.New(s.RateLimit, s.Redis)
	s.Engine = engine.New(engine.Config{Store: s.Store, Guard: s.Guard, Redis: s.Redis, Metrics: s.Metrics, Log: s.Log})
	if err := s.Engine.SetStrategy(cmp.Or(s.Strategy, first.Strategy), first.Cohort); err != nil {
		s.Close()
		return nil, err
	}
	s.addMetrics()
	return s, nil
}

func newSite(config Config) *Site {
	s := &Site{Config: config, Query: query.New(config.Store, time.Now), id: strings.ToLower(rand.Text()[:8])}
	if s.Name != "" {
		s.root = "/" + s.Name
	}
	s.view = cache.New(loadTimeout, s.loadView)
	s.teachers = cache.New(loadTimeout, s.loadTeachers)
	s.offers = cache.New(loadTimeout, s.loadOffers)
	s.topics = cache.New(topicsTimeout, s.loadTopics)
	s.topicTeachers = cache.New(loadTimeout, s.loadTopicTeachers)
	s.complainOfTopics.Interval = time.Second
	s.writable = cache.New(loadTimeout, s.probe)
	s.counts = cache.New(scanTimeout, s.loadCount)
	s.audits, s.repairs = cache.New(scanTimeout, s.loadAudit), s.Query.Repairs
	s.signOnWrites = cache.New(loadTimeout, s.writeSignOns)
	return s
}

// Root goes before each of the site's paths: "/NAME", or nothing.
func (s *Site) Root() string { return s.root }

// Close waits for transactions under way. Call it once every Submit has returned.
func (s *Site) Close() { s.Engine.Close() }

// NewRequestID names a decision in the log and the journal.
func (s *Site) NewRequestID() string { return s.id + "-" + strconv.FormatUint(s.requests.Add(1), 36) }

func (s *Site) warnUnlessDurable(ctx context.Context) error {
	warnings, err := s.Store.DurabilityWarnings(ctx)
	for _, warning := range warnings {
		s.Log.Warn("MySQL is not durable: a crash can lose seats that students were told they have", "setting", warning)
	}
	return err
}
