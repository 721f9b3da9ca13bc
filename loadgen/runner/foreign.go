package runner

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// What differs for a system without tokens: a request cannot be sent again to
// learn its result, so one with no clear answer stays unknown.

const (
	// enoughUnclear is how many unclear answers it takes to stop a storm before its end.
	enoughUnclear = 100
	// maxGateWait keeps a server with few workers from being blocked by clients that wait for each other.
	maxGateWait = time.Second
)

func (r *Runner) foreign() bool { return r.cohort.Foreign != nil }

func (s *storm) worthRetrying(op plan.Op, code history.Code) bool {
	return code.Retryable() && (!s.foreign() || !op.Decides() || !code.Unclear())
}

// clarity counts the answers that were understood and those that were not.
type clarity struct {
	clear, unclear atomic.Int64
	lastCause      atomic.Pointer[error]
}

// failure returns an error if most answers, and at least that many, were unclear.
func (c *clarity) failure(least int64) error {
	understood, unclear := c.clear.Load(), c.unclear.Load()
	if unclear < least || unclear <= understood {
		return nil
	}
	return selection.Errorf("%d of %d requests had no clear answer; the last: %w; `duoselect loadgen profile check` shows the replies", unclear, understood+unclear, *c.lastCause.Load())
}

func (s *storm) noteForeignAnswer(r *history.Request, reply driver.Reply) {
	switch {
	case r.Code.Unclear():
		s.clarity.lastCause.Store(&reply.Err)
		s.clarity.unclear.Add(1)
		if err := s.clarity.failure(enoughUnclear); err != nil {
			s.abort(err)
		}
		return
	case r.Op == plan.Select && r.Code == history.OK:
		s.latest[r.Student].update(history.Answer{State: history.Selected, Held: r.Teacher})
	case r.Op == plan.Withdraw && (r.Code == history.OK || r.Code == history.NotHeld):
		s.latest[r.Student].update(history.Answer{State: history.Init, Held: plan.Nobody})
	}
	if r.Code.Final() {
		s.clarity.clear.Add(1)
	}
}

// finishForeign judges the answers as a whole, and remembers the unclear ones, which may yet take effect in a later storm.
func (s *storm) finishForeign() {
	s.noteUnfinished(s.clarity.failure(1))
	s.record.Pending = s.pending
	known := map[history.Pending]bool{}
	for _, p := range s.pending {
		known[p] = true
	}
	for i := range s.record.Requests {
		r := &s.record.Requests[i]
		if !r.Op.Decides() || !r.Code.Unclear() {
			continue
		}
		if p := (history.Pending{Op: r.Op, StudentID: s.cohort.StudentID(r.Student), TeacherID: s.cohort.TeacherID(r.Teacher)}); !known[p] {
			s.pending, known[p] = append(s.pending, p), true
		}
	}
}

// releasedTogether holds each call of a burst at its deciding step until all have
// reached theirs, so that fetching a form first does not spread them out.
func releasedTogether(calls []call) []call {
	calls = slices.Clone(calls)
	var arrived atomic.Int64
	open := make(chan struct{})
	for i := range calls {
		calls[i].Ready = sync.OnceFunc(func() {
			if arrived.Add(1) == int64(len(calls)) {
				close(open)
			}
			select {
			case <-open:
			case <-time.After(maxGateWait):
			}
		})
	}
	return calls
}
