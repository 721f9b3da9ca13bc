// Package mail sends access codes and notices. Notices are read from the journal
// after their decisions have committed, so no decision waits for them.
package mail

import (
	"cmp"
	"crypto/tls"
	"net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

// server is the mail server and the account on it.
type server struct {
	host           string
	port           int
	user, password string
	implicitTLS    bool
	local          bool // it is on this machine
	// tls is nil if the connection stays in the clear, which only one to this machine may.
	tls  *tls.Config
	from *mail.Address
}

// The errors never quote the URL, which holds a password.
func parseServer(rawURL, from string) (s server, err error) {
	u, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil || u.Hostname() == "" || (u.Scheme != "smtp" && u.Scheme != "smtps") || strings.Trim(u.Path, "/")+u.Fragment != "" {
		return s, selection.Refusef("--smtp must be smtps://user:password@host:465 or smtp://user:password@host:587; in the password, write %s", "/ → %2F, ? → %3F, # → %23, % → %25")
	}
	s = server{host: u.Hostname(), user: u.User.Username(), implicitTLS: u.Scheme == "smtps"}
	address, _ := netip.ParseAddr(s.host) // a name gives the zero address
	s.local = s.host == "localhost" || address.IsLoopback()
	s.password, _ = u.User.Password()
	port, err := strconv.ParseUint(cmp.Or(u.Port(), map[string]string{"smtp": "587", "smtps": "465"}[u.Scheme]), 10, 16)
	if s.port = int(port); err != nil || port == 0 {
		return s, selection.Refusef("the port in --smtp must be from 1 to 65535")
	}
	if s.from, err = mail.ParseAddress(from); err != nil || strings.ContainsAny(from, "\r\n") {
		return s, selection.Refusef("--mail-from must be one address on one line, as in office@example.edu or \"Faculty Office <office@example.edu>\"")
	}
	return s, s.secure(u.RawQuery)
}

func (s *server) secure(query string) error {
	options, err := url.ParseQuery(query)
	authority, plain := options.Get("tls-ca"), options.Get("tls") == "off"
	if options.Del("tls-ca"); plain {
		options.Del("tls")
	}
	switch {
	case err != nil || len(options) > 0:
		return selection.Refusef("--smtp takes only the options tls-ca=FILE and tls=off")
	case plain && (s.implicitTLS || !s.local):
		return selection.Refusef("tls=off is only for smtp:// to this machine, since mail carries access codes")
	case !plain:
		s.tls, err = auth.ClientTLS(s.host, authority)
	}
	return err
}

// validAddress reports whether text is one bare address and nothing else.
func validAddress(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text
}
