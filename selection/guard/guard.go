// Package guard sheds load before it reaches the database: the rate limit, one
// request in flight per person, and the claims that tell a repeat from a new
// request. It works the same in the process and on Redis, and decides no seat.
//
// It remembers tokens but not their answers. A repeat is answered from the
// journal, so no restore or failover can leave Redis with an answer that the
// database does not have.
package guard

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
)

const (
	// defaultLease is the longest that a dead server's request can block its person.
	defaultLease = 5 * time.Second
	// retention is how long an idle person is remembered, at least.
	retention = 5 * time.Minute
	// recentTokens is how many of a person's tokens are known as repeats.
	recentTokens = 10
)

// Claim is one request for a decision.
type Claim struct {
	Person selection.Actor
	Token  selection.TokenID
}

// Verdict says whether a claim may go on to the database.
type Verdict struct {
	// Refusal is InFlight or RateLimited, or empty to go on.
	Refusal    selection.Code
	RetryAfter time.Duration
	// Repeat is set for a token claimed before. It takes no lease and is not
	// counted as a decision; the database has it wait for, or replay, the first answer.
	Repeat bool
}

// backend holds the state behind verdicts. cohort keeps apart those who share a Redis.
type backend interface {
	admit(ctx context.Context, cohort string, claims []Claim) ([]Verdict, error)
	release(ctx context.Context, cohort string, claims []Claim) error
	// countFailure counts a failure under key, and says how long to wait if it is one too many.
	countFailure(ctx context.Context, cohort, key string, limit int) (time.Duration, error)
}

// Guard uses Redis while it answers, and the process's own memory otherwise.
type Guard struct {
	redis  *Redis
	local  *local
	shared backend // on Redis
	reads  *counters[selection.Actor]
	limit  Limit

	refusals refusals
}

// New returns a guard with limit on decisions. redis may be nil.
func New(limit Limit, redis *Redis) *Guard { return newGuard(limit, defaultLease, redis) }

func newGuard(limit Limit, lease time.Duration, redis *Redis) *Guard {
	return &Guard{
		redis: redis, limit: limit, reads: new(counters[selection.Actor]),
		local: &local{limit: limit, lease: lease}, shared: shared{redis, limit, lease},
	}
}

// withBackend runs call on Redis if it is up and answers, and else in the process.
func withBackend[Answer any](g *Guard, call func(context.Context, backend) (Answer, error)) (Answer, backend) {
	var answer Answer
	if g.redis.try(func(ctx context.Context) (err error) { answer, err = call(ctx, g.shared); return err }) {
		return answer, g.shared
	}
	answer, _ = call(context.Background(), g.local) // memory does not fail
	return answer, g.local
}

// Admission is the verdicts on some claims, in order.
type Admission struct {
	Verdicts []Verdict
	guard    *Guard
	backend  backend
	cohort   string
}

// Admit judges claims in order, in one call to Redis.
func (g *Guard) Admit(cohort string, claims []Claim) Admission {
	verdicts, backend := withBackend(g, func(ctx context.Context, b backend) ([]Verdict, error) { return b.admit(ctx, cohort, claims) })
	for i, verdict := range verdicts {
		if !verdict.Repeat {
			continue
		}
		if wait := g.AllowRead(claims[i].Person); wait > 0 {
			verdicts[i] = Verdict{Refusal: selection.RateLimited, RetryAfter: wait}
		}
	}
	return Admission{verdicts, g, backend, cohort}
}

// Release ends the leases that claims own. Call it before their replies leave,
// so that a person's next request does not meet their last.
func (a Admission) Release(claims []Claim) {
	release := func(ctx context.Context) error { return a.backend.release(ctx, a.cohort, claims) }
	switch {
	case len(claims) == 0:
	case a.backend == a.guard.shared:
		a.guard.redis.try(release) // failing that, the leases run out
	default:
		_ = release(context.Background())
	}
}

// AllowRead counts a token, read or repeat against this server's looser limit,
// and says how long to wait if it is one too many.
func (g *Guard) AllowRead(person selection.Actor) time.Duration {
	if g.limit.off() {
		return 0
	}
	return g.reads.count(person, Limit{g.limit.Count * readsPerDecision, g.limit.Window})
}

// FailSignIn counts a wrong code against the account and against its source (an
// address and a user agent), and says how long to wait if either has had too many.
func (g *Guard) FailSignIn(cohort string, account selection.Actor, source string) time.Duration {
	count := func(key string, limit int) time.Duration {
		wait, _ := withBackend(g, func(ctx context.Context, b backend) (time.Duration, error) {
			return b.countFailure(ctx, cohort, digest(key), limit)
		})
		return wait
	}
	// A source that is past its limit cannot fill the counts with made-up accounts.
	if wait := count("source:"+source, sourceFailures); wait > 0 {
		return wait
	}
	return count("account:"+personKey(account), accountFailures)
}

func personKey(person selection.Actor) string { return string(person.Role[:1]) + person.ID }
