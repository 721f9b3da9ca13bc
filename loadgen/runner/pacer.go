package runner

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/loadgen/plan"
)

// unscheduled marks a request that is due whenever it is sent.
const unscheduled = time.Duration(-1)

// A pacer hands out turns at the times that a pace sets. A turn that nobody is
// free to take keeps its time, so a stall shows in the latency of all it delayed.
type pacer struct {
	pace plan.Pace
	next atomic.Int64
	// Visits under way come first, so that only as many are open as the rate needs.
	underWay, beginning chan time.Duration
}

func newPacer(pace plan.Pace) *pacer {
	return &pacer{pace: pace, underWay: make(chan time.Duration), beginning: make(chan time.Duration)}
}

func (p *pacer) run(ctx context.Context, s *storm) {
	for start := s.now(); ; {
		due := start + p.pace.At(p.next.Add(1)-1)
		if !s.sleepUntil(ctx, due) {
			return
		}
		select {
		case p.underWay <- due:
			continue
		default:
		}
		select {
		case p.underWay <- due:
		case p.beginning <- due:
		case <-ctx.Done():
		}
	}
}

// turn waits until n requests may go at once, and returns when they were due.
func (p *pacer) turn(ctx context.Context, n int, begun bool) time.Duration {
	if p == nil {
		return unscheduled
	}
	turns := p.beginning
	if begun {
		turns = p.underWay
	}
	select {
	case due := <-turns:
		p.next.Add(int64(n - 1))
		return due
	case <-ctx.Done():
		return unscheduled
	}
}
