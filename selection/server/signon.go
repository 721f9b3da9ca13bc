package server

import (
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection/signon"
)

const (
	// attemptCookie ties a sign-on's end to the browser that began it.
	attemptCookie   = "duoselect_sign_on"
	attemptLifetime = time.Hour
	// askAgainCookie follows a sign-out. The sign-on server still knows the browser, and
	// would otherwise let the next person at a shared computer in as the last.
	askAgainCookie = "duoselect_ask_again"
)

// AttemptKey is the browser's key to its sign-ons, if it has one.
func AttemptKey(ctx *fasthttp.RequestCtx) string {
	return string(ctx.Request.Header.Cookie(attemptCookie))
}

// KeepAttempt gives the browser the attempt's key.
func (h *Handler) KeepAttempt(ctx *fasthttp.RequestCtx, attempt signon.Attempt) {
	h.setCookie(ctx, attemptCookie, attempt.BrowserKey, ctx.Time().Add(attemptLifetime))
}

// MustAskAgain reports whether the sign-on server must not trust what it remembers of this browser.
func MustAskAgain(ctx *fasthttp.RequestCtx) bool {
	header := &ctx.Request.Header
	return len(header.Cookie(askAgainCookie)) > 0 || len(header.Cookie(signedOutCookie)) > 0
}

// AskAgainNextTime makes the browser's next sign-on ask for a password.
func (h *Handler) AskAgainNextTime(ctx *fasthttp.RequestCtx) {
	if h.SignOn != nil {
		h.setCookie(ctx, askAgainCookie, "1", fasthttp.CookieExpireUnlimited)
	}
}

// AskedAgain notes that whoever is at the browser has now given their password.
func (h *Handler) AskedAgain(ctx *fasthttp.RequestCtx) {
	if len(ctx.Request.Header.Cookie(askAgainCookie)) > 0 {
		h.setCookie(ctx, askAgainCookie, "", fasthttp.CookieExpireDelete)
	}
}

// KeepSession gives the browser its session.
func (h *Handler) KeepSession(ctx *fasthttp.RequestCtx, sealed string) {
	h.setSessionCookie(ctx, sealed, fasthttp.CookieExpireUnlimited)
}
