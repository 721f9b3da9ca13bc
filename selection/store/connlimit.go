package store

import (
	"context"
	"io"
	"net"
	"sync"
	"syscall"
	"time"

	"github.com/duoselect/duoselect/selection"
)

const (
	// deadPeerTimeout ends the wait for a machine that no longer acknowledges anything.
	deadPeerTimeout = 5 * time.Second
	// A server that has this much to say is not stuck, and stops when its reader goes.
	maxDrainedBytes = 1 << 20
)

// connLimit bounds a pool's connections as MySQL counts them. A client that gives up
// on a commit leaves MySQL's thread waiting, so a connection keeps its slot until MySQL
// has closed it too. Each address has its own slots: a stuck server must not hold up a failover.
type connLimit struct {
	size  int
	mu    sync.Mutex
	slots map[string]chan struct{}
}

func newConnLimit(size int) *connLimit {
	return &connLimit{size: size, slots: map[string]chan struct{}{}}
}

func (l *connLimit) take(ctx context.Context, address string) (release func(), err error) {
	l.mu.Lock()
	slots, known := l.slots[address]
	if !known {
		slots = make(chan struct{}, l.size)
		l.slots[address] = slots
	}
	l.mu.Unlock()
	select {
	case slots <- struct{}{}:
		return sync.OnceFunc(func() { <-slots }), nil
	case <-ctx.Done():
		return func() {}, selection.Errorf("MySQL has not finished with any of %d earlier connections: %w", l.size, ctx.Err())
	}
}

func (l *connLimit) dial(ctx context.Context, network, address string) (net.Conn, error) {
	release := func() {}
	dialer := net.Dialer{
		FallbackDelay:   -1, // a name's addresses are tried one at a time
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: deadPeerTimeout, Interval: time.Second, Count: 5},
		ControlContext: func(ctx context.Context, _, resolved string, _ syscall.RawConn) (err error) {
			release()
			release, err = l.take(ctx, resolved)
			return err
		},
	}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		release()
		return nil, err
	}
	return &limitedConn{conn.(*net.TCPConn), release}, nil
}

// limitedConn is a connection with a slot.
type limitedConn struct {
	*net.TCPConn
	release func()
}

// Close returns at once. A copy of the socket stays behind, to learn when MySQL is done.
func (c *limitedConn) Close() error {
	socket, err := c.File()
	if err != nil {
		c.release()
		return c.TCPConn.Close()
	}
	err = c.TCPConn.Close()
	go func() {
		defer c.release()
		defer socket.Close()
		if conn, err := net.FileConn(socket); err == nil {
			awaitPeerClose(conn.(*net.TCPConn))
		}
	}()
	return err
}

// awaitPeerClose ignores errors: each means that the connection is gone.
func awaitPeerClose(conn *net.TCPConn) {
	defer conn.Close()
	limitRetransmission(conn)
	_ = conn.CloseWrite()
	_, _ = io.CopyN(io.Discard, conn, maxDrainedBytes)
}
