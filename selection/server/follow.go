package server

import (
	"context"
	"math"
	"os"
	"time"

	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	followInterval   = 200 * time.Millisecond
	announceInterval = 2 * time.Second
	announceLifetime = 3 * announceInterval
	// The teacher list is kept fresh this long on each side of an opening, asked for or not.
	warmUp = 30 * time.Second
)

// follow keeps up with the database until ctx ends: the view, the strategy, the
// teacher list around an opening, and this server's place among those running.
func (s *Server) follow(ctx context.Context, address string) {
	host, _ := os.Hostname() // only a label
	self := store.Server{ID: s.id, Host: host, Address: address, HasRedis: s.Engine.Redis != nil}
	var announced time.Time
	for {
		s.view.prefetch(followInterval / 2)
		v, _ := s.view.last()
		s.followStrategy(v)
		if round := v.Cohort.Round; round.Running() && time.Until(round.Opens).Abs() <= warmUp {
			s.teachers.prefetch(listRefreshAge)
		}
		if strategy := s.Engine.Strategy(); strategy != self.Strategy || time.Since(announced) >= announceInterval {
			self.Strategy, announced = strategy, time.Now()
			s.announce(ctx, self, announced.Add(announceLifetime))
		}
		select {
		case <-ctx.Done():
			s.announce(ctx, self, time.Now())
			return
		case <-time.After(followInterval):
		}
	}
}

func (s *Server) followStrategy(v *view) {
	if v.Switches == s.switches {
		return
	}
	s.switches = v.Switches
	if err := s.Engine.SetStrategy(v.Strategy, v.Cohort); err != nil {
		s.Log.Error("keeping the present strategy", "error", err.Error())
		return
	}
	s.Log.Info("switched strategy", "strategy", v.Strategy)
}

func (s *Server) announce(ctx context.Context, self store.Server, expires time.Time) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), engine.Timeout)
	defer cancel()
	if err := s.Store.Announce(ctx, self, expires); err != nil {
		s.Log.Debug("could not list this server as running", "error", err.Error())
	}
}

func (s *Server) addMetrics() {
	s.Metrics.FlagFunc("redis_fallback", "1 while Redis is given but the guard runs in the process.", s.Engine.Redis.Fallback)
	s.Metrics.FlagFunc("database_up", "1 while a decision could commit.", s.ready)
	s.Metrics.CounterFunc("innodb_row_lock_waits_total", "Innodb_row_lock_waits of the MySQL server.", func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), engine.Timeout)
		defer cancel()
		waits, err := s.Store.RowLockWaits(ctx)
		if err != nil {
			return math.NaN()
		}
		return float64(waits)
	})
	// A series that first appears at 1 shows no increase.
	for code := range statuses {
		s.Metrics.Outcomes.WithLabelValues(string(code))
	}
}
