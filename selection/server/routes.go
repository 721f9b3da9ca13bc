package server

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

// route is one path's handlers, by method.
type route map[string]fasthttp.RequestHandler

func (s *Server) newRoutes() map[string]route {
	const get, post = fasthttp.MethodGet, fasthttp.MethodPost
	routes := map[string]route{
		"/healthz":                     {get: s.health},
		"/readyz":                      {get: s.readiness},
		api.Prefix + "openapi.yaml":    {get: openAPI},
		api.Prefix + "sessions":        {post: s.signIn, fasthttp.MethodDelete: s.signOut},
		api.Prefix + "round":           {get: s.round},
		api.Prefix + "tokens":          {post: s.issueToken},
		api.Prefix + "me":              {get: s.me},
		api.Prefix + "teachers":        {get: s.cached(func(list *teacherList) *document { return list.whole })},
		api.Prefix + "seats":           {get: s.cached(func(list *teacherList) *document { return list.seats })},
		api.Prefix + "applicants":      {get: s.applicants},
		api.Prefix + "audit":           {get: s.audit},
		api.Prefix + "rehearsal/reset": {post: s.reset},
	}
	for action, role := range deciders {
		routes[api.Prefix+string(action)] = route{post: s.decision(action, role)}
	}
	return routes
}

func (s *Server) handle(ctx *fasthttp.RequestCtx) {
	defer s.survive(ctx)
	s.setSafeHeaders(ctx)
	path, method := ctx.Path(), ctx.Method()
	route, known := s.routes[string(path)]
	handler := route[string(method)]
	if ctx.IsHead() {
		handler = route[fasthttp.MethodGet]
	}
	inAPI := bytes.HasPrefix(path, []byte("/api/"))
	switch {
	case (inAPI || !known) && s.bypassedProxy(ctx):
		s.refuseWith(ctx, selection.Forbidden, selection.Textf("Use this service's HTTPS address."))
	case handler != nil:
		handler(ctx)
	case known:
		allowed := strings.Join(slices.Sorted(maps.Keys(route)), ", ")
		ctx.Response.Header.Set(fasthttp.HeaderAllow, allowed)
		s.refuseWith(ctx, selection.BadRequest, selection.Textf("This route takes %s.", allowed))
		ctx.SetStatusCode(fasthttp.StatusMethodNotAllowed)
	case s.pages != nil && !inAPI:
		s.pages(ctx)
	default:
		s.refuse(ctx, selection.NotFound)
	}
}

// survive keeps one request's bug from ending the round for everyone.
func (s *Server) survive(ctx *fasthttp.RequestCtx) {
	if cause := recover(); cause != nil {
		s.Log.Error("a handler panicked", "path", string(ctx.Path()), "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
		ctx.Response.Reset()
		s.setSafeHeaders(ctx)
		s.refuse(ctx, selection.Busy)
	}
}

// handleUnreadable answers a request that broke a limit or is not HTTP.
func (s *Server) handleUnreadable(ctx *fasthttp.RequestCtx, err error) {
	defer s.survive(ctx)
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

func (s *Server) health(ctx *fasthttp.RequestCtx) {
	ctx.SetContentType(contentJSON)
	ctx.SetBodyString(`{"code":"ok","message":"Alive."}`)
}

func (s *Server) readiness(ctx *fasthttp.RequestCtx) {
	if !s.ready() {
		s.refuseWith(ctx, selection.Busy, selection.Textf("The database cannot take writes."))
		return
	}
	writeJSON(ctx, &api.Outcome{Code: selection.OK, Message: "Ready."})
}

func openAPI(ctx *fasthttp.RequestCtx) {
	ctx.SetContentType("application/yaml")
	ctx.Response.SetBodyRaw(api.OpenAPI)
}
