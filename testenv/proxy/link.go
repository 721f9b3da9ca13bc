package proxy

import (
	"bytes"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Together these bound what one connection holds: beyond them the sender waits.
const (
	readSize       = 16 << 10
	chunksInFlight = 128
)

// link is one client's connection and the matching one to the server.
type link struct {
	proxy          *Proxy
	client, server net.Conn
	// asked is set by a request and cleared by the next bytes from the server,
	// which tells where a reply begins in any protocol.
	asked     atomic.Bool
	first     atomic.Value // the first request, as a string
	broken    chan struct{}
	breakOnce sync.Once
}

// chunk is bytes on their way to the client or, with err set, the end of the
// server's connection, which must arrive after them.
type chunk struct {
	data []byte
	err  error
	due  time.Time
}

func (l *link) run() {
	inFlight := make(chan chunk, chunksInFlight)
	var copiers sync.WaitGroup
	copiers.Go(l.forwardRequests)
	copiers.Go(func() { l.collectReplies(inFlight) })
	l.deliverReplies(inFlight)
	copiers.Wait()
	_ = l.client.Close()
	_ = l.server.Close()
}

func (l *link) forwardRequests() {
	buffer := make([]byte, readSize)
	for {
		n, err := l.client.Read(buffer)
		if n > 0 {
			l.asked.Store(true)
			if l.first.Load() == nil {
				l.first.Store(string(buffer[:n]))
			}
		}
		if !l.pass(l.server, buffer[:n], err) {
			return
		}
	}
}

func (l *link) collectReplies(inFlight chan<- chunk) {
	defer close(inFlight)
	buffer := make([]byte, readSize)
	for {
		n, err := l.server.Read(buffer)
		if n > 0 && l.asked.Swap(false) && l.proxy.dropsNextReply() {
			l.reset()
			return
		}
		due := time.Now().Add(time.Duration(l.proxy.delay.Load()))
		select {
		case inFlight <- chunk{data: bytes.Clone(buffer[:n]), err: err, due: due}:
		case <-l.broken:
			return
		}
		if err != nil {
			return
		}
	}
}

func (l *link) deliverReplies(inFlight <-chan chunk) {
	for p := range inFlight {
		if wait := time.Until(p.due); wait > 0 {
			select {
			case <-time.After(wait):
			case <-l.broken:
				return
			}
		}
		if !l.pass(l.client, p.data, p.err) {
			return
		}
	}
}

// pass hands one read's result to the other side, after any stall, and
// reports whether more can follow.
func (l *link) pass(to net.Conn, data []byte, readErr error) bool {
	first, _ := l.first.Load().(string)
	if stall := l.proxy.stall.Load(); stall != nil && strings.Contains(first, stall.mark) {
		select {
		case <-stall.resumed:
		case <-l.broken:
			return false
		}
	}
	_, writeErr := to.Write(data)
	switch {
	case writeErr == nil && readErr == nil:
		return true
	case writeErr == nil && errors.Is(readErr, io.EOF):
		closeWrite(to)
	default:
		l.reset()
	}
	return false
}

func (l *link) reset() {
	l.breakOnce.Do(func() {
		close(l.broken)
		reset(l.client)
		reset(l.server)
	})
}

// reset closes with RST, as a failed network does, and leaves no TIME_WAIT.
func reset(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}

func closeWrite(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.CloseWrite()
	}
}
