package guard

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/duoselect/duoselect/selection"
)

// MaxClaims is the most that one call may carry: Lua unpacks about 8,000 values at once.
const MaxClaims = 2000

var (
	//go:embed admit.lua
	admitSource string

	admitScript = redis.NewScript(admitSource)
)

// What admit.lua answers, beside 0 and a wait.
const (
	luaRepeat   = -1
	luaInFlight = -2
)

// shared keeps the guard's state on Redis. All people are fields of one hash,
// so that a whole batch costs a few commands rather than several for each claim.
type shared struct {
	redis *Redis
	limit Limit
	lease time.Duration
}

func (s shared) admit(ctx context.Context, cohort string, claims []Claim) ([]Verdict, error) {
	tokens := make([]byte, 0, len(claims)*len(selection.TokenID{}))
	for i := range claims {
		tokens = append(tokens, claims[i].Token[:]...)
	}
	args := []any{s.limit.Count, s.limit.Window.Milliseconds(), s.lease.Milliseconds(), retention.Milliseconds(), recentTokens, tokens}
	args = slices.Grow(args, len(claims))
	for i := range claims {
		args = append(args, personKey(claims[i].Person))
	}
	answers, err := admitScript.Run(ctx, s.redis.client(), []string{redisKey(cohort, "people"), redisKey(cohort, "leases")}, args...).Int64Slice()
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
	tokens := make([]any, len(claims))
	for i := range claims {
		tokens[i] = claims[i].Token[:]
	}
	return s.redis.client().SRem(ctx, redisKey(cohort, "leases"), tokens...).Err()
}
