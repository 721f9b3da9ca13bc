package web

import (
	"cmp"
	"errors"
	"net/url"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/server"
	"github.com/duoselect/duoselect/selection/signon"
	"github.com/duoselect/duoselect/selection/site"
)

func (p *pages) addSignOn() {
	if p.SignOn == nil {
		return
	}
	p.signOnLog.Interval = time.Second
	p.routes["GET /sso/login"] = route{"", (*visit).beginSignOn}
	p.routes["GET "+signon.CallbackPath] = route{"", (*visit).finishSignOn}
	p.routes["POST "+signon.CallbackPath] = route{"", (*visit).singleLogout}
}

// signInPage offers the campus's sign-on, if there is one, above the form for a code.
type signInPage struct {
	SignOn  bool
	Problem selection.Text // why a sign-on failed
	// TwoRoles is set for a teacher who is also on the office's staff.
	TwoRoles bool
}

func (v *visit) signIn() error { return v.showSignIn(signInPage{}) }

func (v *visit) showSignIn(body signInPage) error {
	body.SignOn = v.SignOn != nil
	return render(v, screen{"sign-in", selection.Textf("Sign in"), "sign-in.js"}, body)
}

func (v *visit) beginSignOn() error {
	attempt := signon.Begin(server.AttemptKey(v.request), v.Root(), v.query("next"), selection.Role(v.query("as")))
	login, err := v.SignOn.LoginURL(v.Root(), attempt, server.MustAskAgain(v.request))
	if err != nil {
		return v.refuseSignOn(err)
	}
	v.server.KeepAttempt(v.request, attempt)
	v.request.Response.Header.Set(fasthttp.HeaderLocation, login)
	v.request.SetStatusCode(fasthttp.StatusFound)
	return nil
}

func (v *visit) finishSignOn() error {
	reply, _ := url.ParseQuery(string(v.request.URI().QueryString())) // what is malformed is missing, and refused as that
	attempt, err := signon.Resume(server.AttemptKey(v.request), reply.Get("state"))
	if err != nil {
		return v.refuseSignOn(err)
	}
	who, ticket, err := v.SignOn.Identify(v.ctx, v.Root(), attempt, reply)
	if err != nil {
		return v.refuseSignOn(err)
	}
	session, err := v.OpenSignOn(who, attempt.Wanted, ticket)
	if err == nil || errors.Is(err, selection.ErrTwoRoles) {
		v.server.AskedAgain(v.request)
	} else if errors.Is(err, selection.ErrOnNoRoster) {
		v.server.AskAgainNextTime(v.request) // they may have another account, such as a graduate's
	}
	if err != nil {
		v.Log.Debug("the sign-on server vouched for someone who got no session", "ids", who.IDs, "role", who.Role)
		return v.refuseSignOn(err)
	}
	v.server.KeepSession(v.request, session)
	v.redirect(attempt.Return)
	return nil
}

// signOnStatuses has each reason for which a sign-on is refused.
var signOnStatuses = map[error]int{
	signon.ErrNotBegun:      fasthttp.StatusBadRequest,
	signon.ErrNotAccepted:   fasthttp.StatusUnauthorized,
	site.ErrTicketSpent:     fasthttp.StatusUnauthorized,
	selection.ErrOnNoRoster: fasthttp.StatusForbidden,
	selection.ErrSharedID:   fasthttp.StatusForbidden,
	selection.ErrTwoRoles:   fasthttp.StatusConflict,
	site.ErrTooManySignOns:  fasthttp.StatusTooManyRequests,
	signon.ErrNoID:          fasthttp.StatusBadGateway,
	signon.ErrUnavailable:   fasthttp.StatusBadGateway,
}

// refuseSignOn shows the sign-in page with the reason, so that a code or another try is at hand.
func (v *visit) refuseSignOn(err error) error {
	why, status := selection.Textf("The service is busy. Please try again."), 0
	if refusal, ok := errors.AsType[*selection.Refusal](err); ok && signOnStatuses[refusal] != 0 {
		why, status = refusal.Text, signOnStatuses[refusal]
	}
	v.signOnLog.Do(func() { v.Log.Warn("a sign-on failed", "error", err.Error()) })
	// The page links to itself in other languages, and those links must not hold the ticket.
	v.request.URI().SetPath(v.Root() + "/sign-in")
	v.request.QueryArgs().Reset()
	v.request.SetStatusCode(cmp.Or(status, fasthttp.StatusServiceUnavailable))
	return v.showSignIn(signInPage{Problem: why, TwoRoles: errors.Is(err, selection.ErrTwoRoles)})
}

// singleLogout takes CAS's word that someone has signed out there. It is not signed, but
// only the CAS server and the person knew the ticket.
func (v *visit) singleLogout() error {
	ticket, ok := signon.LoggedOutTicket(string(v.request.PostArgs().Peek("logoutRequest")))
	if !ok {
		v.request.Error("The field logoutRequest is not a CAS single logout.", fasthttp.StatusBadRequest)
		return nil
	}
	return v.EndSignOn(v.ctx, ticket)
}
