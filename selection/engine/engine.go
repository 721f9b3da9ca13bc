// Package engine takes requests for decisions from a queue, through the guard,
// to the store. Nothing is answered before it is committed.
package engine

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	// Timeout is how long a caller waits before getting Busy. Its decision may
	// still commit; the receipt then settles the retry.
	Timeout  = 1500 * time.Millisecond
	maxQueue = 8192
)

// Config is what an engine works with. Redis may be nil.
type Config struct {
	Store   *store.Store
	Guard   *guard.Guard
	Redis   *guard.Redis
	Metrics *metrics.Metrics
	Log     *slog.Logger
}

// Engine decides requests with its current strategy.
type Engine struct {
	Config
	queue      chan *job
	strategies map[selection.Strategy]*strategy
	current    atomic.Pointer[strategy]
	aheadFrom  atomic.Int64 // when batches may work ahead again, in Unix nanoseconds
	locked     lockedRows
	closing    chan struct{}
	running    sync.WaitGroup
	errorLog   rate.Sometimes // an outage fails every batch, and one line a second says so
	// Panics have a limit of their own, so that other errors cannot hide one.
	panicLog rate.Sometimes
}

// Answer is an outcome, and what the caller should do next.
type Answer struct {
	selection.Outcome
	RetryAfter time.Duration
}

// job is one request on its way through the engine.
type job struct {
	selection.Command
	deadline time.Time
	answer   Answer // Busy until something better is known
	done     chan result
	timer    *time.Timer
}

// result is how the engine hands a job back to its caller.
type result int

const (
	answered result = iota
	setAside        // it needs a locked row, and is to be queued again once that is free
)

var jobs = sync.Pool{New: func() any { return &job{done: make(chan result, 1), timer: time.NewTimer(Timeout)} }}

var busy = Answer{Outcome: selection.Outcome{Code: selection.Busy}}

// New starts an engine on the batch strategy.
func New(config Config) *Engine {
	e := &Engine{Config: config, queue: make(chan *job, maxQueue), closing: make(chan struct{}), errorLog: rate.Sometimes{Interval: time.Second}}
	e.panicLog.Interval = time.Second
	e.strategies = e.newStrategies()
	e.current.Store(e.strategies[selection.Batch])
	e.Metrics.GaugeFunc("queue_depth", "Requests waiting for a transaction.", func() float64 { return float64(len(e.queue)) })
	e.Metrics.GaugeFunc("locked_rows", "Teachers and records whose requests wait for another transaction's lock.", func() float64 { return float64(e.locked.count()) })
	e.running.Go(e.dispatch)
	return e
}

// Strategy is the strategy in use.
func (e *Engine) Strategy() selection.Strategy { return e.current.Load().name }

// SetStrategy applies to requests not yet begun; those begun end as they began.
func (e *Engine) SetStrategy(name selection.Strategy, cohort selection.Cohort) error {
	if err := name.Check(cohort, e.Redis != nil); err != nil {
		return selection.Refusef("cannot use the strategy %q: %w", name, err)
	}
	e.current.Store(e.strategies[name])
	return nil
}

// Submit answers cmd within Timeout of its arrival. A full queue is Busy at once.
// A command that needs a locked row waits outside the queue until the row is free.
func (e *Engine) Submit(cmd *selection.Command) Answer {
	j := jobs.Get().(*job)
	j.Command, j.deadline, j.answer = *cmd, cmd.At.Add(Timeout), busy
	j.timer.Reset(time.Until(j.deadline))
	for e.locked.await(j) && e.enqueue(j) {
		select {
		case <-j.timer.C:
			return busy // j is still the engine's, so it is not reused
		case result := <-j.done:
			if result == answered {
				return j.recycle()
			}
		}
	}
	return j.recycle()
}

func (e *Engine) enqueue(j *job) bool {
	select {
	case e.queue <- j:
		return true
	default:
		return false
	}
}

// recycle returns the job's answer, and keeps its memory for another request.
func (j *job) recycle() Answer {
	answer := j.answer
	j.timer.Stop()
	jobs.Put(j)
	return answer
}

// Close waits for transactions under way. Call it once every Submit has returned.
func (e *Engine) Close() {
	close(e.closing)
	e.running.Wait()
}
