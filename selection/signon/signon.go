// Package signon asks a campus's sign-on server who someone is, by CAS or by
// OpenID Connect. It keeps nothing between requests, so any server can finish
// a sign-on that another began.
package signon

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// CallbackPath is where the sign-on server sends a browser back to, below a site's root.
const CallbackPath = "/sso/callback"

// Why a sign-on failed, as its user reads it. An error wraps one of these, and adds the cause for the log.
var (
	ErrUnavailable = selection.Refusef("The campus sign-on server is not answering properly. Sign in with your access code, or try again later.")
	ErrNotAccepted = selection.Refusef("The campus sign-on could not be confirmed: it may have expired, or been used already. Please sign on again.")
	ErrNotBegun    = selection.Refusef("This sign-on did not begin in this browser, or it took too long. Allow cookies, and sign on again.")
	ErrNoID        = selection.Refusef("The campus sign-on server did not give your student or staff number. Sign in with your access code, and tell the faculty office.")
)

// protocol is CAS or OpenID Connect.
type protocol interface {
	loginURL(callback string, attempt Attempt, askAgain bool) (string, error)
	// confirm has the sign-on server vouch for what the browser brought back.
	confirm(ctx context.Context, callback string, attempt Attempt, reply url.Values) (claims, error)
}

// claims are what the sign-on server said of someone.
type claims struct {
	ticket, user string
	attributes   map[string][]string
}

// Attributes says how to read who someone is from the sign-on server's attributes.
type Attributes struct {
	// ID names the attribute that holds the student or staff number. If it is empty, the user's name does.
	ID string
	// Role, if set, names the attribute whose values, Students or Teachers, tell the two apart.
	Role               string
	Students, Teachers []string
}

// Provider is one campus's sign-on server. Several cohorts may share it.
type Provider struct {
	protocol
	publicURL  string
	attributes Attributes
}

func (p *Provider) callback(root string) string { return p.publicURL + root + CallbackPath }

// LoginURL is where a browser goes to sign on to the site under root. With askAgain,
// the sign-on server asks for the password even if it still knows the browser.
func (p *Provider) LoginURL(root string, attempt Attempt, askAgain bool) (string, error) {
	return p.loginURL(p.callback(root), attempt, askAgain)
}

// Identify tells who came back with reply, and by which ticket.
func (p *Provider) Identify(ctx context.Context, root string, attempt Attempt, reply url.Values) (who selection.Identity, ticket string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	said, err := p.confirm(ctx, p.callback(root), attempt, reply)
	if err != nil {
		return who, "", err
	}
	who, err = p.attributes.identify(said)
	return who, said.ticket, err
}

func (a Attributes) identify(said claims) (who selection.Identity, _ error) {
	given := []string{said.user}
	if a.ID != "" {
		given = said.attributes[a.ID]
	}
	for _, id := range given {
		if id = strings.TrimSpace(id); selection.ValidID(id) {
			who.IDs = append(who.IDs, id)
		}
	}
	if len(who.IDs) == 0 {
		return who, failure(ErrNoID, "no usable number in %q; set --sso-id-attribute to one of %q", cmp.Or(a.ID, "the user's name"), slices.Sorted(maps.Keys(said.attributes)))
	}
	// A student who is also employed has both kinds of value, and that settles nothing.
	switch values := said.attributes[a.Role]; {
	case anyIn(values, a.Students) == anyIn(values, a.Teachers):
	case anyIn(values, a.Students):
		who.Role = selection.RoleStudent
	default:
		who.Role = selection.RoleTeacher
	}
	return who, nil
}

// missingFrom reports whether an attribute that is to be read is absent.
func (a Attributes) missingFrom(attributes map[string][]string) bool {
	return slices.ContainsFunc([]string{a.ID, a.Role}, func(name string) bool { return name != "" && len(attributes[name]) == 0 })
}

func anyIn(values, known []string) bool {
	return slices.ContainsFunc(values, func(value string) bool {
		return slices.ContainsFunc(known, func(k string) bool { return selection.IDKey(k) == selection.IDKey(value) })
	})
}

// failure is refusal, with a cause that only the log shows. The cause must hold no ticket or secret.
func failure(refusal error, format string, args ...any) error {
	return fmt.Errorf("%.400s: %w", fmt.Sprintf(format, args...), refusal)
}
