package selection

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
