package server

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/internal/panics"
)

// loadTimeout lets a large roster load even though its first callers give up.
const loadTimeout = 5 * time.Second

var errSlowDatabase = selection.Errorf("the database did not answer in time")

// refresher keeps a value that is read from the database. However many ask, it
// runs one load at a time, and those who wait share the next.
type refresher[Value any] struct {
	load   func(ctx context.Context, previous *Value) (*Value, error)
	latest atomic.Pointer[loaded[Value]]

	mu      sync.Mutex
	next    *loaded[Value] // not yet begun
	loading bool
}

type loaded[Value any] struct {
	value *Value
	err   error
	begun time.Time
	done  chan struct{}
}

// last is the latest value, however old, or nil before the first.
func (r *refresher[Value]) last() (value *Value, age time.Duration) {
	if latest := r.latest.Load(); latest != nil {
		return latest.value, time.Since(latest.begun)
	}
	return nil, 0
}

// within returns a value read no longer than maxAge before the call. With 0, it
// sees everything that was committed before the call.
func (r *refresher[Value]) within(maxAge time.Duration) (*Value, error) {
	if value, age := r.last(); value != nil && age < maxAge {
		return value, nil
	}
	next := r.request()
	select {
	case <-next.done:
		return next.value, next.err
	case <-time.After(engine.Timeout):
		return nil, errSlowDatabase
	}
}

// prefetch begins a load if the value is older than maxAge and none is under way.
func (r *refresher[Value]) prefetch(maxAge time.Duration) {
	if value, age := r.last(); value != nil && age < maxAge {
		return
	}
	r.mu.Lock()
	loading := r.loading
	r.mu.Unlock()
	if !loading {
		r.request()
	}
}

func (r *refresher[Value]) request() *loaded[Value] {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.next == nil {
		r.next = &loaded[Value]{done: make(chan struct{})}
	}
	if !r.loading {
		r.loading = true
		go r.loadWhileAsked()
	}
	return r.next
}

func (r *refresher[Value]) loadWhileAsked() {
	for {
		r.mu.Lock()
		next := r.next
		r.next, r.loading = nil, next != nil
		r.mu.Unlock()
		if next == nil {
			return
		}
		previous, _ := r.last()
		next.begun = time.Now()
		ctx, cancel := context.WithTimeout(context.Background(), loadTimeout)
		next.err = panics.Catch(func() (err error) {
			next.value, err = r.load(ctx, previous)
			return err
		})
		if next.err == nil {
			r.latest.Store(next)
		}
		cancel()
		close(next.done)
	}
}
