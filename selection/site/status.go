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
	// A count takes from a rush as much as several hundred seats do, so there it stands this long.
	countAgeInRush = 8 * time.Second
)

type count struct {
	status query.Status
	cohort selection.Cohort
}

// Status counts the cohort's progress. It never gives a count from before a change to the round or the rosters.
func (s *Site) Status() (query.Status, error) {
	last, age := s.counts.Last()
	if last == nil || last.cohort != s.Cohort() || age >= countMaxAge {
		return statusOf(s.counts.Get(Exact, scanTimeout))
	}
	if s.inRush() && age < countAgeInRush {
		return last.status, nil
	}
	if load := s.counts.Prefetch(Exact); load != nil {
		if fresh, err := load.Wait(countWait); !errors.Is(err, cache.ErrSlow) {
			return statusOf(fresh, err)
		}
	}
	return last.status, nil
}

func statusOf(c *count, err error) (query.Status, error) {
	if err != nil {
		return query.Status{}, err
	}
	return c.status, nil
}

func (s *Site) loadCount(ctx context.Context, _ *count) (_ *count, err error) {
	c := &count{cohort: s.Cohort()}
	c.status, err = s.Query.Status(ctx)
	return c, err
}
