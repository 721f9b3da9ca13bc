package native

import (
	"bufio"
	"crypto/tls"
	"net"
	"strconv"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/selection/api"
)

const (
	dialTimeout = 5 * time.Second
	// A connection idle for longer is replaced: the server may have closed it,
	// and the request lost on it would be blamed on the server.
	maxIdle  = 4 * time.Second
	maxReply = 1 << 30 // an audit lists every student
	readSize = 16 << 10
)

// A request is one call of the API. Its route follows the API's prefix.
type request struct {
	method, route  string
	session, token string
	body           []byte
	acceptGzip     bool
	etag           string
}

// A response is borrowed from a pool. Nothing that it returns is valid after release.
type response struct{ *fasthttp.Response }

func (r response) release() { fasthttp.ReleaseResponse(r.Response) }

// An httpConn writes one request and reads one response. It has no pool and no
// retry, so nothing is ever sent that the history does not show.
type httpConn struct {
	*Driver
	server      int
	readTimeout time.Duration
	socket      net.Conn
	reader      *bufio.Reader
	renewed     time.Time // when the deadline was last moved
	out         []byte
}

func (d *Driver) httpConn(n int, timeout time.Duration) *httpConn {
	return &httpConn{Driver: d, server: n % len(d.target), readTimeout: timeout}
}

func (c *httpConn) Server() int { return c.server }

// failOver turns to the next server, as a load balancer would.
func (c *httpConn) failOver() {
	c.Close()
	c.server = (c.server + 1) % len(c.target)
}

func (c *httpConn) Close() {
	if c.socket != nil {
		_ = c.socket.Close() // nothing is buffered, so nothing can be lost
		c.socket = nil
	}
}

func (c *httpConn) Dial() error {
	idle := time.Since(c.renewed)
	if c.socket == nil || idle > maxIdle {
		c.Close()
		if err := c.openSocket(); err != nil {
			return err
		}
	} else if idle < min(c.readTimeout/10, maxIdle/4) {
		return nil // moving the deadline for every request would cost a timer update each
	}
	c.renewed = time.Now()
	return c.socket.SetDeadline(c.renewed.Add(c.readTimeout))
}

func (c *httpConn) openSocket() (err error) {
	s, dialer := &c.target[c.server], &net.Dialer{Timeout: dialTimeout, KeepAlive: -1}
	var socket net.Conn
	if s.TLS != nil {
		socket, err = tls.DialWithDialer(dialer, "tcp", s.Address, s.TLS)
	} else if socket, err = dialer.Dial("tcp", s.Address); err == nil {
		socket, err = withRawCalls(socket.(*net.TCPConn))
	}
	if err == nil {
		c.socket, c.reader = socket, bufio.NewReaderSize(socket, readSize)
	}
	return err
}

func (c *httpConn) roundTrip(r *request) (response, error) {
	c.sent.Add(1)
	err := c.Dial()
	if err == nil {
		c.out = r.appendTo(c.out[:0], &c.target[c.server])
		_, err = c.socket.Write(c.out)
	}
	var in response
	if err == nil {
		in, err = c.receive()
	}
	if err != nil || in.ConnectionClose() {
		c.Close()
	}
	return in, err
}

// receive borrows a response only once the reply has begun. All connections then share a few, which stay in the processor's cache.
func (c *httpConn) receive() (response, error) {
	if _, err := c.reader.Peek(1); err != nil {
		return response{}, err
	}
	in := response{fasthttp.AcquireResponse()}
	if err := in.ReadLimitBody(c.reader, maxReply); err != nil {
		in.release()
		return response{}, err
	}
	return in, nil
}

func (r *request) appendTo(b []byte, s *driver.Server) []byte {
	b = appendAll(b, r.method, " ", s.Path, api.Prefix, r.route, " HTTP/1.1\r\nHost: ", s.Host, "\r\nUser-Agent: "+driver.UserAgent+"\r\n")
	if r.session != "" {
		b = appendAll(b, "Authorization: Bearer ", r.session, "\r\n")
	}
	if r.token != "" {
		b = appendAll(b, api.HeaderToken, ": ", r.token, "\r\n")
	}
	if r.acceptGzip {
		b = append(b, "Accept-Encoding: gzip\r\n"...)
	}
	if r.etag != "" {
		b = appendAll(b, "If-None-Match: ", r.etag, "\r\n")
	}
	if r.method == fasthttp.MethodPost {
		b = append(b, "Content-Type: application/json\r\nContent-Length: "...)
		b = append(strconv.AppendInt(b, int64(len(r.body)), 10), "\r\n"...)
	}
	return append(append(b, "\r\n"...), r.body...)
}

func appendAll(b []byte, parts ...string) []byte {
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}
