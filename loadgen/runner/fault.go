package runner

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
)

// A Fault is damage to do in mid-storm.
type Fault struct {
	Name string
	// Lasts is about how long Strike keeps the damage up.
	Lasts time.Duration
	// Strike does the damage, and returns once it has been undone.
	Strike func(context.Context) error
}

// A striker makes sure that there is load before, during and after a fault,
// though a small storm would be over in less time than the fault lasts.
type striker struct {
	storm    *storm
	fault    *Fault
	third    int
	visited  atomic.Int64
	due      chan struct{}
	struck   chan struct{}
	struckAt time.Duration
}

func (s *storm) newStriker(fault *Fault) *striker {
	s.record.Fault = &history.Fault{Name: fault.Name}
	return &striker{storm: s, fault: fault, third: len(s.plan.Race) / 3, due: make(chan struct{}), struck: make(chan struct{})}
}

func (k *striker) run(ctx context.Context) {
	if !k.wait(ctx) {
		return
	}
	s := k.storm
	k.struckAt = s.now()
	close(k.struck)
	// Whatever happens to the storm, the damage must be undone for it to be settled and audited.
	err := k.fault.Strike(context.WithoutCancel(ctx))
	s.record.Fault.Span = history.Span{From: k.struckAt, To: s.now()}
	if err != nil {
		s.abort(fmt.Errorf("%s could not be made and undone: %w", k.fault.Name, err))
	}
}

func (k *striker) wait(ctx context.Context) bool {
	const beforeTheClose = 20 * time.Millisecond
	switch s := k.storm; {
	case s.plan.Duration > 0:
		return sleep(ctx, s.plan.Duration/3)
	case s.plan.Timed():
		return s.sleepUntil(ctx, s.closes()-beforeTheClose)
	case k.third == 0:
		return true
	}
	select {
	case <-k.due:
		return true
	case <-ctx.Done():
		return false
	}
}

// finished counts a visit. The fault is due when half of the first third are over.
func (k *striker) finished() {
	if k != nil && k.visited.Add(1) == int64(k.third+1)/2 {
		close(k.due)
	}
}

// admit lets the first third of the visits go at once, the second in waves
// while the fault lasts, and the last when it should be over.
func (k *striker) admit(ctx context.Context, visit int) {
	const waves = 8
	if k == nil || visit < k.third || k.storm.plan.Duration > 0 || k.storm.plan.Timed() || k.storm.shape.Pace.Open() {
		return
	}
	select {
	case <-k.struck:
		wave := min(waves, (visit-k.third)*waves/max(k.third, 1))
		k.storm.sleepUntil(ctx, k.struckAt+k.fault.Lasts*time.Duration(wave)/waves)
	case <-ctx.Done():
	}
}
