// Package proxy is a TCP proxy on loopback whose link can be slowed, stalled,
// cut, or made to lose replies while connections are open.
package proxy

import (
	"context"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// acceptPause lets connections close when file descriptors have run out.
const acceptPause = 10 * time.Millisecond

// Proxy forwards connections to one upstream address. Its methods are safe to
// call at any time from any goroutine.
type Proxy struct {
	upstream string
	listener net.Listener
	shutDown context.CancelFunc
	running  sync.WaitGroup

	delay     atomic.Int64
	dropEvery atomic.Int64
	replies   atomic.Int64
	dropped   atomic.Int64
	stall     atomic.Pointer[stall] // nil while bytes flow

	mu    sync.Mutex
	down  bool
	links map[*link]struct{}
}

// stall holds the connections whose first request contains mark, until resumed is closed.
type stall struct {
	mark    string
	resumed chan struct{}
}

// Start listens on a loopback port and forwards to upstream, a host:port.
func Start(upstream string) (*Proxy, error) {
	ctx, cancel := context.WithCancel(context.Background())
	var config net.ListenConfig
	listener, err := config.Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		cancel()
		return nil, fmt.Errorf("start a proxy to %s: %w", upstream, err)
	}
	p := &Proxy{upstream: upstream, listener: listener, shutDown: cancel, links: map[*link]struct{}{}}
	p.running.Go(func() { p.accept(ctx) })
	return p, nil
}

// Addr is the host:port that clients connect to.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// SetDelay makes every round trip take d longer. Each chunk is delayed from
// its own arrival, so the delay does not add up.
func (p *Proxy) SetDelay(d time.Duration) { p.delay.Store(int64(d)) }

// SetStalled holds all bytes in both directions, or lets them go on.
func (p *Proxy) SetStalled(stalled bool) {
	if stalled {
		p.StallThoseWith("")
	} else if ended := p.stall.Swap(nil); ended != nil {
		close(ended.resumed)
	}
}

// StallThoseWith is SetStalled(true) for only the connections whose first request
// contains mark, such as the name of the account that signs in.
func (p *Proxy) StallThoseWith(mark string) {
	p.stall.CompareAndSwap(nil, &stall{mark, make(chan struct{})})
}

// DropReplies loses every nth reply: upstream gets the request and answers,
// but the client's connection is reset instead. Zero turns it off.
func (p *Proxy) DropReplies(n int) { p.dropEvery.Store(int64(n)) }

// Dropped counts the replies lost so far.
func (p *Proxy) Dropped() int64 { return p.dropped.Load() }

// Cut resets every open connection.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		l.reset()
	}
}

// SetDown resets every connection, open or new, until it is switched back.
func (p *Proxy) SetDown(down bool) {
	p.mu.Lock()
	p.down = down
	p.mu.Unlock()
	if down {
		p.Cut()
	}
}

// Close ends every connection and stops listening.
func (p *Proxy) Close() error {
	p.shutDown()
	err := p.listener.Close()
	p.SetDown(true)
	p.running.Wait()
	return err
}

func (p *Proxy) accept(ctx context.Context) {
	for ctx.Err() == nil {
		client, err := p.listener.Accept()
		if err != nil {
			time.Sleep(acceptPause)
			continue
		}
		p.running.Go(func() { p.serve(ctx, client) })
	}
}

func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	var dialer net.Dialer
	server, err := dialer.DialContext(ctx, "tcp", p.upstream)
	if err != nil {
		reset(client)
		return
	}
	l := &link{proxy: p, client: client, server: server, broken: make(chan struct{})}
	if !p.admit(l) {
		l.reset()
		return
	}
	defer p.forget(l)
	l.run()
}

func (p *Proxy) admit(l *link) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.down {
		p.links[l] = struct{}{}
	}
	return !p.down
}

func (p *Proxy) forget(l *link) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.links, l)
}

func (p *Proxy) dropsNextReply() bool {
	n := p.dropEvery.Load()
	if n <= 0 || p.replies.Add(1)%n != 0 {
		return false
	}
	p.dropped.Add(1)
	return true
}
