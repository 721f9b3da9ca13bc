package runner

import (
	"context"
	"errors"
	"math/rand/v2"
	"syscall"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// Storms come back sooner than Retry-After asks, to keep the pressure on.
const (
	firstBackoff    = 10 * time.Millisecond
	inFlightBackoff = 200 * time.Millisecond
	maxBackoff      = time.Second
)

// overloadFactor multiplies the timeout while other requests are being
// decided, since the service is then overloaded and not down.
const overloadFactor = 10

// A connection sends one client's calls, retries them and records every attempt.
type connection struct {
	*storm
	conn driver.Conn
	// sending is the call as the driver sees it. Kept here, it costs no allocation.
	sending driver.Call
}

// fetchToken gives the decision a token, unless the storm is stopping.
func (c *connection) fetchToken(ctx context.Context, decision *call, due time.Duration) {
	sender := decision.Sender()
	reply := c.sendWithRetries(ctx, newCall(plan.FetchToken, sender.Student, sender.Teacher), due)
	if reply.Code == history.OK {
		c.giveToken(decision, reply.Token)
	}
}

func (s *storm) giveToken(decision *call, secret string) {
	decision.Token, decision.tokenNumber = secret, history.Token(s.tokens.Add(1))
	if len(decision.List) > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.record.Lists[decision.tokenNumber] = decision.List
	}
}

// sendWithRetries sends the call until it has an answer. A decision that is given up on is left to be settled.
func (c *connection) sendWithRetries(ctx context.Context, call call, due time.Duration) driver.Reply {
	if ctx.Err() != nil {
		return driver.Coded(history.NoReply)
	}
	began := c.now()
	reply := c.send(ctx, &call, due)
	for pause := firstBackoff; c.worthRetrying(call.Op, reply.Code); pause = min(2*pause, maxBackoff) {
		if err := c.reasonToGiveUp(call.Op, reply, began); err != nil {
			c.abort(err)
		}
		if !driver.Sleep(ctx, backoff(reply.Code, pause)) {
			c.leaveUnsettled(call)
			break
		}
		reply = c.send(ctx, &call, unscheduled)
	}
	return reply
}

// backoff suits the pause to the answer, and spreads the clients out.
func backoff(code history.Code, pause time.Duration) time.Duration {
	switch code {
	case history.RateLimited:
		pause = maxBackoff
	case history.InFlight:
		pause = min(pause, inFlightBackoff)
	}
	return pause/2 + rand.N(pause/2)
}

func (c *connection) reasonToGiveUp(op plan.Op, reply driver.Reply, began time.Duration) error {
	now := c.now()
	waited, stalled := (now - began).Round(time.Millisecond), now-time.Duration(c.lastDecided.Load())
	switch {
	case errors.Is(reply.Err, syscall.EMFILE) || errors.Is(reply.Err, syscall.ENFILE):
		return selection.Refusef("too few file descriptors: raise `ulimit -n`, or lower --clients")
	case waited < c.timeout, stalled < c.timeout && waited < overloadFactor*c.timeout:
		return nil
	case reply.Err != nil:
		return selection.Refusef("a %s request had no answer for %s: %w", op, waited, reply.Err)
	}
	return selection.Refusef("a %s request still got %s (HTTP %d) after %s", op, reply.Code, reply.Status, waited)
}

func (c *connection) leaveUnsettled(call call) {
	if call.tokenNumber != 0 {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.unsettled = append(c.unsettled, call)
	}
}

// send makes one attempt and records it.
func (c *connection) send(ctx context.Context, call *call, due time.Duration) driver.Reply {
	r := history.Request{
		Op: call.Op, Student: call.Student, Teacher: call.Teacher, From: call.From, Token: call.tokenNumber,
		Server: uint8(c.conn.Server()), Sent: c.now(),
	}
	if r.Scheduled = min(due, r.Sent); due == unscheduled {
		r.Scheduled = r.Sent
	}
	time.Sleep(c.shape.Latency / 2)
	c.sending = call.Call
	reply := c.conn.Do(ctx, &c.sending)
	time.Sleep(c.shape.Latency / 2)
	r.Answered, r.Answer, r.Status, r.Replayed = c.now(), reply.Answer, uint16(reply.Status), reply.Replayed
	c.log.add(&r)
	if reply.Token != "" && r.Op != plan.FetchToken {
		c.spareOf(call.Sender()).keep(reply.Token)
	}
	if r.Op.Decides() {
		c.noteDecision(&r)
		if c.foreign() {
			c.noteForeignAnswer(&r, reply)
		}
	}
	if reply.Fatal {
		c.abort(reply.Err)
	}
	return reply
}

func (s *storm) noteDecision(r *history.Request) {
	s.latest[r.Student].update(r.Answer)
	if r.Code.Final() {
		s.lastDecided.Store(int64(r.Answered))
	}
}
