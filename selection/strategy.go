package selection

import "slices"

// Strategy is a way to get exclusive access to the rows of a decision. All
// strategies use the same rules and the same writes.
type Strategy string

// The strategies.
const (
	Batch       Strategy = "batch"
	Optimistic  Strategy = "optimistic"
	Pessimistic Strategy = "pessimistic"
	RedisLock   Strategy = "redis-lock"
	RedisStock  Strategy = "redis-stock"
	// Naive is wrong on purpose, and serves only a Control cohort.
	Naive Strategy = "naive"
)

// Strategies are those fit to serve a real round, the default first.
var Strategies = []Strategy{Batch, Optimistic, Pessimistic, RedisLock, RedisStock}

// NeedsRedis reports whether the strategy is refused without Redis.
func (s Strategy) NeedsRedis() bool { return s == RedisLock || s == RedisStock }

// Check refuses a strategy that a server of the cohort, with or without Redis, cannot use.
func (s Strategy) Check(cohort Cohort, hasRedis bool) error {
	switch {
	case s == Naive && cohort.Kind != Control:
		return Errorf("it loses data on purpose, and runs only in `duoselect loadgen --strategy naive`")
	case s != Naive && !slices.Contains(Strategies, s):
		return Errorf("choose one of %v", Strategies)
	case s.NeedsRedis() && !hasRedis:
		return Errorf("it needs --redis; without Redis, use the strategy batch")
	}
	return nil
}
