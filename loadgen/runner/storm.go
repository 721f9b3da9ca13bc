package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A storm is one plan being run.
type storm struct {
	*Runner
	plan   plan.Plan
	shape  plan.Shape
	record *history.Storm
	start  time.Time
	abort  context.CancelCauseFunc
	// auditing is not waited for before settling: a slow audit would count as storm time.
	auditing sync.WaitGroup

	log         requestLog
	tokens      atomic.Uint32
	visited     atomic.Int64
	lastDecided atomic.Int64 // when a decision last had a final answer
	beliefs     []belief     // by student

	mu        sync.Mutex // guards unsettled and record.Lists
	unsettled []errand
}

func (r *Runner) newStorm(p plan.Plan, shape plan.Shape) *storm {
	return &storm{
		Runner: r, plan: p, shape: shape, start: time.Now(), beliefs: make([]belief, len(r.cohort.Students)),
		record: &history.Storm{Plan: p, Shape: shape, Lists: map[history.Token][]plan.Teacher{}},
	}
}

func (s *storm) now() time.Duration { return time.Since(s.start) }

func (s *storm) sleepUntil(ctx context.Context, moment time.Duration) bool {
	return sleep(ctx, moment-s.now())
}

// closes is the best guess at the moment of the deadline.
func (s *storm) closes() time.Duration { return (s.record.Closes.From + s.record.Closes.To) / 2 }

// blow sends the plan, and returns why it stopped early, if it did.
func (s *storm) blow(parent context.Context, fault *Fault) error {
	ctx, abort := context.WithCancelCause(parent)
	defer abort(nil)
	s.abort = abort
	s.runVisits(ctx, s.plan.Setup, phase{})
	if s.plan.Ranked {
		s.sleepUntil(ctx, s.record.Closes.To)
	}
	s.race(ctx, fault)
	if parent.Err() != nil {
		return errors.New("it was interrupted")
	}
	return context.Cause(ctx)
}

func (s *storm) race(ctx context.Context, fault *Fault) {
	var beside sync.WaitGroup
	sending, stop := context.WithCancel(ctx)
	race := phase{repeats: s.plan.Duration > 0}
	if race.repeats {
		defer time.AfterFunc(s.plan.Duration, stop).Stop()
		s.auditing.Go(func() { s.auditMeanwhile(sending) })
	}
	if s.shape.Pace.Open() && !s.plan.Timed() {
		race.pacer = newPacer(s.shape.Pace)
		beside.Go(func() { race.pacer.run(sending, s) })
	}
	if fault != nil {
		race.striker = s.newStriker(fault)
		beside.Go(func() { race.striker.run(sending) })
	}
	s.runVisits(sending, s.plan.Race, race)
	stop()
	beside.Wait()
}

// auditMeanwhile audits once under full load, when a false finding is most likely.
func (s *storm) auditMeanwhile(ctx context.Context) {
	if !sleep(ctx, s.plan.Duration/2) {
		return
	}
	// A fault may keep this audit from answering. The verdict rests on the final one.
	if audit, err := s.audit(ctx); err == nil {
		s.record.Meanwhile = audit.Findings
	}
}

// A phase is how a list of visits is driven. The zero value sends each once, as fast as clients come free.
type phase struct {
	repeats bool
	pacer   *pacer
	striker *striker
}

// runVisits shares the visits among as many clients as the connections allow.
func (s *storm) runVisits(ctx context.Context, visits []plan.Visit, how phase) {
	width := 1
	for _, visit := range visits {
		width = max(width, visit.Width())
	}
	s.share(min(len(visits), max(1, s.shape.Clients/width)), func(v *visitor, i int) bool {
		if ctx.Err() != nil || i >= len(visits) && !how.repeats {
			return false
		}
		v.pacer = how.pacer
		how.striker.admit(ctx, i)
		v.visit(ctx, visits[i%len(visits)])
		how.striker.finished()
		s.visited.Add(1)
		return true
	})
}

// share hands the numbers from 0 up to n clients, each until work returns false.
func (s *storm) share(n int, work func(*visitor, int) bool) {
	var next atomic.Int64
	var clients sync.WaitGroup
	for seat := range n {
		clients.Go(func() {
			v := &visitor{storm: s, number: seat}
			defer v.hangUp()
			for more := true; more; {
				more = work(v, int(next.Add(1)-1))
			}
		})
	}
	clients.Wait()
}

// settle sends every token that has no final answer again, until it has one or patience runs out.
func (s *storm) settle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	pending := slices.Clone(s.unsettled)
	s.share(min(len(pending), s.shape.Clients), func(v *visitor, i int) bool {
		if i >= len(pending) || ctx.Err() != nil {
			return false
		}
		v.lane(0).pursue(ctx, pending[i], unscheduled)
		return true
	})
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
