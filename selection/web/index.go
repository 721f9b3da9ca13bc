package web

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/server"
	"github.com/duoselect/duoselect/selection/site"
)

// index is the pages of a server that lie outside its cohorts.
type index struct {
	*pages
	mounts []*server.Mount
}

// listedCohort is one line of the index.
type listedCohort struct {
	Name, Title string
	Available   bool
	Rehearsal   bool
	Phase       selection.Phase
}

// NewIndex returns the list of a server's cohorts, headed by title unless that is empty.
func NewIndex(title string, mounts []*server.Mount, settings *server.Settings, log *slog.Logger) server.Index {
	// The layout asks its site only for these.
	frame := &site.Site{Config: site.Config{Title: title, Log: log}}
	return index{newPages(&server.Handler{Settings: settings, Site: frame}), mounts}
}

func (x index) Serve(request *fasthttp.RequestCtx) {
	v := x.begin(request)
	switch path := x.pathOf(request); {
	case x.assets.serve(request, path), v.switchLanguage():
	case path != "/":
		v.refuse(fasthttp.StatusNotFound, selection.Textf("There is no page at this address."))
	default:
		v.logFailure(render(v, screen{"index", selection.Textf("Choose your department or year"), "page.js"}, x.list()))
	}
}

func (x index) Unavailable(request *fasthttp.RequestCtx) {
	if v := x.begin(request); !v.switchLanguage() {
		v.refuse(fasthttp.StatusServiceUnavailable, selection.Textf("This selection is not available at the moment. Please try again in a few minutes."))
	}
}

func (x index) begin(request *fasthttp.RequestCtx) *visit {
	setPageHeaders(request)
	return &visit{pages: x.pages, ctx: context.Background(), request: request, lang: x.server.Lang(request)}
}

// list asks no database, so that one which is down cannot hold up the page.
func (x index) list() []listedCohort {
	cohorts := make([]listedCohort, len(x.mounts))
	for i, mount := range x.mounts {
		cohorts[i] = listedCohort{Name: mount.Name, Title: mount.Name}
		if h := mount.Handler(); h != nil {
			cohort := h.Cohort()
			cohorts[i] = listedCohort{mount.Name, cmp.Or(cohort.Title, mount.Name), h.Following(), cohort.IsRehearsal(), cohort.Round.Phase(time.Now())}
		}
	}
	return cohorts
}
