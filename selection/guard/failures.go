package guard

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// maxFailureKeys is how many keys the count of failed sign-ins holds. Callers invent
// user agents and account IDs, so their number must not decide its size.
const maxFailureKeys = 20_000

// failureWindow is how long failed sign-ins are counted before all counts begin again.
const failureWindow = time.Minute

// failureCounts counts failed sign-ins in this process, as failureScript does on Redis.
// While it is full, a key that it does not hold is over its limit.
type failureCounts struct {
	mu     sync.Mutex
	counts map[string]int
	ends   time.Time
}

func (t *failureCounts) add(key string, limit int, now time.Time) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !now.Before(t.ends) {
		t.counts, t.ends = map[string]int{}, now.Add(failureWindow)
	}
	if t.counts[key] > 0 || len(t.counts) < maxFailureKeys {
		if t.counts[key]++; t.counts[key] <= limit {
			return 0
		}
	}
	return t.ends.Sub(now)
}

var failureScript = redis.NewScript(`
	local key, limit, window, room = ARGV[1], tonumber(ARGV[2]), ARGV[3], tonumber(ARGV[4])
	local size = redis.call('HLEN', KEYS[1])
	if size < room or redis.call('HEXISTS', KEYS[1], key) == 1 then
		local count = redis.call('HINCRBY', KEYS[1], key, 1)
		if size == 0 then redis.call('PEXPIRE', KEYS[1], window) end
		if count <= limit then return 0 end
	end
	return math.max(1, redis.call('PTTL', KEYS[1]))`)

func (l *local) countFailure(_ context.Context, _, key string, limit int) (time.Duration, error) {
	return l.failures.add(key, limit, time.Now()), nil
}

func (s shared) countFailure(ctx context.Context, cohort, key string, limit int) (time.Duration, error) {
	keys := []string{redisKey(cohort, "failures")}
	wait, err := failureScript.Run(ctx, s.redis.client(), keys, key, limit, failureWindow.Milliseconds(), maxFailureKeys).Int64()
	return time.Duration(wait) * time.Millisecond, err
}
