package engine

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/store"
)

func isClosed(channel chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

// line is an engine whose batches do only what the test tells them. Use it in a synctest bubble.
type line struct {
	*Engine
	begun  chan begunBatch
	queued int
}

type begunBatch struct {
	*turn
	jobs   []int // numbered in order of arrival
	commit chan struct{}
}

func newLine(t *testing.T) *line {
	l := &line{begun: make(chan begunBatch, 8)}
	l.Engine = &Engine{Config: Config{Metrics: metrics.New(metrics.NewRegistry().Group(""))}, queue: make(chan *job, maxQueue), closing: make(chan struct{})}
	l.current.Store(&strategy{batchSize: maxBatch, slots: make(chan struct{}, batchSlots), unguarded: true, decide: func(batch []*job, turn *turn) error {
		b := begunBatch{turn: turn, commit: make(chan struct{})}
		for _, j := range batch {
			b.jobs = append(b.jobs, j.Capacity)
		}
		l.begun <- b
		select {
		case <-b.commit:
		case <-l.closing:
		}
		return nil
	}})
	l.running.Go(l.dispatch)
	t.Cleanup(l.Close)
	return l
}

func (l *line) arrive(n int) {
	for range n {
		j := &job{deadline: time.Now().Add(time.Hour), done: make(chan result, 1)}
		j.Capacity = l.queued
		l.queued++
		l.queue <- j
	}
}

// expectBatch checks that a batch has begun with n jobs, from the first-th on and in order.
func (l *line) expectBatch(t *testing.T, first, n int) begunBatch {
	t.Helper()
	if synctest.Wait(); len(l.begun) == 0 {
		t.Fatal("no batch began")
	}
	b := <-l.begun
	if len(b.jobs) != n || b.jobs[0] != first || !slices.IsSorted(b.jobs) {
		t.Fatalf("the batch has %v, want %d jobs from %d on", b.jobs, n, first)
	}
	return b
}

func (l *line) expectNoBatch(t *testing.T, when string) {
	t.Helper()
	if synctest.Wait(); len(l.begun) > 0 {
		t.Fatalf("a batch began %s", when)
	}
}

func TestASmallBatchGathersUntilTheOneBeforeHasItsTeachers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLine(t)
		l.arrive(1)
		first := l.expectBatch(t, 0, 1)
		l.arrive(3)
		first.Decided(store.Seats{})
		l.expectNoBatch(t, "before the first had its teachers")
		first.end()
		second := l.expectBatch(t, 1, 3)

		second.end()
		l.arrive(maxBatch + 1)
		l.expectNoBatch(t, "while two were committing")
		close(first.commit)
		l.expectBatch(t, 4, maxBatch)
	})
}

func TestALargeBatchStartsOnTheForecastAndLocksAfterTheOneBefore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLine(t)
		l.arrive(1)
		first := l.expectBatch(t, 0, 1)
		l.arrive(minAhead)
		l.expectNoBatch(t, "before the first was decided")
		first.Decided(store.Seats{Teachers: map[selection.TeacherID]selection.Teacher{"A": {Remain: 4}}})
		second := l.expectBatch(t, 1, minAhead)
		if got := second.Expected().Teachers["A"].Remain; got != 4 {
			t.Errorf("the forecast is %d seats", got)
		}

		mayLock := make(chan struct{})
		go func() { second.Await(); close(mayLock) }()
		if synctest.Wait(); isClosed(mayLock) {
			t.Error("the second batch may lock its teachers before the first")
		}
		close(first.commit) // it ends without having said that it has them, as after an error
		if synctest.Wait(); !isClosed(mayLock) {
			t.Error("the second batch waits for one that has ended")
		}
	})
}

func TestAForecastIsHandedOnOnlyByBatchesThatWorkAhead(t *testing.T) {
	first := newTurn(endedTurn())
	first.Decided(store.Seats{Teachers: map[selection.TeacherID]selection.Teacher{"A": {Remain: 4}, "B": {Remain: 4}}})
	second := newTurn(first)
	second.Decided(store.Seats{Teachers: map[selection.TeacherID]selection.Teacher{"B": {Remain: 3}}})
	plain := newTurn(second)
	if got := plain.Expected().Teachers; got["A"].Remain != 4 || got["B"].Remain != 3 {
		t.Errorf("the forecast is %v", got)
	}
	plain.end()
	if got := newTurn(plain).Expected().Teachers; len(got) > 0 {
		t.Errorf("after a batch in the plain order the forecast is %v", got)
	}
}
