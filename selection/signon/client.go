package signon

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Limits on the sign-on server.
const (
	// Timeout is for all that one sign-on asks of it.
	Timeout        = 8 * time.Second
	maxReplyBytes  = 1 << 20
	maxConnections = 512
)

// Config is what both protocols need.
type Config struct {
	// PublicURL is where browsers reach this service, without a cohort's name.
	PublicURL  string
	Attributes Attributes
	// Authorities are those that the sign-on server's certificate may come from. Nil stands for the system's.
	Authorities *x509.CertPool
}

func (c Config) provider(p protocol) (*Provider, error) {
	public, err := BaseURL("--public-url", c.PublicURL)
	return &Provider{protocol: p, publicURL: public, attributes: c.Attributes}, err
}

// BaseURL checks an address that paths are added to. It is not quoted, as it may hold a password.
func BaseURL(flag, address string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || !isSecure(u) || u.User != nil || strings.ContainsAny(address, "?#") {
		return "", selection.Errorf("%s must begin with https://, or http:// on loopback, and have no password or query", flag)
	}
	return strings.TrimRight(u.String(), "/"), nil
}

func isSecure(u *url.URL) bool {
	address, _ := netip.ParseAddr(u.Hostname())
	onLoopback := address.IsLoopback() || u.Hostname() == "localhost"
	return u.Hostname() != "" && (u.Scheme == "https" || (u.Scheme == "http" && onLoopback))
}

// client follows no redirect, which could take a ticket or the client's secret elsewhere.
func (c Config) client() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = &tls.Config{RootCAs: c.Authorities, MinVersion: tls.VersionTLS12}
	transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost, transport.MaxIdleConns = maxConnections, maxConnections, maxConnections
	transport.MaxResponseHeaderBytes = maxReplyBytes
	return &http.Client{
		Transport: boundedTransport{transport}, Timeout: Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// boundedTransport holds every request to the limits, including those that libraries make.
type boundedTransport struct{ http.RoundTripper }

var errPlainHTTP = errors.New("the sign-on server names an endpoint that is not HTTPS")

func (t boundedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isSecure(request.URL) {
		return nil, errPlainHTTP
	}
	response, err := t.RoundTripper.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	}
	return response, err
}

// withoutURL drops the address from an HTTP error, since its query holds the ticket.
func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
