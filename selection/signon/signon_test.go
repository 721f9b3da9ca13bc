package signon

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/signon/signontest"
	"github.com/duoselect/duoselect/testenv/must"
)

var config = Config{
	PublicURL:  "https://select.example.edu/",
	Attributes: Attributes{ID: "number", Role: "kind", Students: []string{"student"}, Teachers: []string{"staff"}},
}

// trip is a browser that has logged in as 007, and is on its way back.
type trip struct {
	*Provider
	t       *testing.T
	campus  *signontest.Campus
	attempt Attempt
	reply   url.Values
}

func newTrip(t *testing.T, kind string, faults signontest.Faults) *trip {
	campus := signontest.New(t, faults)
	p, err := NewCAS(config, campus.URL+"/login", DefaultValidatePath)
	if kind == "openid" {
		p, err = NewOpenID(config, Client{Issuer: campus.URL, ID: signontest.ClientID, Secret: signontest.ClientSecret})
	}
	must.Succeed(t, err)
	return (&trip{Provider: p, t: t, campus: campus}).another("/cs")
}

func (r trip) another(root string) *trip {
	begun := Begin("", root, "", "")
	login, err := r.LoginURL(root, begun, false)
	must.Succeed(r.t, err)
	back, err := url.Parse(r.campus.LogIn(login, "007", "Staff"))
	must.Succeed(r.t, err)
	if want := "https://select.example.edu" + root + "/sso/callback?"; !strings.HasPrefix(back.String(), want) {
		r.t.Errorf("sent back to %s, want %s", back, want)
	}
	r.reply = back.Query()
	r.attempt, err = Resume(begun.BrowserKey, r.reply.Get("state"))
	must.Succeed(r.t, err)
	return &r
}

func (r *trip) expect(ctx context.Context, want error) {
	r.t.Helper()
	who, _, err := r.Identify(ctx, "/cs", r.attempt, r.reply)
	switch {
	case !errors.Is(err, want):
		r.t.Errorf("got %v, %v; want %v", who, err, want)
	case err == nil && !reflect.DeepEqual(who, selection.Identity{IDs: []string{"007"}, Role: selection.RoleTeacher}):
		r.t.Errorf("got %v", who)
	case err != nil && (strings.Contains(err.Error(), "ST-") || strings.Contains(err.Error(), "secret is wrong") || len(err.Error()) > 1000):
		r.t.Errorf("the error holds a secret, or the whole reply: %.1000v", err)
	}
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestATicketIsGoodOnceAndForItsOwnAttempt(t *testing.T) {
	for kind, field := range map[string]string{"cas": "ticket", "openid": "code"} {
		t.Run(kind, func(t *testing.T) {
			r := newTrip(t, kind, signontest.Faults{})
			r.expect(t.Context(), nil)
			r.expect(t.Context(), ErrNotAccepted)
			for _, ticket := range []string{"", "ST-forged", "ST-x&service=y", strings.Repeat("ST-", 1000), r.another("/cs").reply.Get(field), r.another("/ee").reply.Get(field)} {
				r.reply.Set(field, ticket)
				r.expect(t.Context(), ErrNotAccepted)
			}
		})
	}
}

func TestAServerThatIsSlowDownOrWordyIsUnavailable(t *testing.T) {
	for kind, path := range map[string]string{"cas": "/serviceValidate", "openid": "/token"} {
		t.Run(kind, func(t *testing.T) {
			elsewhere := func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
			}
			oversized := success("<cas:user>007</cas:user>" + strings.Repeat(" ", maxReplyBytes))
			for _, handler := range []http.HandlerFunc{answer(200, oversized), answer(200, "<html>ST-1"), answer(500, "ST-1"), elsewhere} {
				followed := func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }
				newTrip(t, kind, signontest.Faults{Paths: map[string]http.HandlerFunc{path: handler, "/elsewhere": followed}}).expect(t.Context(), ErrUnavailable)
			}
			slow := newTrip(t, kind, signontest.Faults{Delay: time.Second})
			soon, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			defer cancel()
			slow.expect(soon, ErrUnavailable)
			slow.campus.Close()
			slow.expect(t.Context(), ErrUnavailable)
		})
	}
}

func TestAnIDTokenMustBeThisSignOns(t *testing.T) {
	for _, wrong := range []signontest.Claims{
		{"iss": "https://other.example.edu"}, {"aud": "other"}, {"aud": []string{"other", signontest.ClientID}, "azp": "other"},
		{"nonce": "other"}, {"nonce": nil}, {"exp": 1}, {"sub": ""}, {"sub": "not userinfo's"},
	} {
		newTrip(t, "openid", signontest.Faults{IDToken: wrong}).expect(t.Context(), ErrNotAccepted)
	}
	for _, paths := range []map[string]http.HandlerFunc{
		{"/keys": answer(200, `{"keys": []}`)},
		{"/token": answer(200, `{"access_token": "a"}`)},
		{"/token": answer(200, `{"access_token": "a", "id_token": "eyJhbGciOiJub25lIn0.eyJzdWIiOiIwMDcifQ."}`)},
	} {
		newTrip(t, "openid", signontest.Faults{Paths: paths}).expect(t.Context(), ErrNotAccepted)
	}
	for field, value := range map[string]string{"iss": "https://other.example.edu", "error": "access_denied"} {
		r := newTrip(t, "openid", signontest.Faults{})
		r.reply.Set(field, value)
		r.expect(t.Context(), ErrNotAccepted)
	}
	r := newTrip(t, "openid", signontest.Faults{})
	r.protocol.(*openID).Secret = "a mistyped secret"
	r.expect(t.Context(), ErrUnavailable)
}

