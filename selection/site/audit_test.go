package site

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/cache"
	"github.com/duoselect/duoselect/selection/query"
)

// These run in goroutines of their own, which the server's recovery does not reach.
func TestAPanicBehindTheOverviewIsAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		withoutStore := newSite(Config{
			Log:      slog.New(slog.DiscardHandler),
			Findings: func(context.Context) ([]selection.Text, error) { panic("a bug") },
		})
		withoutStore.view.Set(new(View))
		if got := withoutStore.LatestAudit(false); !got.Failed {
			t.Errorf("the audit gave %+v", got)
		}
		if got, err := withoutStore.Status(); err == nil {
			t.Errorf("the count gave %+v", got)
		}
	})
}

func TestASlowAuditIsFollowedByALongPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const takes = 2 * time.Second
		var audits atomic.Int32
		s := newSite(Config{Findings: func(context.Context) ([]selection.Text, error) {
			audits.Add(1)
			time.Sleep(takes)
			return nil, nil
		}})
		s.repairs = noRepairs
		if got := s.LatestAudit(false); !got.At.IsZero() {
			t.Errorf("before the first audit has ended, the result is %+v", got)
		}
		for _, step := range []struct {
			after  time.Duration
			audits int32
		}{{0, 1}, {auditPauseFactor * takes, 1}, {takes, 2}, {takes, 2}} {
			time.Sleep(step.after)
			s.LatestAudit(false)
			if synctest.Wait(); audits.Load() != step.audits {
				t.Errorf("%v later there have been %d audits, want %d", step.after, audits.Load(), step.audits)
			}
		}
	})
}

func TestARushPutsOffTheOverviewsScansButNotPastTheirTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var audits, counts atomic.Int32
		s := newSite(Config{Findings: func(context.Context) ([]selection.Text, error) { audits.Add(1); return nil, nil }})
		s.repairs = noRepairs
		s.counts = cache.New(scanTimeout, func(context.Context, *count) (*count, error) { counts.Add(1); return new(count), nil })
		s.view.Set(new(View))
		for i, step := range []struct {
			after          time.Duration
			deciding       int64
			seenDamage     bool
			audits, counts int32
		}{
			{0, rushSize, false, 1, 1},
			{2 * time.Second, rushSize, false, 1, 1},
			{0, rushSize - 1, false, 2, 2},
			{countAgeInRush, rushSize, false, 3, 3},
			{time.Second, rushSize, true, 4, 3},
		} {
			time.Sleep(step.after)
			s.deciding.Store(step.deciding)
			_, err := s.Status()
			if result := s.LatestAudit(step.seenDamage); err != nil || result.Old || audits.Load() != step.audits || counts.Load() != step.counts {
				t.Errorf("step %d: %d audits and %d counts, with %+v and error %v", i, audits.Load(), counts.Load(), result, err)
			}
		}
	})
}

func TestACleanResultIsOldAfterAWhileOrBesideDamage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(Config{Findings: func(context.Context) ([]selection.Text, error) {
			time.Sleep(time.Second)
			return nil, nil
		}})
		s.repairs = noRepairs
		s.LatestAudit(false)
		for _, step := range []struct {
			after           time.Duration
			seenDamage, old bool
		}{{2 * time.Second, false, false}, {0, true, true}, {2 * time.Second, false, false}, {time.Hour, false, true}, {2 * time.Second, false, false}} {
			time.Sleep(step.after)
			if got := s.LatestAudit(step.seenDamage); got.At.IsZero() || got.Old != step.old {
				t.Errorf("at %+v the result is %+v", step, got)
			}
		}
	})
}

func noRepairs(context.Context) ([]query.Event, error) { return nil, nil }
