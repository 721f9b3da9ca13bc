package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A client makes one visit at a time, on as many connections as that needs.
type client struct {
	*storm
	number      int
	connections []*connection
	pacer       *pacer

	begun bool  // the visit has had its first turn
	first *call // the visit's first decision, for Resend
}

// connection returns the client's nth connection. Neighbouring ones go to different servers.
func (c *client) connection(n int) *connection {
	for len(c.connections) <= n {
		c.connections = append(c.connections, &connection{storm: c.storm, conn: c.driver.Conn(c.number + len(c.connections))})
	}
	return c.connections[n]
}

func (c *client) close() {
	for _, each := range c.connections {
		each.conn.Close()
	}
}

func (c *client) visit(ctx context.Context, steps plan.Visit) {
	c.begun, c.first = false, nil
	for len(steps) > 0 && ctx.Err() == nil {
		burst := steps.Burst()
		steps = steps[len(burst):]
		switch step := burst[0]; {
		case step.Op == plan.Resend:
			c.resend(ctx, step)
		case !step.Op.Decides():
			c.connection(0).sendWithRetries(ctx, plainCall(step), c.turn(ctx, 1))
		case step.Op == plan.Select && len(burst) == 1:
			c.tryEachWish(ctx, step)
		default:
			c.decide(ctx, burst)
		}
	}
}

func (c *client) tryEachWish(ctx context.Context, step plan.Step) {
	for ; len(step.Teachers) > 0; step.Teachers = step.Teachers[wishesSent(step):] {
		if code := c.decide(ctx, plan.Visit{step}); code != history.Full && code != history.NotEligible {
			return
		}
	}
}

// decide finds a token for each step, sends all their copies at once, and returns the first's answer.
func (c *client) decide(ctx context.Context, burst plan.Visit) history.Code {
	var decisions []call
	for _, step := range burst {
		if decision, ok := c.decision(step); ok {
			decisions = append(decisions, decision)
		}
	}
	if len(decisions) == 0 || !c.foreign() && !c.fetchTokens(ctx, decisions) {
		return history.NoReply
	}
	if c.first == nil {
		c.first = &decisions[0]
	}
	return c.sendBurst(ctx, decisions, burst[0].At)
}

// fetchTokens reports whether every decision got one. A person has at most one
// spare, so those who send several decisions at once ask for the others.
func (c *client) fetchTokens(ctx context.Context, decisions []call) bool {
	var lacking []*call
	for i := range decisions {
		if secret := c.spareOf(decisions[i].Sender()).take(); secret != "" {
			c.giveToken(&decisions[i], secret)
		} else {
			lacking = append(lacking, &decisions[i])
		}
	}
	if len(lacking) > 0 {
		due := c.turn(ctx, len(lacking))
		c.inParallel(len(lacking), func(i int, on *connection) { on.fetchToken(ctx, lacking[i], due) })
	}
	return !slices.ContainsFunc(decisions, func(decision call) bool { return decision.tokenNumber == 0 })
}

func (c *client) resend(ctx context.Context, step plan.Step) {
	if c.first == nil {
		return
	}
	again := *c.first
	again.copies = max(step.Copies, 1)
	// Swap connections, so that another server gets the repeat.
	c.connection(1)
	c.connections[0], c.connections[1] = c.connections[1], c.connections[0]
	c.sendBurst(ctx, []call{again}, step.At)
}

func (c *client) sendBurst(ctx context.Context, decisions []call, at *time.Duration) history.Code {
	calls := decisions
	for _, decision := range decisions {
		for range decision.copies - 1 {
			calls = append(calls, decision)
		}
	}
	if len(calls) > 1 {
		// A failure to connect happens again when the request is sent, and is recorded then.
		c.inParallel(len(calls), func(_ int, on *connection) { _ = on.conn.Dial() })
		if c.foreign() {
			calls = releasedTogether(calls)
		}
	}
	due := c.turn(ctx, len(calls))
	if at != nil {
		due = max(0, c.closes()+*at)
		c.sleepUntil(ctx, due)
	}
	if len(calls) == 1 {
		return c.connection(0).sendWithRetries(ctx, calls[0], due).Code
	}
	var first history.Code
	c.inParallel(len(calls), func(i int, on *connection) {
		if reply := on.sendWithRetries(ctx, calls[i], due); i == 0 {
			first = reply.Code
		}
	})
	return first
}

func (c *client) turn(ctx context.Context, requests int) time.Duration {
	due := c.pacer.turn(ctx, requests, c.begun)
	c.begun = true
	return due
}

// inParallel runs do on n connections and waits for them all.
func (c *client) inParallel(n int, do func(int, *connection)) {
	if n == 1 {
		do(0, c.connection(0))
		return
	}
	var all sync.WaitGroup
	for i := range n {
		on := c.connection(i)
		all.Go(func() { do(i, on) })
	}
	all.Wait()
}
