package site

import (
	"context"
	"math"

	"github.com/duoselect/duoselect/selection/engine"
)

func (s *Site) addMetrics() {
	s.Metrics.FlagFunc("redis_fallback", "1 while Redis is given but the guard runs in the process.", s.Redis.Fallback)
	s.Metrics.CounterFunc("innodb_row_lock_waits_total", "Innodb_row_lock_waits of the MySQL server.", func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), engine.Timeout)
		defer cancel()
		waits, err := s.Store.RowLockWaits(ctx)
		if err != nil {
			return math.NaN()
		}
		return float64(waits)
	})
}
