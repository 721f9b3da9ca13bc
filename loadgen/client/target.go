// Package client is the storm's HTTP client. It writes one request on one
// connection and reads one reply: there is no pool and no retry, so nothing is
// ever sent that the history does not show.
package client

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/duoselect/duoselect/selection/api"
)

// A Target is the servers of one cohort.
type Target struct {
	servers []server
	sent    atomic.Int64
}

type server struct {
	url     string
	address string
	host    string
	prefix  string
	tls     *tls.Config
}

// NewTarget parses the servers' URLs. Certificates are checked against roots, or
// the system's if it is nil.
func NewTarget(urls []string, roots *x509.CertPool) (*Target, error) {
	if len(urls) == 0 || len(urls) > math.MaxUint8 {
		return nil, fmt.Errorf("a target has from 1 to %d servers", math.MaxUint8)
	}
	t := &Target{}
	for _, raw := range urls {
		s, err := parseServer(raw, roots)
		if err != nil {
			return nil, err
		}
		t.servers = append(t.servers, s)
	}
	return t, nil
}

// parseServer does not quote a URL that it refuses, which may hold a password.
func parseServer(raw string, roots *x509.CertPool) (server, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return server{}, errors.New("a target is a URL such as http://127.0.0.1:8080 or https://select.example.edu")
	}
	if u.User != nil || u.RawQuery != "" {
		return server{}, errors.New("a target's URL takes no user, password or query: storms sign in with the codes file")
	}
	path := strings.TrimRight(u.EscapedPath(), "/")
	s := server{url: u.Scheme + "://" + u.Host + path, host: u.Host, prefix: path + api.Prefix}
	port := "80"
	if u.Scheme == "https" {
		port = "443"
		s.tls = &tls.Config{ServerName: u.Hostname(), RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	if u.Port() != "" {
		port = u.Port()
	}
	s.address = net.JoinHostPort(u.Hostname(), port)
	return s, nil
}

// Servers is how many there are.
func (t *Target) Servers() int { return len(t.servers) }

// URL names a server in messages.
func (t *Target) URL(server int) string { return t.servers[server].url }

// Sent counts the requests attempted so far.
func (t *Target) Sent() int64 { return t.sent.Load() }
