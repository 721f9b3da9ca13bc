package proxy_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/proxy"
)

const timeout = 30 * time.Second

// echo is a server that sends back what it reads, behind a proxy.
type echo struct {
	*proxy.Proxy
	received atomic.Int64
}

func (e *echo) Write(data []byte) (int, error) {
	e.received.Add(int64(len(data)))
	return len(data), nil
}

func startEcho(t testing.TB) *echo {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	p, err := proxy.Start(listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	e := &echo{Proxy: p}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				_, _ = io.Copy(conn, io.TeeReader(conn, e))
			}()
		}
	}()
	return e
}

func (e *echo) dial(t testing.TB) *net.TCPConn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", e.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	must.Succeed(t, conn.SetDeadline(time.Now().Add(timeout)))
	return conn.(*net.TCPConn)
}

func roundTrip(conn net.Conn) error {
	if _, err := conn.Write([]byte{1}); err != nil {
		return err
	}
	_, err := conn.Read(make([]byte, 1))
	return err
}

func wantReset(t *testing.T, err error) {
	t.Helper()
	if err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("got %v, want a broken connection", err)
	}
}

// The stream is over 500 reads long: if their delays added up, it would miss
// the connection's deadline.
func TestDelayKeepsTheStreamAndDoesNotAddUp(t *testing.T) {
	const delay = 100 * time.Millisecond
	e := startEcho(t)
	e.SetDelay(delay)
	conn := e.dial(t)
	sent := make([]byte, 8<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)

	began := time.Now()
	must.Succeed(t, roundTrip(conn))
	if took := time.Since(began); took < delay {
		t.Errorf("a round trip took %v, want at least %v", took, delay)
	}
	go func() {
		_, _ = conn.Write(sent)
		_ = conn.CloseWrite()
	}()
	if got, err := io.ReadAll(conn); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("read %d bytes (%v), want the %d sent", len(got), err, len(sent))
	}
}

func TestStallHoldsBytesAndLosesNone(t *testing.T) {
	e := startEcho(t)
	conn := e.dial(t)
	e.SetStalled(true)
	must.Succeed(t, conn.SetReadDeadline(time.Now().Add(50*time.Millisecond)))
	if err := roundTrip(conn); !errors.Is(err, os.ErrDeadlineExceeded) || e.received.Load() != 0 {
		t.Fatalf("stalled round trip: %v, and the server read %d bytes", err, e.received.Load())
	}
	e.SetStalled(false)
	must.Succeed(t, conn.SetReadDeadline(time.Now().Add(timeout)))
	_, err := conn.Read(make([]byte, 1))
	must.Succeed(t, err)
}

func TestCutBreaksOnlyOpenConnections(t *testing.T) {
	e := startEcho(t)
	conn := e.dial(t)
	must.Succeed(t, roundTrip(conn))
	e.Cut()
	wantReset(t, roundTrip(conn))
	must.Succeed(t, roundTrip(e.dial(t)))
}

func TestDownBreaksNewConnectionsToo(t *testing.T) {
	e := startEcho(t)
	e.SetDown(true)
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", e.Addr())
	if err == nil { // the reset can arrive before the dial returns
		defer conn.Close()
		err = roundTrip(conn)
	}
	wantReset(t, err)
	e.SetDown(false)
	must.Succeed(t, roundTrip(e.dial(t)))
}

func TestDroppedReplyStillReachedTheServer(t *testing.T) {
	e := startEcho(t)
	e.DropReplies(3)
	conn := e.dial(t)
	must.Succeed(t, roundTrip(conn))
	must.Succeed(t, roundTrip(conn))
	wantReset(t, roundTrip(conn))
	if e.received.Load() != 3 || e.Dropped() != 1 {
		t.Errorf("the server read %d requests and %d replies were dropped, want 3 and 1", e.received.Load(), e.Dropped())
	}
}

func TestCloseEndsStalledAndDelayedConnections(t *testing.T) {
	e := startEcho(t)
	conn := e.dial(t)
	must.Succeed(t, roundTrip(conn))
	e.SetDelay(time.Hour)
	e.SetStalled(true)
	_, err := conn.Write([]byte{1})
	must.Succeed(t, err)
	must.Succeed(t, e.Close())
	wantReset(t, roundTrip(conn))
}

func BenchmarkRoundTrip(b *testing.B) {
	for _, delay := range []time.Duration{0, 3 * time.Millisecond} {
		b.Run(delay.String(), func(b *testing.B) {
			e := startEcho(b)
			e.SetDelay(delay)
			conn := e.dial(b)
			for b.Loop() {
				must.Succeed(b, roundTrip(conn))
			}
		})
	}
}
