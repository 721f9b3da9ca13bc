package server

import (
	"bytes"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
)

// Mount is one cohort's place on a server.
type Mount struct {
	// Name is the first part of the cohort's paths. It is empty for a server's only cohort, which has every path.
	Name    string
	handler atomic.Pointer[Handler]
}

// Set begins to serve the cohort.
func (m *Mount) Set(h *Handler) { m.handler.Store(h) }

// Handler is nil until the cohort's database has been opened.
func (m *Mount) Handler() *Handler { return m.handler.Load() }

// Ready reports whether a decision could commit in the cohort.
func (m *Mount) Ready() bool {
	h := m.Handler()
	return h != nil && h.Ready()
}

// Index is the pages of a server with several cohorts that belong to none of them.
type Index interface {
	// Serve answers a path outside every cohort.
	Serve(*fasthttp.RequestCtx)
	// Unavailable stands in for a page of a cohort that has not been opened.
	Unavailable(*fasthttp.RequestCtx)
}

// mountOf finds the cohort of a path, and the rest of the path below it.
func (s *Server) mountOf(path []byte) (_ *Mount, rest []byte) {
	if s.only != nil {
		return s.only, path
	}
	path = bytes.TrimPrefix(path, []byte("/"))
	name, _, _ := bytes.Cut(path, []byte("/"))
	return s.mounts[string(name)], path[len(name):]
}

// route hands a request to its cohort.
func (s *Server) route(ctx *fasthttp.RequestCtx) {
	mount, path := s.mountOf(ctx.Path())
	if mount == nil {
		s.serveOutsideSites(ctx, string(ctx.Path()), s.anyReady, s.Index.Serve, selection.NotFound)
		return
	}
	switch h := mount.Handler(); {
	case len(path) == 0: // its cookies are sent only below the slash
		target := url.URL{Path: "/" + mount.Name + "/", RawQuery: ctx.QueryArgs().String()}
		ctx.Response.Header.Set(fasthttp.HeaderLocation, target.String())
		ctx.SetStatusCode(fasthttp.StatusSeeOther)
	case h == nil:
		s.serveOutsideSites(ctx, string(path), mount.Ready, s.Index.Unavailable, selection.Busy)
	default:
		h.handle(ctx)
	}
}

// serveOutsideSites answers where there is no site to do so. Every route of the API gets apiCode.
func (s *Server) serveOutsideSites(ctx *fasthttp.RequestCtx, path string, ready func() bool, page fasthttp.RequestHandler, apiCode selection.Code) {
	switch {
	case path == "/healthz":
		health(ctx)
	case path == "/readyz":
		s.answerReady(ctx, ready())
	case s.bypassedProxy(ctx):
		s.refuseWith(ctx, selection.Forbidden, selection.Textf("Use this service's HTTPS address."))
	case strings.HasPrefix(path, "/api/") && apiCode == selection.NotFound:
		s.refuseWith(ctx, apiCode, selection.Textf("This server has several cohorts, each with its API under /NAME/api/. Its first page lists them."))
	case strings.HasPrefix(path, "/api/"):
		s.refuse(ctx, apiCode)
	default:
		page(ctx)
	}
}

// anyReady is the whole server's readiness. One cohort that is down must not take it out of service.
func (s *Server) anyReady() bool {
	answers := make(chan bool, len(s.mounts))
	for _, mount := range s.mounts {
		go func() { answers <- mount.Ready() }()
	}
	for range s.mounts {
		if <-answers {
			return true
		}
	}
	return false
}
