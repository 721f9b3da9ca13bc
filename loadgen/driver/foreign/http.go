package foreign

import (
	"bytes"
	"context"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/profile"
	"github.com/duoselect/duoselect/selection"
)

const (
	dialTimeout = 5 * time.Second
	// A connection idle for longer is replaced: a request that crosses the server's closing it would stay unknown.
	maxIdle        = 1500 * time.Millisecond
	dialsPerSecond = 500
	maxReply       = 8 << 20
	maxRedirects   = 10
)

// A request is a step with its placeholders filled in. Its target is an escaped path and query.
type request struct {
	method, target string
	header         http.Header
	body           string
	follow         bool
}

// A conn is one http.ClientConn. Unlike an http.Client it has no pool, and never sends a request again by itself.
type conn struct {
	*Driver
	server   int
	client   *http.ClientConn
	lastUsed time.Time
	buffer   bytes.Buffer
	// reached is set once any request of the present action may have reached the server.
	reached bool
	// watch, when set, is shown everything that is sent and concluded.
	watch *transcript
}

// newTransport speaks HTTP/1.1 and ignores proxy settings, so that requests go only to the target.
func newTransport(server driver.Server) *http.Transport {
	t := &http.Transport{
		DialContext:     (&net.Dialer{KeepAlive: -1}).DialContext,
		TLSClientConfig: server.TLS, DisableCompression: true, Protocols: new(http.Protocols),
	}
	t.Protocols.SetHTTP1(true)
	return t
}

// Conn implements driver.Driver.
func (d *Driver) Conn(n int) driver.Conn { return d.conn(n) }

func (d *Driver) conn(n int) *conn { return &conn{Driver: d, server: n % len(d.Target)} }

func (c *conn) Server() int { return c.server }

func (c *conn) Close() {
	if c.client != nil {
		_ = c.client.Close() // no request is under way
		c.client = nil
	}
}

// usable asks Available and not Err, which stays nil while net/http is closing the connection. It
// does that by itself after a reply, if a busy machine kept its writer waiting for 50 ms.
func (c *conn) usable() bool {
	return c.client != nil && c.client.Available() > 0 && time.Since(c.lastUsed) < maxIdle
}

// Dial spaces out the connections of bursts. Opened all at once, they overflow a
// small server's listen queue, and the burst arrives over seconds or not at all.
func (c *conn) Dial() error {
	if !c.usable() {
		time.Sleep(c.dials.Reserve().Delay())
	}
	return c.connect()
}

func (c *conn) connect() (err error) {
	if c.usable() {
		return nil
	}
	c.Close()
	ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
	defer cancel()
	server := c.Target[c.server]
	if c.client, err = c.transports[c.server].NewClientConn(ctx, server.Scheme, server.Address); err != nil {
		return err
	}
	c.lastUsed = time.Now()
	return nil
}

// fetch sends a request and, if it says so, follows redirects that stay on the server.
func (c *conn) fetch(ctx context.Context, s *session, r *request) (*profile.Response, error) {
	server := c.Target[c.server]
	at, err := url.Parse(server.Scheme + "://" + server.Host + r.target)
	if err != nil {
		return nil, selection.Errorf("the path is not valid") // err would quote captured values
	}
	location := ""
	for hop := 0; ; hop++ {
		response, err := c.exchange(ctx, s, r, at)
		if err != nil {
			return nil, err
		}
		next, redirected := c.redirect(at, response)
		if response.Location == "" {
			response.Location = location
		}
		if !r.follow || !redirected || hop == maxRedirects {
			return response, nil
		}
		at, location = next, response.Location
		if response.Status < http.StatusTemporaryRedirect {
			r = &request{method: http.MethodGet, header: r.header.Clone(), follow: true}
			r.header.Del("Content-Type")
		}
	}
}

func (c *conn) redirect(from *url.URL, r *profile.Response) (*url.URL, bool) {
	if r.Status/100 != 3 || r.Location == "" {
		return nil, false
	}
	to, err := from.Parse(r.Location)
	if err != nil {
		return nil, false
	}
	server, err := driver.ParseTarget([]string{to.Scheme + "://" + to.Host}, nil)
	return to, err == nil && to.Scheme == from.Scheme && strings.EqualFold(server[0].Address, c.Target[c.server].Address)
}

// exchange sends one request exactly once.
func (c *conn) exchange(ctx context.Context, s *session, r *request, at *url.URL) (*profile.Response, error) {
	c.sent.Add(1)
	if err := c.connect(); err != nil {
		return nil, err
	}
	c.reached = true
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	// The servers of one system share their sessions, so cookies are filed under the first.
	site := *at
	site.Scheme, site.Host = c.Target[0].Scheme, c.Target[0].Host
	out := r.outgoing(ctx, at, s.cookies.Cookies(&site))
	c.watch.sent(out, r.body)
	in, err := c.client.RoundTrip(out)
	if err == nil {
		c.buffer.Reset()
		_, err = c.buffer.ReadFrom(http.MaxBytesReader(nil, in.Body, maxReply))
		_ = in.Body.Close() // it was read to its end, or the connection is closed next
	}
	if c.lastUsed = time.Now(); err != nil || in.Close {
		c.Close()
	}
	if err != nil {
		return nil, err
	}
	s.cookies.SetCookies(&site, in.Cookies())
	response := &profile.Response{
		Status: in.StatusCode, Header: in.Header, Location: in.Header.Get("Location"),
		Body: decoded(c.buffer.String(), in.Header.Get("Content-Type")), Cookie: func(name string) string { return s.cookie(&site, name) },
	}
	c.watch.received(response, in.Cookies)
	return response, nil
}

func (r *request) outgoing(ctx context.Context, at *url.URL, cookies []*http.Cookie) *http.Request {
	out := (&http.Request{Method: r.method, URL: at, Host: r.header.Get("Host"), Header: make(http.Header, len(r.header)+2)}).WithContext(ctx)
	out.Header.Set("User-Agent", driver.UserAgent)
	for name, values := range r.header {
		out.Header[name] = values
	}
	for _, cookie := range cookies {
		out.AddCookie(cookie)
	}
	if r.body != "" {
		out.Body, out.ContentLength = io.NopCloser(strings.NewReader(r.body)), int64(len(r.body))
	}
	return out
}

// decoded converts a body from the character set that its header names.
func decoded(body, contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	if name := parameters["charset"]; name != "" && !strings.EqualFold(name, "utf-8") {
		if encoding, err := htmlindex.Get(name); err == nil {
			body, _ = encoding.NewDecoder().String(body) // decoders replace bad bytes, and do not fail
		}
	}
	return body
}
