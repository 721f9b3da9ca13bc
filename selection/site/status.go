package site

import (
	"context"
	"errors"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/cache"
	"github.com/duoselect/duoselect/selection/query"
)

// A count reads the whole cohort, and is slow at the height of a rush. A caller
// who has waited countWait for one gets the last, if that is under countMaxAge old.
const (
	countWait   = 100 * time.Millisecond
	countMaxAge = 15 * time.Second
)

// Progress is how far the cohort has come, and what repairs have done to it.
type Progress struct {
	query.Status
	Repairs []query.Event
}

type count struct {
	status Progress
	cohort selection.Cohort
}

// Status counts the cohort's progress. It never gives a count from before a step of the office.
func (s *Site) Status() (Progress, error) {
	last, age := s.counts.Last()
	if last == nil || last.cohort != s.Cohort() || age >= countMaxAge {
		return statusOf(s.counts.Get(Exact, scanTimeout))
	}
	if load := s.counts.Prefetch(Exact); load != nil {
		if fresh, err := load.Wait(countWait); !errors.Is(err, cache.ErrSlow) {
			return statusOf(fresh, err)
		}
	}
	return last.status, nil
}

func statusOf(c *count, err error) (Progress, error) {
	if err != nil {
		return Progress{}, err
	}
	return c.status, nil
}

func (s *Site) loadCount(ctx context.Context, _ *count) (_ *count, err error) {
	c := &count{cohort: s.Cohort()}
	if c.status.Status, err = s.Query.Status(ctx); err != nil {
		return c, err
	}
	c.status.Repairs, err = s.Query.Repairs(ctx)
	return c, err
}
