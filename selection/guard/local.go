package guard

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// local keeps the guard's state in this process.
type local struct {
	limit Limit
	lease time.Duration

	mu       sync.Mutex
	people   expiringMap[selection.Actor, person]
	failures failureCounts
}

type person struct {
	window
	leaseEnds int64               // in milliseconds; the lease is tokens[0]'s
	tokens    []selection.TokenID // newest first
}

func (l *local) admit(_ context.Context, _ string, claims []Claim) ([]Verdict, error) {
	verdicts, now := make([]Verdict, len(claims)), time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, claim := range claims {
		p := l.people.get(claim.Person, now)
		switch wait := p.wait(l.limit, now); {
		case slices.Contains(p.tokens, claim.Token):
			verdicts[i].Repeat = true
		case wait > 0:
			verdicts[i] = Verdict{Refusal: selection.RateLimited, RetryAfter: wait}
		case p.leaseEnds > now.UnixMilli():
			verdicts[i].Refusal = selection.InFlight
		default:
			p.count++
			p.leaseEnds = now.Add(l.lease).UnixMilli()
			p.tokens = slices.Insert(p.tokens[:min(len(p.tokens), recentTokens-1)], 0, claim.Token)
		}
	}
	return verdicts, nil
}

func (l *local) release(_ context.Context, _ string, claims []Claim) error {
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, claim := range claims {
		if p := l.people.get(claim.Person, now); len(p.tokens) > 0 && p.tokens[0] == claim.Token {
			p.leaseEnds = 0
		}
	}
	return nil
}

// counters are windows by key.
type counters[Key comparable] struct {
	mu      sync.Mutex
	windows expiringMap[Key, window]
}

func (c *counters[Key]) count(key Key, limit Limit) time.Duration {
	now := time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	w := c.windows.get(key, now)
	wait := w.wait(limit, now)
	w.count++
	return wait
}

// maxMapKeys bounds memory against callers who make up keys.
const maxMapKeys = 250_000

// expiringMap drops a key that has gone unused for one to two retention periods.
type expiringMap[Key comparable, Value any] struct {
	current, previous map[Key]*Value
	rotated           time.Time
}

// get returns the value for key, a zero one if it is new.
func (r *expiringMap[Key, Value]) get(key Key, now time.Time) *Value {
	if now.Sub(r.rotated) > retention || len(r.current) >= maxMapKeys {
		r.current, r.previous, r.rotated = map[Key]*Value{}, r.current, now
	}
	value, ok := r.current[key]
	if !ok {
		if value, ok = r.previous[key]; !ok {
			value = new(Value)
		}
		r.current[key] = value
	}
	return value
}

// digest makes a short key of text that a caller chose.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}
