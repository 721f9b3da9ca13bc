package web

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/panics"
	"github.com/duoselect/duoselect/selection/query"
)

// A count reads the whole cohort, and is slow at the height of a rush. An overview
// that has waited countWait for one shows the last, if that is under countMaxAge old.
const (
	countWait   = 100 * time.Millisecond
	countMaxAge = 15 * time.Second
)

type count struct {
	status query.Status
	err    error
	cohort selection.Cohort
	began  time.Time
}

type countCache struct {
	latest  atomic.Pointer[count]
	running atomic.Int32
}

func (v *visit) status() (query.Status, error) {
	var giveUp <-chan time.Time // never, unless there is something else to show
	last := v.counts.latest.Load()
	if last != nil && last.cohort == v.cohort && time.Since(last.began) < countMaxAge {
		if v.counts.running.Load() > 0 {
			return last.status, nil
		}
		giveUp = time.After(countWait)
	}
	fresh := make(chan *count, 1)
	go func(p *pages, cohort selection.Cohort) { fresh <- p.count(cohort) }(v.pages, v.cohort)
	select {
	case c := <-fresh:
		return c.status, c.err
	case <-giveUp:
		return last.status, nil
	}
}

// count outlives the visit that asked for it.
func (p *pages) count(cohort selection.Cohort) *count {
	p.counts.running.Add(1)
	defer p.counts.running.Add(-1)
	ctx, cancel := context.WithTimeout(context.Background(), officeTimeout)
	defer cancel()
	c := &count{cohort: cohort, began: time.Now()}
	c.err = panics.Catch(func() (err error) {
		c.status, err = p.Query.Status(ctx)
		return err
	})
	if c.err == nil {
		p.counts.latest.Store(c)
	}
	return c
}
