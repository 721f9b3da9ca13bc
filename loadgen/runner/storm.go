package runner

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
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
	clarity     clarity
	tokens      atomic.Uint32
	visited     atomic.Int64
	lastDecided atomic.Int64   // when a decision last had a final answer
	latest      []latestAnswer // by student

	mu        sync.Mutex // guards unsettled and record.Lists
	unsettled []call
}

func (r *Runner) newStorm(p plan.Plan, shape plan.Shape) *storm {
	return &storm{
		Runner: r, plan: p, shape: shape, start: time.Now(), latest: make([]latestAnswer, len(r.cohort.Students)),
		record: &history.Storm{Plan: p, Shape: shape, Lists: map[history.Token][]plan.Teacher{}},
	}
}

func (s *storm) now() time.Duration { return time.Since(s.start) }

func (s *storm) sleepUntil(ctx context.Context, moment time.Duration) bool {
	return driver.Sleep(ctx, moment-s.now())
}

// closes is the best guess at the moment of the deadline.
func (s *storm) closes() time.Duration { return (s.record.Closes.From + s.record.Closes.To) / 2 }

// run sends the plan, and returns why it stopped early, if it did.
func (s *storm) run(parent context.Context, fault *Fault) error {
	ctx, abort := context.WithCancelCause(parent)
	defer abort(nil)
	s.abort = abort
	s.runVisits(ctx, s.plan.Setup, phase{})
	if s.plan.Ranked {
		s.sleepUntil(ctx, s.record.Closes.To)
	}
	s.race(ctx, fault)
	if parent.Err() != nil {
		return selection.Refusef("it was interrupted")
	}
	return context.Cause(ctx)
}

func (s *storm) race(ctx context.Context, fault *Fault) {
	var background sync.WaitGroup
	sending, stop := context.WithCancel(ctx)
	race := phase{repeats: s.plan.Duration > 0 || s.plan.Office != nil}
	if s.plan.Duration > 0 {
		defer time.AfterFunc(s.plan.Duration, stop).Stop()
		s.auditing.Go(func() { s.auditMidStorm(sending) })
	}
	if s.shape.Pace.Open() && !s.plan.Timed() {
		race.pacer = newPacer(s.shape.Pace)
		background.Go(func() { race.pacer.run(sending, s) })
	}
	if fault != nil {
		race.injector = s.newInjector(fault)
		background.Go(func() { race.injector.run(sending) })
	}
	if s.plan.Office != nil {
		background.Go(func() { s.runOffice(sending, race.injector); stop() })
	}
	s.runVisits(sending, s.plan.Race, race)
	stop()
	background.Wait()
}

// auditMidStorm audits once under full load, when a false finding is most likely.
func (s *storm) auditMidStorm(ctx context.Context) {
	// Another system's tables need not agree with each other until it has settled.
	if s.foreign() || !driver.Sleep(ctx, s.plan.Duration/2) {
		return
	}
	// A fault may keep this audit from answering. The verdict rests on the final one.
	if audit, err := s.driver.Audit(ctx); err == nil {
		s.record.MidStorm = audit.Findings
	}
}

// A phase is how a list of visits is driven. The zero value sends each once, as fast as clients come free.
type phase struct {
	repeats  bool
	pacer    *pacer
	injector *injector
}

// runVisits shares the visits among as many clients as the connections allow.
func (s *storm) runVisits(ctx context.Context, visits []plan.Visit, how phase) {
	width := 1
	for _, visit := range visits {
		width = max(width, visit.Width())
	}
	s.runClients(min(len(visits), max(1, s.shape.Clients/width)), func(c *client, i int) bool {
		if ctx.Err() != nil || i >= len(visits) && !how.repeats {
			return false
		}
		c.pacer = how.pacer
		how.injector.admit(ctx, i)
		c.visit(ctx, visits[i%len(visits)])
		how.injector.finished()
		s.visited.Add(1)
		return true
	})
}

// runClients hands the numbers from 0 up to n clients, each until work returns false.
func (s *storm) runClients(n int, work func(*client, int) bool) {
	var next atomic.Int64
	var clients sync.WaitGroup
	for number := range n {
		clients.Go(func() {
			c := &client{storm: s, number: number}
			defer c.close()
			for more := true; more; {
				more = work(c, int(next.Add(1)-1))
			}
		})
	}
	clients.Wait()
}

// settle sends every token that has no final answer again, until it has one or the timeout passes.
func (s *storm) settle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	pending := slices.Clone(s.unsettled)
	s.runClients(min(len(pending), s.shape.Clients), func(c *client, i int) bool {
		if i >= len(pending) || ctx.Err() != nil {
			return false
		}
		c.connection(0).sendWithRetries(ctx, pending[i], unscheduled)
		return true
	})
}
