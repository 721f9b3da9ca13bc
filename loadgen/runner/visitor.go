package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A visitor is one client. It makes one visit at a time, on as many connections as that needs.
type visitor struct {
	*storm
	number int
	lanes  []*lane
	pacer  *pacer

	begun bool   // the visit has had its first turn
	first errand // the visit's first decision, for Resend
}

// lane returns the client's nth connection. Neighbouring lanes go to different servers.
func (v *visitor) lane(n int) *lane {
	for len(v.lanes) <= n {
		v.lanes = append(v.lanes, &lane{storm: v.storm, conn: v.target.Conn(v.number+len(v.lanes), requestTimeout)})
	}
	return v.lanes[n]
}

func (v *visitor) hangUp() {
	for _, l := range v.lanes {
		l.conn.Close()
	}
}

func (v *visitor) visit(ctx context.Context, steps plan.Visit) {
	v.begun, v.first = false, errand{}
	for len(steps) > 0 && ctx.Err() == nil {
		volley := steps.Volley()
		steps = steps[len(volley):]
		switch step := volley[0]; {
		case step.Op == plan.Resend:
			v.resend(ctx, step)
		case !step.Op.Decides():
			l := v.lane(0)
			l.pursue(ctx, l.lookUp(step), v.turn(ctx, 1))
		case step.Op == plan.Select && len(volley) == 1:
			v.workDownWishes(ctx, step)
		default:
			v.decide(ctx, volley)
		}
	}
}

func (v *visitor) workDownWishes(ctx context.Context, step plan.Step) {
	for ; len(step.Teachers) > 0; step.Teachers = step.Teachers[1:] {
		if code := v.decide(ctx, plan.Visit{step}); code != history.Full && code != history.NotEligible {
			return
		}
	}
}

// decide fetches a token for each step, sends all their copies at once, and returns the first's answer.
func (v *visitor) decide(ctx context.Context, volley plan.Visit) history.Code {
	var decisions []errand
	for _, step := range volley {
		if e, ok := v.decision(step); ok {
			decisions = append(decisions, e)
		}
	}
	if len(decisions) == 0 {
		return history.NoReply
	}
	due := v.turn(ctx, len(decisions))
	v.atOnce(len(decisions), func(i int, l *lane) { l.fetchToken(ctx, &decisions[i], due) })
	if slices.ContainsFunc(decisions, func(e errand) bool { return e.request.Token == 0 }) {
		return history.NoReply
	}
	if v.first.request.Token == 0 {
		v.first = decisions[0]
	}
	return v.fire(ctx, decisions, volley[0].At)
}

func (v *visitor) resend(ctx context.Context, step plan.Step) {
	if again := v.first; again.request.Token != 0 {
		again.copies = max(step.Copies, 1)
		// The connection that sent it first would ask the same server.
		v.lane(1)
		v.lanes[0], v.lanes[1] = v.lanes[1], v.lanes[0]
		v.fire(ctx, []errand{again}, step.At)
	}
}

func (v *visitor) fire(ctx context.Context, decisions []errand, at *time.Duration) history.Code {
	shots := decisions
	for _, e := range decisions {
		for range e.copies - 1 {
			shots = append(shots, e)
		}
	}
	if len(shots) > 1 {
		// A failure here happens again, on the record, when the request is sent.
		v.atOnce(len(shots), func(_ int, l *lane) { _ = l.conn.Connect() })
	}
	due := v.turn(ctx, len(shots))
	if at != nil {
		due = max(0, v.closes()+*at)
		v.sleepUntil(ctx, due)
	}
	var first history.Code
	v.atOnce(len(shots), func(i int, l *lane) {
		if code := l.pursue(ctx, shots[i], due); i == 0 {
			first = code
		}
	})
	return first
}

func (v *visitor) turn(ctx context.Context, requests int) time.Duration {
	due := v.pacer.turn(ctx, requests, v.begun)
	v.begun = true
	return due
}

// atOnce runs do on n lanes and waits for them all.
func (v *visitor) atOnce(n int, do func(int, *lane)) {
	if n == 1 {
		do(0, v.lane(0))
		return
	}
	var all sync.WaitGroup
	for i := range n {
		l := v.lane(i)
		all.Go(func() { do(i, l) })
	}
	all.Wait()
}
