package runner

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection"
)

// A Fault is damage to do in mid-storm.
type Fault struct {
	Name string
	// Lasts is about how long Inject keeps the damage up.
	Lasts time.Duration
	// MustBite is set if Inject records its injections, of which a request must feel one.
	MustBite bool
	// Inject does the damage, and returns once it has been undone.
	Inject func(context.Context, Strike) error
}

// An injector makes sure that there is load before, during and after a fault,
// though a small storm would be over in less time than the fault lasts.
type injector struct {
	storm         *storm
	fault         *Fault
	third         int
	visited       atomic.Int64
	due           chan struct{}
	started, over chan struct{}
	startedAt     time.Duration
}

func (s *storm) newInjector(fault *Fault) *injector {
	s.record.Fault = &history.Fault{Name: fault.Name, MustBite: fault.MustBite}
	return &injector{
		storm: s, fault: fault, third: len(s.plan.Race) / 3,
		due: make(chan struct{}), started: make(chan struct{}), over: make(chan struct{}),
	}
}

func (j *injector) run(ctx context.Context) {
	defer close(j.over)
	if !j.wait(ctx) {
		return
	}
	s := j.storm
	j.startedAt = s.now()
	close(j.started)
	// Whatever happens to the storm, the damage must be undone for it to be settled and audited.
	err := j.fault.Inject(context.WithoutCancel(ctx), Strike{s})
	s.record.Fault.Span = history.Span{From: j.startedAt, To: s.now()}
	if err != nil {
		s.abort(selection.Refusef("%s could not be made and undone: %w", j.fault.Name, err))
	}
}

func (j *injector) wait(ctx context.Context) bool {
	const beforeTheClose = 20 * time.Millisecond
	switch s := j.storm; {
	case s.plan.Duration > 0:
		return driver.Sleep(ctx, s.plan.Duration/3)
	case s.plan.Timed():
		return s.sleepUntil(ctx, s.closes()-beforeTheClose)
	case j.third == 0:
		return true
	}
	select {
	case <-j.due:
		return true
	case <-ctx.Done():
		return false
	}
}

// finished counts a visit. The fault is due when half of the first third are over.
func (j *injector) finished() {
	if j != nil && j.visited.Add(1) == int64(j.third+1)/2 {
		close(j.due)
	}
}

// admit lets the first third of the visits go at once, the second in waves
// while the fault lasts, and the last when it should be over.
func (j *injector) admit(ctx context.Context, visit int) {
	const waves = 8
	if j == nil || visit < j.third || j.storm.plan.Duration > 0 || j.storm.plan.Office != nil || j.storm.plan.Timed() || j.storm.shape.Pace.Open() {
		return
	}
	select {
	case <-j.started:
		wave := min(waves, (visit-j.third)*waves/max(j.third, 1))
		j.storm.sleepUntil(ctx, j.startedAt+j.fault.Lasts*time.Duration(wave)/waves)
	case <-ctx.Done():
	}
}
