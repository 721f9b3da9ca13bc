// Package cache keeps one value that is costly to load and wanted by many callers.
package cache

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/panics"
)

// ErrSlow says that a caller stopped waiting. The load itself goes on.
var ErrSlow = selection.Errorf("the database did not answer in time")

// Cache runs one load at a time, in a goroutine of its own, and callers who
// wait share the next. A load that fails or panics leaves the last value in place.
type Cache[Value any] struct {
	timeout time.Duration
	load    func(ctx context.Context, previous *Value) (*Value, error)
	latest  atomic.Pointer[Load[Value]]

	mu      sync.Mutex
	next    *Load[Value] // not yet begun
	loading bool
}

// Load is one attempt to load the value.
type Load[Value any] struct {
	value *Value
	err   error
	begun time.Time
	done  chan struct{}
}

// New returns an empty cache. Each load gets timeout, and the last value or nil.
func New[Value any](timeout time.Duration, load func(ctx context.Context, previous *Value) (*Value, error)) *Cache[Value] {
	return &Cache[Value]{timeout: timeout, load: load}
}

// Set gives a new cache its first value.
func (c *Cache[Value]) Set(value *Value) {
	c.latest.Store(&Load[Value]{value: value, begun: time.Now()})
}

// Last is the latest value, or nil before the first. Its age counts from when its load began.
func (c *Cache[Value]) Last() (value *Value, age time.Duration) {
	if latest := c.latest.Load(); latest != nil {
		return latest.value, time.Since(latest.begun)
	}
	return nil, 0
}

// Get returns a value younger than maxAge, and waits up to wait for one. With a
// maxAge of 0, the value reflects everything that was committed before the call.
func (c *Cache[Value]) Get(maxAge, wait time.Duration) (*Value, error) {
	if value, age := c.Last(); value != nil && age < maxAge {
		return value, nil
	}
	c.mu.Lock()
	next := c.request()
	c.mu.Unlock()
	return next.Wait(wait)
}

// Prefetch begins a load and returns it. It returns nil if the value is younger
// than maxAge or a load is under way.
func (c *Cache[Value]) Prefetch(maxAge time.Duration) *Load[Value] {
	if value, age := c.Last(); value != nil && age < maxAge {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loading {
		return nil
	}
	return c.request()
}

// Wait returns the load's result, or ErrSlow if that takes longer than limit.
func (l *Load[Value]) Wait(limit time.Duration) (*Value, error) {
	select {
	case <-l.done:
		return l.value, l.err
	case <-time.After(limit):
		return nil, ErrSlow
	}
}

// request returns the next load to begin. The caller holds the lock.
func (c *Cache[Value]) request() *Load[Value] {
	if c.next == nil {
		c.next = &Load[Value]{done: make(chan struct{})}
	}
	if !c.loading {
		c.loading = true
		go c.loadWhileRequested()
	}
	return c.next
}

func (c *Cache[Value]) loadWhileRequested() {
	for current := c.takeNext(); current != nil; {
		previous, _ := c.Last()
		current.begun = time.Now()
		ctx, cancel := context.WithTimeout(context.Background(), c.timeout)
		current.err = panics.Catch(func() (err error) {
			current.value, err = c.load(ctx, previous)
			return err
		})
		cancel()
		if current.err == nil {
			c.latest.Store(current)
		}
		// Callers wake only after takeNext, so that their next Prefetch does not find this load under way.
		done := current.done
		current = c.takeNext()
		close(done)
	}
}

func (c *Cache[Value]) takeNext() *Load[Value] {
	c.mu.Lock()
	defer c.mu.Unlock()
	next := c.next
	c.next, c.loading = nil, next != nil
	return next
}
