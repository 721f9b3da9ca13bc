package store

import (
	"context"
	"database/sql"
	"io"
	"maps"
	"net"
	"slices"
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
	pool    *sql.DB
	maxSize int
	budget  *Budget // nil if the size is always maxSize

	mu    sync.Mutex
	size  int
	open  map[string]int // by address
	freed chan struct{}  // closed and replaced when there may be room
}

// apply puts pool under the limit. Call it before the first connection.
func (l *connLimit) apply(pool *sql.DB) {
	l.pool, l.open, l.freed = pool, map[string]int{}, make(chan struct{})
	if l.budget == nil {
		l.resize(l.maxSize)
	} else {
		l.resize(reservedPerPool)
	}
}

// resize also tells the pool, so that a caller beyond the limit waits there for
// any connection, and not in dial for a new one.
func (l *connLimit) resize(size int) {
	l.size = size
	l.pool.SetMaxOpenConns(size)
	l.pool.SetMaxIdleConns(size)
}

// adjust keeps one slot beyond those in use, so that the pool can grow within
// its budget. The caller holds the lock.
func (l *connLimit) adjust() {
	if l.budget != nil {
		inUse := slices.Max(slices.Collect(maps.Values(l.open)))
		l.resize(l.budget.exchange(l, l.size, min(max(inUse+1, reservedPerPool), l.maxSize)))
	}
	close(l.freed)
	l.freed = make(chan struct{})
}

func (l *connLimit) askAgain() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.adjust()
}

func (l *connLimit) release(address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open[address]--
	l.adjust()
}

func (l *connLimit) take(ctx context.Context, address string) (release func(), err error) {
	for {
		l.mu.Lock()
		size, freed, hasRoom := l.size, l.freed, l.open[address] < l.size
		if hasRoom {
			l.open[address]++
			l.adjust()
		}
		l.mu.Unlock()
		if hasRoom {
			return sync.OnceFunc(func() { l.release(address) }), nil
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return func() {}, selection.Errorf("MySQL has not finished with any of %d earlier connections: %w", size, ctx.Err())
		}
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
		go c.release() // the pool may be closing this connection for resize, which holds the lock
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
