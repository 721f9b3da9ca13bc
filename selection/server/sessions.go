package server

import (
	"bytes"
	"context"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/site"
)

const sessionCookie = "duoselect_session"

func sessionText(header *fasthttp.RequestHeader) (text []byte, fromCookie bool) {
	const bearer = "Bearer "
	if value := header.Peek(fasthttp.HeaderAuthorization); len(value) > len(bearer) && bytes.EqualFold(value[:len(bearer)], []byte(bearer)) {
		return value[len(bearer):], false
	}
	return header.Cookie(sessionCookie), true
}

// caller is a signed-in request, with the view that it was checked against.
type caller struct {
	auth.Session
	view *site.View
}

// authenticate finds who is calling, by a view no older than maxAge.
func (h *Handler) authenticate(ctx *fasthttp.RequestCtx, maxAge time.Duration) (c caller, code selection.Code) {
	text, fromCookie := sessionText(&ctx.Request.Header)
	if len(text) == 0 {
		return c, selection.Unauthorized
	}
	v, ok, err := h.Check(maxAge, func(v *site.View) (ok bool) {
		c.Session, ok = v.Session(text, ctx.Time())
		return ok
	})
	switch c.view = v; {
	case err != nil:
		return c, h.busy(err)
	case !ok || (fromCookie && cookieDisowned(ctx, c)):
		return c, selection.Unauthorized
	case fromCookie && crossSite(ctx):
		return c, selection.Forbidden
	}
	return c, selection.OK
}

// fromOffice reports whether the office sent a request, as far as is known without a query.
func (h *Handler) fromOffice(header *fasthttp.RequestHeader) bool {
	text, _ := sessionText(header)
	session, ok := h.LastView().Session(text, time.Now())
	return ok && session.Actor.Role == selection.RoleOffice
}

// authenticateRead also counts the request against the rate limit on reads.
func (h *Handler) authenticateRead(ctx *fasthttp.RequestCtx, maxAge time.Duration) (caller, selection.Code) {
	c, code := h.authenticate(ctx, maxAge)
	if code == selection.OK && h.limited(ctx, h.Guard.AllowRead(c.Actor)) {
		return c, selection.RateLimited
	}
	return c, code
}

// require is authenticateRead for a route of one role, or of any if role is empty. It answers a refusal itself.
func (h *Handler) require(ctx *fasthttp.RequestCtx, role selection.Role, maxAge time.Duration) (caller, bool) {
	c, code := h.authenticateRead(ctx, maxAge)
	if code == selection.OK && role != "" && c.Actor.Role != role {
		code = selection.Forbidden
	}
	if code != selection.OK {
		h.refuse(ctx, code)
	}
	return c, code == selection.OK
}

// Caller is who sent a request to a page. Unless the code is OK, nobody did.
func (h *Handler) Caller(ctx *fasthttp.RequestCtx) (selection.Actor, selection.Code) {
	c, code := h.authenticateRead(ctx, site.Exact)
	if code != selection.OK {
		return selection.Actor{}, code
	}
	return c.Actor, code
}

func (h *Handler) signIn(ctx *fasthttp.RequestCtx) {
	var request api.SignIn
	if err := readJSON(ctx, &request); err != nil {
		h.fail(ctx, err)
		return
	}
	typed, err := request.Account()
	if err != nil {
		h.fail(ctx, err)
		return
	}
	if request.Cookie && crossSite(ctx) {
		h.refuse(ctx, selection.Forbidden)
		return
	}
	var account selection.Actor
	v, ok, err := h.Check(site.MomentOld, func(v *site.View) bool {
		account = v.Account(typed)
		credential, known := v.Credential(account)
		return credential.Matches(request.Code) && known
	})
	switch {
	case err != nil:
		h.fail(ctx, err)
	case ok:
		opened := auth.NewSession(account, request.Code, ctx.Time())
		session := api.Session{Session: v.Signer.Seal(opened), ExpiresAt: opened.Expires.UTC()}
		if request.Cookie {
			h.setSessionCookie(ctx, session.Session, fasthttp.CookieExpireUnlimited)
			session.Session = "" // out of reach of scripts
		}
		setNextToken(ctx, v, account)
		writeJSON(ctx, &session)
	case h.limited(ctx, h.Guard.FailSignIn(v.Cohort.ID, selection.Actor{Role: typed.Role, ID: selection.IDKey(typed.ID)}, h.clientAddress(ctx).String()+" "+string(ctx.UserAgent()))):
		h.refuse(ctx, selection.RateLimited)
	default:
		h.refuse(ctx, selection.Unauthorized)
	}
}

func (h *Handler) signOut(ctx *fasthttp.RequestCtx) {
	c, code := h.authenticateRead(ctx, site.Exact)
	if code == selection.OK {
		deadline, cancel := queryContext()
		defer cancel()
		if err := h.Store.SignOut(deadline, c.Session, ctx.Time()); err != nil {
			code = h.busy(err)
		}
		_, _ = h.View(site.Exact) // failing that, the next look at the database learns of it
	}
	if code != selection.Forbidden {
		h.setSessionCookie(ctx, "", fasthttp.CookieExpireDelete) // whatever else failed, this browser is signed out
		h.AskAgainNextTime(ctx)
	}
	h.refuse(ctx, code)
}

// setSessionCookie makes a cookie that ends with the browser, as on a lab's shared computer it should.
func (h *Handler) setSessionCookie(ctx *fasthttp.RequestCtx, value string, expires time.Time) {
	h.setCookie(ctx, sessionCookie, value, expires)
	h.forgetSignOut(ctx)
}

func (h *Handler) setCookie(ctx *fasthttp.RequestCtx, name, value string, expires time.Time) {
	var cookie fasthttp.Cookie
	cookie.SetKey(name)
	cookie.SetValue(value)
	cookie.SetPath(h.Root() + "/")
	cookie.SetExpire(expires)
	cookie.SetHTTPOnly(true)
	cookie.SetSameSite(fasthttp.CookieSameSiteLaxMode)
	cookie.SetSecure(h.Secure(ctx))
	ctx.Response.Header.SetCookie(&cookie)
}

// queryContext bounds a query that a caller waits for.
func queryContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), engine.Timeout)
}
