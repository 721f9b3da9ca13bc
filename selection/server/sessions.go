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
	view *view
}

// authenticate finds who is calling, by a view no older than maxAge.
func (s *Server) authenticate(ctx *fasthttp.RequestCtx, maxAge time.Duration) (c caller, code selection.Code) {
	text, fromCookie := sessionText(&ctx.Request.Header)
	if len(text) == 0 {
		return c, selection.Unauthorized
	}
	v, ok, err := s.check(maxAge, func(v *view) (ok bool) {
		c.Session, ok = v.session(text, ctx.Time())
		return ok
	})
	switch c.view = v; {
	case err != nil:
		return c, s.busy(err)
	case !ok:
		return c, selection.Unauthorized
	case fromCookie && crossSite(ctx):
		return c, selection.Forbidden
	}
	return c, selection.OK
}

// reader is authenticate, and then the looser rate limit.
func (s *Server) reader(ctx *fasthttp.RequestCtx, maxAge time.Duration) (caller, selection.Code) {
	c, code := s.authenticate(ctx, maxAge)
	if code == selection.OK && s.limited(ctx, s.Guard.AllowRead(c.Actor)) {
		return c, selection.RateLimited
	}
	return c, code
}

// require is reader for a route of one role, or of any if role is empty. It answers a refusal itself.
func (s *Server) require(ctx *fasthttp.RequestCtx, role selection.Role, maxAge time.Duration) (caller, bool) {
	c, code := s.reader(ctx, maxAge)
	if code == selection.OK && role != "" && c.Actor.Role != role {
		code = selection.Forbidden
	}
	if code != selection.OK {
		s.refuse(ctx, code)
	}
	return c, code == selection.OK
}

// Caller is who sent a request to a page. Unless the code is OK, nobody did.
func (s *Server) Caller(ctx *fasthttp.RequestCtx) (selection.Actor, selection.Code) {
	c, code := s.reader(ctx, exact)
	if code != selection.OK {
		return selection.Actor{}, code
	}
	return c.Actor, code
}

func (s *Server) signIn(ctx *fasthttp.RequestCtx) {
	var request api.SignIn
	if err := readJSON(ctx, &request); err != nil {
		s.fail(ctx, err)
		return
	}
	account, err := request.Account()
	if err != nil {
		s.fail(ctx, err)
		return
	}
	if request.Cookie && crossSite(ctx) {
		s.refuse(ctx, selection.Forbidden)
		return
	}
	var credential auth.Credential
	v, ok, err := s.check(momentOld, func(v *view) (known bool) {
		credential, known = v.accounts[account]
		return credential.Matches(request.Code) && known
	})
	switch {
	case err != nil:
		s.fail(ctx, err)
	case ok:
		var session api.Session
		session.Session, session.ExpiresAt = v.signer.NewSession(account, credential, ctx.Time().UTC())
		if request.Cookie {
			s.setSessionCookie(ctx, session.Session, fasthttp.CookieExpireUnlimited)
			session.Session = "" // out of reach of scripts
		}
		writeJSON(ctx, &session)
	case s.limited(ctx, s.Guard.FailSignIn(v.Cohort.ID, account, s.clientAddress(ctx).String()+" "+string(ctx.UserAgent()))):
		s.refuse(ctx, selection.RateLimited)
	default:
		s.refuse(ctx, selection.Unauthorized)
	}
}

func (s *Server) signOut(ctx *fasthttp.RequestCtx) {
	c, code := s.reader(ctx, exact)
	if code == selection.OK {
		deadline, cancel := patience()
		defer cancel()
		if err := s.Store.SignOut(deadline, c.Session, ctx.Time()); err != nil {
			code = s.busy(err)
		}
		_, _ = s.view.within(exact) // failing that, the next look at the database learns of it
	}
	if code != selection.Forbidden {
		s.setSessionCookie(ctx, "", fasthttp.CookieExpireDelete) // whatever else failed, this browser is signed out
	}
	s.refuse(ctx, code)
}

// setSessionCookie makes a cookie that ends with the browser, as on a lab's shared computer it should.
func (s *Server) setSessionCookie(ctx *fasthttp.RequestCtx, value string, expires time.Time) {
	var cookie fasthttp.Cookie
	cookie.SetKey(sessionCookie)
	cookie.SetValue(value)
	cookie.SetPath("/")
	cookie.SetExpire(expires)
	cookie.SetHTTPOnly(true)
	cookie.SetSameSite(fasthttp.CookieSameSiteLaxMode)
	cookie.SetSecure(s.Secure(ctx))
	ctx.Response.Header.SetCookie(&cookie)
}

func (s *Server) issueToken(ctx *fasthttp.RequestCtx) {
	if c, ok := s.require(ctx, "", momentOld); ok {
		text, token := c.view.signer.NewToken(c.Actor, ctx.Time())
		writeJSON(ctx, &api.Token{Token: text, ExpiresAt: token.Expires.UTC()})
	}
}

// patience bounds a query that a caller waits for.
func patience() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), engine.Timeout)
}
