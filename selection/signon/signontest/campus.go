// Package signontest is a stand-in for a campus's sign-on server, which can be
// made slow or wrong. The tests in docs/deploy use real ones.
package signontest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"
)

// The one client that the OpenID provider knows.
const (
	ClientID     = "duoselect"
	ClientSecret = "a-client-secret"
)

// Claims are an ID token's or userinfo's.
type Claims = map[string]any

// Faults make the server misbehave.
type Faults struct {
	// Delay holds up each validation of a ticket or code.
	Delay time.Duration
	// Paths are served instead of the usual ones.
	Paths map[string]http.HandlerFunc
	// IDToken is written over an ID token's claims.
	IDToken Claims
	// KeepsTickets lets a ticket be validated again.
	KeepsTickets bool
}

// Campus speaks both CAS and OpenID Connect.
type Campus struct {
	*httptest.Server
	Faults
	key    *ecdsa.PrivateKey
	grants sync.Map // a ticket, code or access token to its grant
}

// grant is a login: what the service asked for, and who signed on.
type grant struct {
	request    url.Values
	user, role string
}

// New starts a server on loopback.
func New(t testing.TB, faults Faults) *Campus { return start(t, faults, httptest.NewServer) }

// NewTLS starts one with HTTPS, under a certificate that no system trusts.
func NewTLS(t testing.TB, faults Faults) *Campus { return start(t, faults, httptest.NewTLSServer) }

func start(t testing.TB, faults Faults, serve func(http.Handler) *httptest.Server) *Campus {
	// Signing by RSA would take more of a benchmark's processors than the server under test does.
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	c := &Campus{Faults: faults, key: key}
	discovery := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "1", Algorithm: oidc.ES256}}}
	paths := map[string]http.HandlerFunc{
		"/serviceValidate": c.validate, "/token": c.exchange, "/userinfo": c.userInfo,
		"/.well-known/openid-configuration": c.describe, "/keys": discovery.ServeHTTP,
	}
	maps.Copy(paths, faults.Paths)
	mux := http.NewServeMux()
	for path, handler := range paths {
		mux.Handle(path, handler)
	}
	c.Server = serve(mux)
	t.Cleanup(c.Close)
	return c
}

// LogIn does as the login page at loginURL would for user, and returns where it sends the browser.
// A role, if any, is the attribute "kind".
func (c *Campus) LogIn(loginURL, user, role string) string {
	login, _ := url.Parse(loginURL)
	request, ticket := login.Query(), "ST-"+rand.Text()
	c.grants.Store(ticket, grant{request, user, role})
	if service := request.Get("service"); service != "" {
		return service + "&ticket=" + ticket
	}
	return request.Get("redirect_uri") + "?" + url.Values{"state": request["state"], "code": {ticket}}.Encode()
}

func (c *Campus) spend(r *http.Request, ticket string) (grant, bool) {
	select {
	case <-time.After(c.Delay):
	case <-r.Context().Done():
	}
	stored, found := c.grants.LoadAndDelete(ticket)
	g, _ := stored.(grant)
	if found && c.KeepsTickets {
		c.grants.Store(ticket, g)
	}
	return g, found
}

func (c *Campus) validate(w http.ResponseWriter, r *http.Request) {
	ticket := r.FormValue("ticket")
	g, found := c.spend(r, ticket)
	reply := fmt.Sprintf(`<cas:authenticationFailure code="INVALID_TICKET">%s is not recognized</cas:authenticationFailure>`, html.EscapeString(ticket))
	if found && g.request.Get("service") == r.FormValue("service") {
		reply = fmt.Sprintf(`<cas:authenticationSuccess><cas:user>%[1]s</cas:user>
			<cas:attributes><cas:number>%[1]s</cas:number><cas:kind>%s</cas:kind></cas:attributes></cas:authenticationSuccess>`, html.EscapeString(g.user), g.role)
	}
	_, _ = fmt.Fprintf(w, `<cas:serviceResponse xmlns:cas="http://www.yale.edu/tp/cas">%s</cas:serviceResponse>`, reply)
}

func (c *Campus) describe(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, Claims{
		"issuer": c.URL, "authorization_endpoint": c.URL + "/auth", "token_endpoint": c.URL + "/token",
		"userinfo_endpoint": c.URL + "/userinfo", "jwks_uri": c.URL + "/keys", "id_token_signing_alg_values_supported": []string{oidc.ES256},
	})
}

func (c *Campus) exchange(w http.ResponseWriter, r *http.Request) {
	if id, secret, _ := r.BasicAuth(); id != ClientID || secret != ClientSecret {
		writeJSON(w, http.StatusUnauthorized, Claims{"error": "invalid_client", "error_description": secret + " is wrong"})
		return
	}
	g, found := c.spend(r, r.FormValue("code"))
	if !found || g.request.Get("redirect_uri") != r.FormValue("redirect_uri") ||
		g.request.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		writeJSON(w, http.StatusBadRequest, Claims{"error": "invalid_grant", "error_description": r.FormValue("code") + " is wrong"})
		return
	}
	claims := Claims{"iss": c.URL, "aud": ClientID, "sub": g.user, "nonce": g.request.Get("nonce"), "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, c.IDToken)
	text, _ := json.Marshal(claims)
	access := rand.Text()
	c.grants.Store("Bearer "+access, g)
	writeJSON(w, http.StatusOK, Claims{"access_token": access, "token_type": "Bearer", "id_token": oidctest.SignIDToken(c.key, "1", oidc.ES256, string(text))})
}

func (c *Campus) userInfo(w http.ResponseWriter, r *http.Request) {
	stored, _ := c.grants.Load(r.Header.Get("Authorization"))
	g, _ := stored.(grant)
	writeJSON(w, http.StatusOK, Claims{"sub": g.user, "number": g.user, "kind": []string{"member", g.role}})
}

func writeJSON(w http.ResponseWriter, status int, body Claims) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
