package web

import (
	"context"
	"errors"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/server"
	"github.com/duoselect/duoselect/selection/sheet"
)

// visit is one request for a page.
type visit struct {
	*pages
	ctx     context.Context
	request *fasthttp.RequestCtx
	lang    selection.Lang
	reader  selection.Actor // zero until admitted
	// Office acts as the reader, once admitted. It hides the site's, so that no page can act as anyone else.
	Office *office.Office
	// cohort is the server's recent copy, until a handler has read a newer one.
	cohort selection.Cohort
	// wholePage is set for a form that the browser itself sends, and not a script.
	wholePage bool
	// listDownload is set if one of the page's lists was asked for as a file.
	listDownload *listDownload
}

func (p *pages) newVisit(ctx context.Context, request *fasthttp.RequestCtx) *visit {
	return &visit{pages: p, ctx: ctx, request: request, lang: p.server.Lang(request), cohort: p.Cohort()}
}

// query is one argument of the address.
func (v *visit) query(name string) string { return string(v.request.QueryArgs().Peek(name)) }

// wantsPart reports whether a script asks for a part of a page that is already open.
func (v *visit) wantsPart() bool {
	return v.request.IsPost() && !v.wholePage || len(v.request.Request.Header.Peek("X-Live")) > 0
}

// redirect goes to a path below the site's root. It names no host, and so is right behind any proxy.
func (v *visit) redirect(path string) {
	v.request.Response.Header.Set(fasthttp.HeaderLocation, v.Root()+path)
	v.request.SetStatusCode(fasthttp.StatusSeeOther)
}

// queryWith is the address's query with one argument set, or left out if value is empty.
func (v *visit) queryWith(name, value string) string {
	var args fasthttp.Args
	v.request.QueryArgs().CopyTo(&args)
	if args.Del(name); value != "" {
		args.Set(name, value)
	}
	return args.String()
}

// admit reports whether the caller has the role, and answers them if not.
func (v *visit) admit(role selection.Role) bool {
	if role == "" {
		return true
	}
	caller, code := v.server.Caller(v.request)
	switch {
	case code == selection.OK && caller.Role == role:
		v.reader, v.cohort, v.Office = caller, v.Cohort(), v.pages.Office.As(caller)
		v.Mail.NoteLanguage(caller, v.lang)
		return true
	case (code == selection.OK || code == selection.Unauthorized) && !v.wantsPart():
		v.redirect("/")
	case code == selection.OK:
		v.refuse(fasthttp.StatusForbidden, selection.Forbidden.Message())
	default:
		v.refuse(server.Status(code), code.Message())
	}
	return false
}

func (v *visit) home() error {
	switch caller, code := v.server.Caller(v.request); code {
	case selection.OK:
		v.redirect(tabsOf[caller.Role][0].Path)
	case selection.Unauthorized:
		v.redirect("/sign-in")
	default:
		v.refuse(server.Status(code), code.Message())
	}
	return nil
}

// fail explains a refusal. Any other error may name a database, so only the log gets it.
func (v *visit) fail(err error) {
	problems, inFiles := errors.AsType[sheet.Problems](err)
	refusal, refused := errors.AsType[*selection.Refusal](err)
	switch {
	case inFiles && v.wantsPart():
		v.request.SetStatusCode(fasthttp.StatusUnprocessableEntity)
		v.logFailure(render(v, screen{name: "problems"}, problems))
	case refused && v.reader.Role == selection.RoleOffice:
		v.refuse(fasthttp.StatusConflict, refusal.Text)
	default:
		v.logFailure(err)
		v.refuse(fasthttp.StatusServiceUnavailable, selection.Textf(
			"The service could not finish this request. Reload the page to see how things stand, and try again."))
	}
}

func (v *visit) refuse(status int, why selection.Text) {
	heading := selection.Textf("That did not work")
	if status == fasthttp.StatusNotFound {
		heading = selection.Textf("Page not found")
	}
	v.request.SetStatusCode(status)
	v.logFailure(render(v, screen{"problem", heading, "page.js"}, why))
}

func (v *visit) logFailure(err error) {
	if err != nil {
		v.errorLog.Do(func() { v.Log.Error("a page failed", "path", v.pathOf(v.request), "error", err) })
	}
}
