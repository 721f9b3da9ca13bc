package client

import (
	"bufio"
	"crypto/tls"
	"net"
	"strconv"
	"time"

	"github.com/valyala/fasthttp"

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

// A Call is a request. Route follows the API's prefix.
type Call struct {
	Method, Route  string
	Session, Token string
	Body           []byte
	// Skim accepts a compressed body, which the caller will not read, and revalidates ETag.
	Skim bool
	ETag string
}

// A Reply is valid until the next call on its connection.
type Reply struct {
	Status   int
	Body     []byte
	ETag     []byte
	Replayed bool
}

// A Conn is one connection, dialled when it is first needed. It is not safe for concurrent use.
type Conn struct {
	target  *Target
	server  int
	timeout time.Duration
	socket  net.Conn
	reader  *bufio.Reader
	renewed time.Time // when the deadline was last moved
	request []byte
	reply   fasthttp.Response
}

// Conn returns a connection to the nth server, counting round and round.
func (t *Target) Conn(n int, timeout time.Duration) *Conn {
	return &Conn{target: t, server: n % len(t.servers), timeout: timeout}
}

// Server is the server that the next call goes to.
func (c *Conn) Server() int { return c.server }

// FailOver turns to the next server, as a load balancer would.
func (c *Conn) FailOver() {
	c.Close()
	c.server = (c.server + 1) % len(c.target.servers)
}

// Close closes the socket. A later call dials again.
func (c *Conn) Close() {
	if c.socket != nil {
		_ = c.socket.Close() // nothing is buffered, so nothing can be lost
		c.socket = nil
	}
}

// Connect makes sure of a socket, so that a volley is not spread out by dialling.
func (c *Conn) Connect() error {
	idle := time.Since(c.renewed)
	if c.socket == nil || idle > maxIdle {
		c.Close()
		if err := c.dial(); err != nil {
			return err
		}
	} else if idle < min(c.timeout/10, maxIdle/4) {
		return nil // moving the deadline for every request would cost a timer update each
	}
	c.renewed = time.Now()
	return c.socket.SetDeadline(c.renewed.Add(c.timeout))
}

func (c *Conn) dial() (err error) {
	s, dialer := &c.target.servers[c.server], &net.Dialer{Timeout: dialTimeout, KeepAlive: -1}
	var socket net.Conn
	if s.tls != nil {
		socket, err = tls.DialWithDialer(dialer, "tcp", s.address, s.tls)
	} else {
		socket, err = dialer.Dial("tcp", s.address)
	}
	if err == nil {
		c.socket, c.reader = socket, bufio.NewReaderSize(socket, readSize)
	}
	return err
}

// Do sends the call exactly once.
func (c *Conn) Do(call *Call) (Reply, error) {
	c.target.sent.Add(1)
	err := c.Connect()
	if err == nil {
		c.request = call.appendTo(c.request[:0], &c.target.servers[c.server])
		_, err = c.socket.Write(c.request)
	}
	if err == nil {
		err = c.reply.ReadLimitBody(c.reader, maxReply)
	}
	if err != nil {
		c.Close()
		return Reply{}, err
	}
	if c.reply.ConnectionClose() {
		c.Close()
	}
	return Reply{
		Status: c.reply.StatusCode(), Body: c.reply.Body(), ETag: c.reply.Header.Peek(fasthttp.HeaderETag),
		Replayed: string(c.reply.Header.Peek(api.HeaderReplayed)) == "true",
	}, nil
}

func (call *Call) appendTo(b []byte, s *server) []byte {
	b = appendAll(b, call.Method, " ", s.prefix, call.Route, " HTTP/1.1\r\nHost: ", s.host, "\r\nUser-Agent: duoselect-loadgen\r\n")
	if call.Session != "" {
		b = appendAll(b, "Authorization: Bearer ", call.Session, "\r\n")
	}
	if call.Token != "" {
		b = appendAll(b, api.HeaderToken, ": ", call.Token, "\r\n")
	}
	if call.Skim {
		b = append(b, "Accept-Encoding: gzip\r\n"...)
	}
	if call.ETag != "" {
		b = appendAll(b, "If-None-Match: ", call.ETag, "\r\n")
	}
	if call.Method == fasthttp.MethodPost {
		b = append(b, "Content-Type: application/json\r\nContent-Length: "...)
		b = append(strconv.AppendInt(b, int64(len(call.Body)), 10), "\r\n"...)
	}
	return append(append(b, "\r\n"...), call.Body...)
}

func appendAll(b []byte, parts ...string) []byte {
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}
