package server

import (
	"net/url"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/site"
)

// A browser's windows share one session cookie, which its scripts can neither read nor delete.
const (
	// HeaderReader names whom a page was made for. The cookie may since have become someone else's.
	HeaderReader = "X-Reader"
	// signedOutCookie is set by a page as it signs out, so that this holds while no server answers.
	signedOutCookie = "duoselect_signed_out"
)

// ReaderKey is the value of HeaderReader.
func ReaderKey(cohortID string, reader selection.Actor) string {
	return url.PathEscape(cohortID + "/" + string(reader.Role) + "/" + reader.ID)
}

// cookieDisowned reports whether the page that sent a request does not mean to act as the cookie's owner.
func cookieDisowned(ctx *fasthttp.RequestCtx, c caller) bool {
	if ctx.IsDelete() {
		return false // signing out ends whatever session the browser has
	}
	header := &ctx.Request.Header
	reader := header.Peek(HeaderReader)
	return len(header.Cookie(signedOutCookie)) > 0 || (len(reader) > 0 && string(reader) != ReaderKey(c.view.Cohort.ID, c.Actor))
}

// forgetSignOut goes with every change to the session cookie.
func (h *Handler) forgetSignOut(ctx *fasthttp.RequestCtx) {
	if len(ctx.Request.Header.Cookie(signedOutCookie)) == 0 {
		return
	}
	var cookie fasthttp.Cookie
	cookie.SetKey(signedOutCookie)
	cookie.SetPath(h.Root() + "/")
	cookie.SetExpire(fasthttp.CookieExpireDelete)
	ctx.Response.Header.SetCookie(&cookie)
}

// Poller is who sent a page's poll, by a view that may be a second old. Like a revalidation, a
// poll costs less than a refusal would, so it does not count against the rate limit.
func (h *Handler) Poller(ctx *fasthttp.RequestCtx) (selection.Actor, selection.Code) {
	c, code := h.authenticate(ctx, site.SecondOld)
	if code != selection.OK {
		return selection.Actor{}, code
	}
	return c.Actor, code
}

// SendToken gives a page a token with its reply, so that a click is one request.
func (h *Handler) SendToken(ctx *fasthttp.RequestCtx, reader selection.Actor) {
	setNextToken(ctx, h.LastView(), reader)
}
