// Package server is the HTTP edge of the service: the listener, and the API of each site.
package server

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/panics"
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

// Server answers a listener's requests.
type Server struct {
	*Settings
	// Index must be set if the cohorts have names.
	Index Index

	log    *slog.Logger
	mounts map[string]*Mount
	only   *Mount // the cohort without a name, if there is one
}

// New returns a server for one cohort without a name, or for any number with names.
func New(settings *Settings, log *slog.Logger, mounts ...*Mount) *Server {
	s := &Server{Settings: settings, log: log, mounts: map[string]*Mount{}}
	for _, mount := range mounts {
		s.mounts[mount.Name] = mount
	}
	s.only = s.mounts[""]
	return s
}

// Serve serves on listener until ctx ends. It then stops accepting, and returns
// once it has answered what it had accepted.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	web := &fasthttp.Server{
		Handler: s.handle, ErrorHandler: s.handleUnreadable, HeaderReceived: s.limitsFor,
		ReadBufferSize: maxHeaderBytes, MaxRequestBodySize: maxBodyBytes, Concurrency: maxConnections,
		ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		Logger: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug), SecureErrorLogMessage: true,
		NoDefaultServerHeader: true, CloseOnShutdown: true, DisablePreParseMultipartForm: true,
	}
	address := listener.Addr().String()
	if s.TLS != nil {
		listener = tls.NewListener(listener, s.TLS)
	}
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
		s.log.Warn("closed connections that were still sending their requests")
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
		mount, path := s.mountOf(header.RequestURI())
		if mount == nil || !bytes.HasPrefix(path, []byte("/office/")) {
			return nil
		}
		if h := mount.Handler(); h != nil && h.fromOffice(header) {
			limits = fasthttp.RequestConfig{MaxRequestBodySize: maxUploadBytes, ReadTimeout: uploadTimeout}
		}
		return nil
	})
	if err != nil {
		s.log.Error("a handler panicked", "error", err.Error())
	}
	return limits
}

func (s *Server) handle(ctx *fasthttp.RequestCtx) {
	defer s.recoverPanic(ctx)
	s.setSafeHeaders(ctx)
	s.route(ctx)
}

// recoverPanic keeps one request's bug from ending the round for everyone.
func (s *Server) recoverPanic(ctx *fasthttp.RequestCtx) {
	if cause := recover(); cause != nil {
		s.log.Error("a handler panicked", "path", string(ctx.Path()), "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
		ctx.Response.Reset()
		s.setSafeHeaders(ctx)
		s.refuse(ctx, selection.Busy)
	}
}

// handleUnreadable answers a request that broke a limit or is not HTTP.
func (s *Server) handleUnreadable(ctx *fasthttp.RequestCtx, err error) {
	defer s.recoverPanic(ctx)
	status, why := fasthttp.StatusBadRequest, selection.Textf("The request is not valid HTTP.")
	if _, ok := errors.AsType[*fasthttp.ErrSmallBuffer](err); ok {
		status = fasthttp.StatusRequestHeaderFieldsTooLarge
		why = selection.Textf("The headers are over %d KB; clear this site's cookies.", maxHeaderBytes>>10)
	} else if errors.Is(err, fasthttp.ErrBodyTooLarge) {
		why = selection.Textf("The body is too large: the limit is %d KB, or %d MB for the office's uploads.", maxBodyBytes>>10, maxUploadBytes>>20)
	} else if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		status, why = fasthttp.StatusRequestTimeout, selection.Textf("The request arrived too slowly; send it again.")
	}
	s.refuseWith(ctx, selection.BadRequest, why)
	ctx.SetStatusCode(status)
}
