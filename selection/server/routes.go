package server

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/time/rate"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/site"
)

// Handler serves one site's API, and hands its other paths to Pages.
type Handler struct {
	*Settings
	*site.Site
	// Pages, if set, serves every path outside the API.
	Pages fasthttp.RequestHandler

	routes   map[string]route
	errorLog rate.Sometimes // an outage fails every request, and one line a second says so
}

// NewHandler returns the handler of a site.
func NewHandler(served *site.Site, settings *Settings) *Handler {
	h := &Handler{Settings: settings, Site: served, errorLog: rate.Sometimes{Interval: time.Second}}
	h.routes = h.newRoutes()
	// A series that first appears at 1 shows no increase.
	for code := range statuses {
		h.Metrics.Outcomes.WithLabelValues(string(code))
	}
	return h
}

// route is one path's handlers, by method.
type route map[string]fasthttp.RequestHandler

func (h *Handler) newRoutes() map[string]route {
	const get, post, teacher = fasthttp.MethodGet, fasthttp.MethodPost, selection.RoleTeacher
	routes := map[string]route{
		"/healthz":                     {get: health},
		"/readyz":                      {get: h.readiness},
		api.Prefix + "openapi.yaml":    {get: openAPI},
		api.Prefix + "sessions":        {post: h.signIn, fasthttp.MethodDelete: h.signOut},
		api.Prefix + "round":           {get: h.round},
		api.Prefix + "tokens":          {post: h.issueToken},
		api.Prefix + "me":              {get: h.me},
		api.Prefix + "teachers":        {get: h.cached(h.ofTeachers(func(list *site.TeacherList) *site.Document { return list.Whole }))},
		api.Prefix + "seats":           {get: h.cached(h.ofTeachers(func(list *site.TeacherList) *site.Document { return list.Seats }))},
		api.Prefix + "applicants":      {get: h.applicants},
		api.Prefix + "topics":          {get: h.cached(h.topics)},
		api.Prefix + "topics/withdraw": {post: writing(h, teacher, h.withdrawTopic)},
		api.Prefix + "proposals":       {get: reading(h, teacher, h.proposals), post: writing(h, teacher, h.propose)},
		api.Prefix + "ranking":         {get: reading(h, teacher, h.ranking), post: writing(h, teacher, h.saveRanking)},
		api.Prefix + "profile":         {get: reading(h, "", h.profile), post: writing(h, teacher, h.saveProfile)},
		api.Prefix + "statement":       {get: reading(h, "", h.statement), post: writing(h, selection.RoleStudent, h.saveStatement)},
		api.Prefix + "audit":           {get: h.audit},
		api.Prefix + "rehearsal/reset": {post: h.reset},
	}
	for action, role := range deciders {
		routes[api.Prefix+string(action)] = route{post: h.decision(action, role)}
	}
	return routes
}

// Path is the request's path below the site's root.
func (h *Handler) Path(ctx *fasthttp.RequestCtx) []byte { return ctx.Path()[len(h.Root()):] }

func (h *Handler) handle(ctx *fasthttp.RequestCtx) {
	path, method := h.Path(ctx), ctx.Method()
	route, known := h.routes[string(path)]
	handler := route[string(method)]
	if ctx.IsHead() {
		handler = route[fasthttp.MethodGet]
	}
	inAPI := bytes.HasPrefix(path, []byte("/api/"))
	switch {
	case (inAPI || !known) && h.bypassedProxy(ctx):
		h.refuseWith(ctx, selection.Forbidden, selection.Textf("Use this service's HTTPS address."))
	case handler != nil:
		handler(ctx)
	case known:
		allowed := strings.Join(slices.Sorted(maps.Keys(route)), ", ")
		ctx.Response.Header.Set(fasthttp.HeaderAllow, allowed)
		h.refuseWith(ctx, selection.BadRequest, selection.Textf("This route takes %s.", allowed))
		ctx.SetStatusCode(fasthttp.StatusMethodNotAllowed)
	case h.Pages != nil && !inAPI:
		h.Pages(ctx)
	default:
		h.refuse(ctx, selection.NotFound)
	}
}

func health(ctx *fasthttp.RequestCtx) {
	ctx.SetContentType(contentJSON)
	ctx.SetBodyString(`{"code":"ok","message":"Alive."}`)
}

func (h *Handler) readiness(ctx *fasthttp.RequestCtx) { h.answerReady(ctx, h.Ready()) }

func (s *Settings) answerReady(ctx *fasthttp.RequestCtx, ready bool) {
	if !ready {
		s.refuseWith(ctx, selection.Busy, selection.Textf("The database cannot take writes."))
		return
	}
	writeJSON(ctx, &api.Outcome{Code: selection.OK, Message: "Ready."})
}

func openAPI(ctx *fasthttp.RequestCtx) {
	ctx.SetContentType("application/yaml")
	ctx.Response.SetBodyRaw(api.OpenAPI)
}
