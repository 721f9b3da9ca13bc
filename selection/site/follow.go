package site

import (
	"context"
	"os"
	"time"

	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/internal/wait"
	"github.com/duoselect/duoselect/selection/store"
)

const (
	followInterval   = 200 * time.Millisecond
	announceInterval = 2 * time.Second
	announceLifetime = 3 * announceInterval
	// The teacher list is kept fresh this long on each side of an opening, asked for or not.
	warmUp = 30 * time.Second
)

// Run keeps up with the database until ctx ends: the view, the strategy, the
// teacher list around an opening, and this server's place among those running.
// The address is where the server listens.
func (s *Site) Run(ctx context.Context, address string) {
	host, _ := os.Hostname() // only a label
	self := store.Server{ID: s.id, Host: host, Address: address, HasRedis: s.Redis != nil}
	var announced time.Time
	for {
		s.view.Prefetch(followInterval / 2)
		v := s.LastView()
		s.followStrategy(v)
		if round := v.Cohort.Round; round.Running() && time.Until(round.Opens).Abs() <= warmUp {
			s.teachers.Prefetch(listRefreshAge)
			if round.ByTopic {
				s.topicTeachers.Prefetch(AnyAge)
			}
		}
		if strategy := s.Engine.Strategy(); strategy != self.Strategy || time.Since(announced) >= announceInterval {
			self.Strategy, announced = strategy, time.Now()
			s.announce(ctx, self, announced.Add(announceLifetime))
		}
		if !wait.For(ctx, followInterval) {
			s.announce(ctx, self, time.Now())
			return
		}
	}
}

// Following reports whether the database has answered lately. It sends no query.
func (s *Site) Following() bool {
	_, age := s.view.Last()
	return age < loadTimeout
}

func (s *Site) followStrategy(v *View) {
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

func (s *Site) announce(ctx context.Context, self store.Server, expires time.Time) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), engine.Timeout)
	defer cancel()
	if err := s.Store.Announce(ctx, self, expires); err != nil {
		s.Log.Debug("could not list this server as running", "error", err.Error())
	}
}