func TestDiscoveryMustNameItsOwnIssuer(t *testing.T) {
	p, err := NewOpenID(config, Client{Issuer: signontest.New(t, signontest.Faults{}).URL + "/"})
	must.Succeed(t, err)
	if _, err := p.LoginURL("", Begin("", "", "", ""), false); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "issuer") {
		t.Error(err)
	}
}

func TestClaimsKeepEveryDigit(t *testing.T) {
	if got := claimValues(json.RawMessage(`[20270001234567890123, "007", {}]`)); !reflect.DeepEqual(got, []string{"20270001234567890123", "007"}) {
		t.Error(got)
	}
}

func success(inside string) string {
	return `<cas:serviceResponse xmlns:cas="http://www.yale.edu/tp/cas"><cas:authenticationSuccess>` + inside + `</cas:authenticationSuccess></cas:serviceResponse>`
}

func TestCASRepliesAsServersWriteThem(t *testing.T) {
	const user = "<cas:user>\n  007\n</cas:user>"
	byUser, byNumber := Attributes{}, config.Attributes
	for _, c := range []struct {
		reply string
		by    Attributes
		ids   string
		role  selection.Role
		err   error
	}{
		{reply: "\n\n" + success(user), by: byUser, ids: "007"},
		{reply: "\ufeff" + success(user), by: byUser, ids: "007"},
		{reply: strings.NewReplacer("xmlns:cas", "xmlns", "cas:", "").Replace(success(user)), by: byUser, ids: "007"},
		{reply: `<?xml version="1.0" encoding="GBK"?>` + success(user+"<cas:attributes><cas:cn>\xcd\xf5</cas:cn></cas:attributes>"), by: byUser, ids: "007"},
		{reply: success(user + "<cas:attributes><cas:user>admin</cas:user></cas:attributes>"), by: byUser, ids: "007"},
		{reply: success(user + "<cas:attributes><cas:number>1</cas:number><cas:number>2</cas:number><cas:kind>student</cas:kind></cas:attributes>"), by: byNumber, ids: "1 2", role: selection.RoleStudent},
		{reply: success(user + `<cas:attribute name="number" value="1"/><cas:kind>student</cas:kind><cas:kind>staff</cas:kind>`), by: byNumber, ids: "1"},
		{reply: success(user), by: byNumber, err: ErrNoID},
		{reply: success("<cas:user>0\n07</cas:user>"), by: byUser, err: ErrNoID},
		{reply: success("<cas:user> </cas:user>"), by: byUser, err: ErrUnavailable},
		{reply: success(user + user), by: byUser, err: ErrUnavailable},
		{reply: strings.Replace(success(user), "yale.edu", "example.edu", 1), by: byUser, err: ErrUnavailable},
		{reply: `<!DOCTYPE a [<!ENTITY x "007">]>` + success("<cas:user>&x;</cas:user>"), by: byUser, err: ErrUnavailable},
		{reply: strings.Replace(success(user), "<cas:authenticationSuccess>", `<cas:authenticationFailure code="X"/><cas:authenticationSuccess>`, 1), by: byUser, err: ErrNotAccepted},
	} {
		var who selection.Identity
		said, err := parseValidation(c.reply)
		if err == nil {
			who, err = c.by.identify(said)
		}
		if !errors.Is(err, c.err) || strings.Join(who.IDs, " ") != c.ids || who.Role != c.role {
			t.Errorf("%s\ngave %v, %v", c.reply, who, err)
		}
	}
}

func TestAnAttemptIsItsBrowsersAndEndsOnThisSite(t *testing.T) {
	first := Begin("", "/cs", "/cs/office/people?q=1", selection.RoleOffice)
	second := Begin(first.BrowserKey, "/cs", "", "")
	if got, err := Resume(second.BrowserKey, first.state); err != nil || got != first || got.Return != "/office/people?q=1" || first.verifier() == second.verifier() {
		t.Errorf("got %v, %v", got, err)
	}
	for cookie, state := range map[string]string{"": first.state, Begin("", "", "", "").BrowserKey: first.state, first.BrowserKey: "x" + first.state} {
		if _, err := Resume(cookie, state); !errors.Is(err, ErrNotBegun) {
			t.Errorf("cookie %q: %v", cookie, err)
		}
	}
	for _, away := range []string{"https://other.example", "//other.example", `/\other.example`, "/\t/other.example", "/a\r\nSet-Cookie: x", "/../ee", "/%2e%2e/ee", "x", "/sso/login"} {
		for _, root := range []string{"", "/cs"} {
			if got := Begin("", root, root+away, "").Return; got != "/" {
				t.Errorf("%q returns to %q", root+away, got)
			}
		}
	}
}
