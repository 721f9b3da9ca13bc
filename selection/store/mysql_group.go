package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/wait"
)

// askInterval is most of the time between a new primary taking writes and the pools going to it.
const askInterval = 200 * time.Millisecond

// group follows the primary of a replication group, by asking every host all the time.
// It only finds the way: what keeps answers true is that a deposed primary cannot commit.
type group struct {
	hosts   []string
	stop    context.CancelFunc
	asking  sync.WaitGroup
	settled chan struct{} // closed once the first answers are enough to go on

	mu       sync.Mutex
	opinions []opinion
	primary  int
	// term ends when the primary is deposed, and with it every connection to that host.
	term    context.Context
	endTerm context.CancelFunc
}

// followGroup returns once it has found the primary. The group follows it until close.
func followGroup(ctx context.Context, address mysqlAddress) (*group, error) {
	g := &group{hosts: address.hosts, settled: make(chan struct{}), opinions: make([]opinion, len(address.hosts)), primary: nobody}
	g.term, g.endTerm = context.WithCancel(context.Background())
	asking, stop := context.WithCancel(context.WithoutCancel(ctx))
	g.stop = stop
	settle := sync.OnceFunc(func() { close(g.settled) })
	for i, host := range g.hosts {
		member := mysqlAddress{Config: configFor(address.Config, host)}
		member.DBName = "" // it may not exist yet
		g.asking.Go(func() { g.keepAsking(asking, i, member, settle) })
	}
	select {
	case <-g.settled:
	case <-ctx.Done():
	}
	_, _, err := g.current()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

func (g *group) keepAsking(ctx context.Context, i int, member mysqlAddress, settle func()) {
	pool := memberPool.open(member, nil)
	defer pool.Close()
	for {
		if g.hear(i, askThrough(ctx, pool)) {
			settle()
		}
		if !wait.For(ctx, askInterval) {
			return
		}
	}
}

// hear takes one host's opinion, and reports whether there is no need to wait for more.
func (g *group) hear(i int, o opinion) (enough bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.opinions[i] = o
	chosen, confirmed := elect(g.opinions, g.primary)
	if chosen != g.primary {
		g.endTerm()
		g.primary = chosen
		g.term, g.endTerm = context.WithCancel(context.Background())
	}
	return confirmed || !slices.ContainsFunc(g.opinions, func(o opinion) bool { return !o.heard })
}

// current returns the primary and its term, or says what each host said.
func (g *group) current() (host string, term context.Context, _ error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.primary != nobody {
		return g.hosts[g.primary], g.term, nil
	}
	var said []selection.Text
	for i, o := range g.opinions {
		if refusal := refusalIn(o.err); refusal != nil {
			return "", nil, unusableError{refusal}
		}
		said = append(said, selection.Textf("%s: %s", g.hosts[i], o.describe()))
	}
	return "", nil, unusableError{selection.Errorf(
		"none of the database's hosts is a replication group's primary. An election takes some seconds; servers that are not a group are named one at a time\n%s", selection.Lines(said))}
}

func (g *group) close() {
	if g != nil {
		g.stop()
		g.asking.Wait()
		g.endTerm()
	}
}

// connector sends session's connections to the primary. With no group it is session itself.
func (g *group) connector(session sessionConnector) driver.Connector {
	if g == nil {
		return session
	}
	return primaryConnector{session, g}
}

type primaryConnector struct {
	sessionConnector
	group *group
}

func (c primaryConnector) Connect(ctx context.Context) (driver.Conn, error) {
	host, term, err := c.group.current()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	defer context.AfterFunc(term, cancel)()
	session, dial := c.sessionConnector, c.config.DialFunc
	session.config = configFor(c.config, host)
	session.config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return closedWith(term, conn.(*limitedConn)), nil
	}
	conn, err := session.Connect(ctx)
	if err != nil {
		return nil, unusableError{err}
	}
	// The host may have restarted since it was last asked, and be writable outside its group.
	if o := askMember(ctx, conn); !o.leads() {
		deposed := selection.Errorf("%s is no longer the primary: %s", host, o.describe())
		return nil, unusableError{errors.Join(deposed, conn.Close())}
	}
	return conn, nil
}

// termConn is closed when its term ends, so that nothing waits for a deposed primary or reads from it.
type termConn struct {
	*limitedConn
	closeOnce func() error
	detach    func() bool
}

func closedWith(term context.Context, conn *limitedConn) *termConn {
	closeOnce := sync.OnceValue(conn.Close)
	return &termConn{conn, closeOnce, context.AfterFunc(term, func() { _ = closeOnce() })}
}

func (c *termConn) Close() error {
	c.detach()
	return c.closeOnce()
}
