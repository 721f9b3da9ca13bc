package cache_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/duoselect/duoselect/selection/internal/cache"
	"github.com/duoselect/duoselect/selection/internal/panics"
)

// counting is a cache whose loads take a second each, and give their own number.
func counting(before func(load int) error) *cache.Cache[int] {
	loads := 0
	return cache.New(time.Minute, func(context.Context, *int) (*int, error) {
		loads++
		time.Sleep(time.Second)
		return new(loads), before(loads)
	})
}

func succeed(int) error { return nil }

func expect(t *testing.T, c *cache.Cache[int], maxAge time.Duration, want int) {
	t.Helper()
	if got, err := c.Get(maxAge, time.Hour); err != nil || *got != want {
		t.Errorf("got %v, %v; want load %d", got, err, want)
	}
}

func TestCallersWhoArriveDuringALoadShareTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := counting(succeed)
		c.Prefetch(0)
		synctest.Wait()
		if c.Prefetch(0) != nil {
			t.Error("a prefetch began a second load")
		}
		var callers sync.WaitGroup
		for range 10 {
			callers.Go(func() { expect(t, c, 0, 2) })
		}
		callers.Wait()
	})
}

func TestAValueAgesFromTheStartOfItsLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := counting(succeed)
		expect(t, c, time.Hour, 1)
		expect(t, c, time.Second+1, 1)
		if c.Prefetch(time.Second+1) != nil {
			t.Error("a fresh value was prefetched")
		}
		expect(t, c, time.Second, 2)
	})
}

func TestALoadOutlivesItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := counting(succeed)
		if _, err := c.Get(0, time.Millisecond); !errors.Is(err, cache.ErrSlow) {
			t.Errorf("got %v", err)
		}
		time.Sleep(time.Second)
		expect(t, c, time.Hour, 1)
	})
}

func TestAPanicInASharedLoadFailsOnlyThatLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := counting(func(load int) error {
			if load == 2 {
				panic("a bug")
			}
			return nil
		})
		expect(t, c, 0, 1)
		_, err := c.Get(0, time.Hour)
		if _, panicked := errors.AsType[*panics.Error](err); !panicked {
			t.Errorf("the load reported %v", err)
		}
		expect(t, c, time.Hour, 1)
		expect(t, c, 0, 3)
	})
}
