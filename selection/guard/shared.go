package guard

import (
	"context"
	_ "embed"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/duoselect/duoselect/selection"
)

// MaxClaims is the most that one call may carry: Lua unpacks about 8,000 values at once.
const MaxClaims = 2000

var (
	//go:embed admit.lua
	admitSource string
	//go:embed release.lua
	releaseSource string

	admitScript   = redis.NewScript(admitSource)
	releaseScript = redis.NewScript(releaseSource)
	failScript    = redis.NewScript(`
		local count = redis.call('INCR', KEYS[1])
		if count == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
		if count > tonumber(ARGV[1]) then return math.max(1, redis.call('PTTL', KEYS[1])) end
		return 0`)
)

// What admit.lua answers, beside 0 and a wait.
const (
	luaRepeat   = -1
	luaInFlight = -2
)

// shared keeps the guard's state on Redis. All people are fields of one hash,
// so that a whole batch costs two commands rather than several for each claim.
type shared struct {
	redis *Redis
	limit Limit
	lease time.Duration
}

func (s shared) admit(ctx context.Context, cohort string, claims []Claim) ([]Verdict, error) {
	args := withClaims(claims, s.limit.Count, s.limit.Window.Milliseconds(), s.lease.Milliseconds(), memory.Milliseconds(), recentTokens)
	answers, err := admitScript.Run(ctx, s.redis.client, redisKey(cohort, "people"), args...).Int64Slice()
	if err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(answers))
	for i, answer := range answers {
		switch {
		case answer == luaRepeat:
			verdicts[i].Repeat = true
		case answer == luaInFlight:
			verdicts[i].Refusal = selection.InFlight
		case answer > 0:
			verdicts[i] = Verdict{Refusal: selection.RateLimited, RetryAfter: time.Duration(answer) * time.Millisecond}
		}
	}
	return verdicts, nil
}

func (s shared) release(ctx context.Context, cohort string, claims []Claim) error {
	return releaseScript.Run(ctx, s.redis.client, redisKey(cohort, "people"), withClaims(claims)...).Err()
}

// withClaims follows settings with all the tokens as one argument, then each person.
func withClaims(claims []Claim, settings ...any) []any {
	tokens := make([]byte, 0, len(claims)*len(selection.TokenID{}))
	for i := range claims {
		tokens = append(tokens, claims[i].Token[:]...)
	}
	args := append(append(make([]any, 0, len(settings)+1+len(claims)), settings...), tokens)
	for i := range claims {
		args = append(args, personKey(claims[i].Person))
	}
	return args
}

func (s shared) fail(ctx context.Context, cohort, key string, limit Limit) (time.Duration, error) {
	wait, err := failScript.Run(ctx, s.redis.client, redisKey(cohort, "failures:"+key), limit.Count, limit.Window.Milliseconds()).Int64()
	return time.Duration(wait) * time.Millisecond, err
}
