package driver

import (
	"crypto/tls"
	"crypto/x509"
	"math"
	"net"
	"net/url"
	"strings"

	"github.com/duoselect/duoselect/selection"
)

// UserAgent names storms in the target's logs.
const UserAgent = "duoselect-loadgen"

// A Target is the servers of one system.
type Target []Server

// A Server is one URL of a target.
type Server struct {
	Scheme, Host string
	// Path is what stands before every route, escaped and with no final slash.
	Path string
	// Address is the host and port to dial.
	Address string
	// TLS is nil for plain HTTP.
	TLS *tls.Config
}

func (s Server) String() string { return s.Scheme + "://" + s.Host + s.Path }

// ParseTarget parses the servers' URLs. Certificates are checked against roots, or
// the system's if it is nil.
func ParseTarget(urls []string, roots *x509.CertPool) (Target, error) {
	if len(urls) == 0 || len(urls) > math.MaxUint8 {
		return nil, selection.Refusef("a target has from 1 to %d servers", math.MaxUint8)
	}
	var target Target
	for _, raw := range urls {
		s, err := parseServer(raw, roots)
		if err != nil {
			return nil, err
		}
		target = append(target, s)
	}
	return target, nil
}

// parseServer does not quote a URL that it refuses, which may hold a password.
func parseServer(raw string, roots *x509.CertPool) (Server, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return Server{}, selection.Refusef("a target is a URL such as http://127.0.0.1:8080 or https://select.example.edu")
	}
	if u.User != nil || u.RawQuery != "" {
		return Server{}, selection.Refusef("a target's URL takes no user, password or query: storms sign in with the codes file or the profile")
	}
	s := Server{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimRight(u.EscapedPath(), "/")}
	port := "80"
	if u.Scheme == "https" {
		port = "443"
		s.TLS = &tls.Config{ServerName: u.Hostname(), RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	if u.Port() != "" {
		port = u.Port()
	}
	s.Address = net.JoinHostPort(u.Hostname(), port)
	return s, nil
}
