// Package web serves the pages of students, teachers and the office. Students
// and teachers decide through the JSON API and the office through its use
// cases, so no rule is written here.
package web

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/cache"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/server"
	"github.com/duoselect/duoselect/selection/site"
)

// contentPolicy allows the pages' own files and nothing else, not even inline styles.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// How long a request may keep the database busy.
const (
	pageTimeout   = 10 * time.Second
	officeTimeout = 4 * time.Minute
)

// studentsAtOnce is how many students' pages are made at a time. The rest wait
// here, and not for the connections that the office and the API also read through.
const studentsAtOnce = 3

type pages struct {
	*site.Site
	server       *server.Handler
	assets       assets
	templates    templates
	routes       map[string]route
	studentSlots *semaphore.Weighted
	notice       *cache.Cache[[]query.NoticeRow]
	noticeSlot   *semaphore.Weighted // so that the public cannot keep students waiting
	errorLog     rate.Sometimes      // a database that is down fails every open page
	signOnLog    rate.Sometimes
}

type route struct {
	role  selection.Role // who may have it; empty for anyone
	serve func(*visit) error
}

// New returns the handler of every path that is not the API's.
func New(s *server.Handler) fasthttp.RequestHandler {
	p := newPages(s)
	p.notice, p.noticeSlot = cache.New(pageTimeout, p.loadNotice), semaphore.NewWeighted(1)
	p.routes = map[string]route{
		"GET /notice":  {"", (*visit).publicNotice},
		"GET /":        {"", (*visit).home},
		"GET /sign-in": {"", (*visit).signIn},
	}
	maps.Copy(p.routes, studentRoutes)
	maps.Copy(p.routes, teacherRoutes)
	for pattern, serve := range officeRoutes {
		p.routes[pattern] = route{selection.RoleOffice, withConfirmation(serve)}
	}
	for path, step := range officeSteps {
		p.routes["POST "+path] = route{selection.RoleOffice, withConfirmation(step.serve)}
	}
	p.addSignOn()
	return p.serve
}

func newPages(s *server.Handler) *pages {
	p := &pages{Site: s.Site, server: s, assets: sharedAssets(), studentSlots: semaphore.NewWeighted(studentsAtOnce), errorLog: rate.Sometimes{Interval: time.Second}}
	p.templates = parseTemplates(p.assets, p.Root())
	return p
}

func (p *pages) serve(request *fasthttp.RequestCtx) {
	setPageHeaders(request)
	method, path := string(request.Method()), p.pathOf(request)
	if request.IsHead() {
		method = fasthttp.MethodGet
	}
	if method == fasthttp.MethodGet && p.assets.serve(request, path) {
		return
	}
	route, known := p.routes[method+" "+path]
	timeout := pageTimeout
	if route.role == selection.RoleOffice {
		timeout = officeTimeout
	}
	// A step that has begun finishes, whether or not its reader waits for it.
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	v := p.newVisit(ctx, request)
	switch {
	case v.switchLanguage():
	case !known:
		v.refuse(fasthttp.StatusNotFound, selection.Textf("There is no page at this address."))
	case v.admit(route.role):
		if err := route.serve(v); err != nil {
			v.fail(err)
		}
	}
}

func setPageHeaders(request *fasthttp.RequestCtx) {
	request.Response.Header.Set(fasthttp.HeaderContentSecurityPolicy, contentPolicy)
	request.Response.Header.Set(fasthttp.HeaderReferrerPolicy, "same-origin")
}

func withSlot(serve func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		if err := v.studentSlots.Acquire(v.ctx, 1); err != nil {
			return err
		}
		defer v.studentSlots.Release(1)
		return serve(v)
	}
}

// pathOf is the path below the site's root. It has one slash in front, so that
// a redirect to it stays on this host, and none behind.
func (p *pages) pathOf(request *fasthttp.RequestCtx) string {
	return "/" + strings.Trim(string(p.server.Path(request)), "/")
}
