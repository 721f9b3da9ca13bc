// Package server is the HTTP edge of the service.
package server

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/time/rate"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/internal/panics"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/store"
)

// Limits on what a client may send, and on how slowly.
const (
	maxHeaderBytes = 8 << 10
	maxBodyBytes   = 64 << 10
	readTimeout    = 10 * time.Second
	writeTimeout   = 30 * time.Second
	idleTimeout    = 90 * time.Second
	maxConnections = 50_000

	// The office's uploads.
	maxUploadBytes = 64 << 20
	uploadTimeout  = 5 * time.Minute

	shutdownTimeout = 15 * time.Second
)

// Config is what a server works with.
type Config struct {
	Store   *store.Store
	Engine  *engine.Engine
	Guard   *guard.Guard
	Metrics *metrics.Metrics
	Log     *slog.Logger

	// Strategy, if set, is used instead of the database's until that is next switched.
	Strategy selection.Strategy
	// Lang, if set, is used instead of the browser's.
	Lang           selection.Lang
	TLS            *tls.Config
	TrustedProxies []netip.Prefix

	// Audit answers the office's audit route.
	Audit func(context.Context) (api.Audit, error)
	// Pages, if set, serves every path outside the API.
	Pages func(*Server) fasthttp.RequestHandler
}

// Server serves one cohort.
type Server struct {
	Config
	id       string
	requests atomic.Uint64
	routes   map[string]route
	pages    fasthttp.RequestHandler
	complain rate.Sometimes

	view     refresher[view]
	teachers refresher[teacherList]
	writable refresher[struct{}]
	probed   time.Time // when writable last began to load
	switches int64     // of the strategy, as last followed
}

// New returns a server that has read its cohort and is ready to serve.
func New(ctx context.Context, config Config) (*Server, error) {
	s := &Server{Config: config, id: strings.ToLower(rand.Text()[:8]), complain: rate.Sometimes{Interval: time.Second}}
	s.view.load, s.teachers.load = s.loadView, s.loadTeachers
	s.writable.load = s.probe

	first, err := s.loadView(ctx, nil)
	if err != nil {
		return nil, err
	}
	s.view.latest.Store(&loaded[view]{value: first, begun: time.Now()})
	if s.switches = first.Switches; s.Strategy == "" {
		s.Strategy = first.Strategy
	}
	if err := s.Engine.SetStrategy(s.Strategy, first.Cohort); err != nil {
		return nil, err
	}
	s.routes = s.newRoutes()
	s.addMetrics()
	if s.Pages != nil {
		s.pages = s.Pages(s)
	}
	return s, nil
}

// Serve serves on listener until ctx ends. It then stops accepting, and returns
// once it has answered what it had accepted.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	web := &fasthttp.Server{
		Handler: s.handle, ErrorHandler: s.handleUnreadable, HeaderReceived: s.limitsFor,
		ReadBufferSize: maxHeaderBytes, MaxRequestBodySize: maxBodyBytes, Concurrency: maxConnections,
		ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		Logger: slog.NewLogLogger(s.Log.Handler(), slog.LevelDebug), SecureErrorLogMessage: true,
		NoDefaultServerHeader: true, CloseOnShutdown: true, DisablePreParseMultipartForm: true,
	}
	address := listener.Addr().String()
	if s.TLS != nil {
		listener = tls.NewListener(listener, s.TLS)
	}
	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer cancel()
	background.Go(func() { s.follow(ctx, address) })

	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return selection.Refusef("serve on %s: %w", address, err)
	case <-ctx.Done():
	}
	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer stop()
	err := web.ShutdownWithContext(grace)
	_ = listener.Close() // in case the end came before Serve had it
	if errors.Is(err, context.DeadlineExceeded) {
		s.Log.Warn("closed connections that were still sending their requests")
		return nil
	}
	return err
}

// limitsFor lets a signed-in office, and nobody else, send a large body.
func (s *Server) limitsFor(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
	limits := fasthttp.RequestConfig{MaxRequestBodySize: maxBodyBytes}
	if header.ContentLength() <= maxBodyBytes && header.ContentLength() != -1 {
		return limits
	}
	// This runs before the handler, and so outside its recovery.
	err := panics.Catch(func() error {
		v, _ := s.view.last()
		text, _ := sessionText(header)
		if session, ok := v.session(text, time.Now()); ok && session.Actor.Role == selection.RoleOffice &&
			strings.HasPrefix(string(header.RequestURI()), "/office/") {
			limits = fasthttp.RequestConfig{MaxRequestBodySize: maxUploadBytes, ReadTimeout: uploadTimeout}
		}
		return nil
	})
	if err != nil {
		s.Log.Error("a handler panicked", "error", err.Error())
	}
	return limits
}
