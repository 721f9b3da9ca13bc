package signon

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

var (
	browserKey = regexp.MustCompile(`^[A-Z2-7]{26,64}$`)
	// localPath has no scheme, host, backslash, dot segment or line break, so a browser stays on this site.
	localPath = regexp.MustCompile(`^(/[\w-]+)+/?(\?[\w=&%+.-]*)?$`)
)

const maxReturnPath = 200

// Attempt is one browser's trip to the sign-on server and back. Its state travels
// with it, signed with a key that stays in the browser's cookie.
type Attempt struct {
	// BrowserKey is the cookie's value.
	BrowserKey string
	// Wanted is the role that someone with two of them asked for.
	Wanted selection.Role
	// Return is the page to end on, below the site's root.
	Return string
	state  string
}

// Begin starts an attempt. It keeps the browser's key if there is one, so that
// attempts in two tabs can both finish. A return address outside root is dropped.
func Begin(cookie, root, returnTo string, wanted selection.Role) Attempt {
	a := Attempt{BrowserKey: cookie, Return: "/"}
	if !browserKey.MatchString(cookie) {
		a.BrowserKey = rand.Text()
	}
	if path, below := strings.CutPrefix(returnTo, root); below && isLocal(path) {
		a.Return = path
	}
	if wanted.SignsIn() {
		a.Wanted = wanted
	}
	fields := url.Values{"n": {rand.Text()}, "as": {string(a.Wanted)}, "to": {a.Return}}
	body := base64.RawURLEncoding.EncodeToString([]byte(fields.Encode()))
	a.state = body + "." + a.derive("state", body)
	return a
}

// Resume finds the attempt that a browser comes back from.
func Resume(cookie, state string) (Attempt, error) {
	a := Attempt{BrowserKey: cookie, Return: "/", state: state}
	if !browserKey.MatchString(cookie) {
		return a, failure(ErrNotBegun, "the callback came without its cookie; people must reach the site at --public-url")
	}
	body, signature, _ := strings.Cut(state, ".")
	if !hmac.Equal([]byte(signature), []byte(a.derive("state", body))) {
		return a, failure(ErrNotBegun, "the callback's state is not its cookie's")
	}
	// A browser's owner can sign any state, so its fields are checked again.
	text, _ := base64.RawURLEncoding.DecodeString(body)
	fields, _ := url.ParseQuery(string(text))
	if a.Wanted = selection.Role(fields.Get("as")); isLocal(fields.Get("to")) {
		a.Return = fields.Get("to")
	}
	return a, nil
}

func isLocal(path string) bool {
	return len(path) <= maxReturnPath && localPath.MatchString(path) && !strings.HasPrefix(path, "/sso/")
}

func (a Attempt) nonce() string    { return a.derive("nonce", a.state) }
func (a Attempt) verifier() string { return a.derive("verifier", a.state) }

func (a Attempt) derive(purpose, text string) string {
	mac := hmac.New(sha256.New, []byte(a.BrowserKey))
	mac.Write([]byte(purpose + ":" + text))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
