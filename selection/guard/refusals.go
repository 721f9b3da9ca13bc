package guard

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/duoselect/duoselect/selection"
)

const (
	// DailyRefusals is how many of one person's refusals a live cohort journals in a day (UTC).
	DailyRefusals = 1000
	// unsharedRefusals is how many of them a server counts before it tells Redis.
	// Few people have more, so a rush makes no call for them.
	unsharedRefusals = 20

	day = 24 * time.Hour
)

// refusals counts today's journalled refusals. Only people who have signed in
// get one, so the roster bounds its size.
type refusals struct {
	mu     sync.Mutex
	today  time.Time
	counts map[member]refusalCount
}

type member struct {
	cohort string
	person selection.Actor
}

type refusalCount struct {
	total  int // as far as this server knows
	unsent int // those of the total that Redis has not been told of
}

// on returns the counts of now's day. The caller holds the lock.
func (r *refusals) on(now time.Time) map[member]refusalCount {
	if today := now.Truncate(day); today.After(r.today) {
		r.today, r.counts = today, map[member]refusalCount{}
	}
	return r.counts
}

func (r *refusals) change(who member, now time.Time, edit func(*refusalCount)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	counts := r.on(now)
	count := counts[who]
	edit(&count)
	counts[who] = count
}

var refusalScript = redis.NewScript(`
	local total = redis.call('HINCRBY', KEYS[1], ARGV[1], ARGV[2])
	redis.call('PEXPIRE', KEYS[1], ARGV[3])
	return total`)

// RefusalWait is how long until a refusal of the person may be journalled
// again, or 0 if they are under the day's ceiling. It never calls Redis.
func (g *Guard) RefusalWait(cohort string, person selection.Actor, now time.Time) time.Duration {
	r := &g.refusals
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.on(now)[member{cohort, person}].total < DailyRefusals {
		return 0
	}
	return r.today.Add(day).Sub(now)
}

// CountRefusal notes that a refusal of the person was journalled.
func (g *Guard) CountRefusal(cohort string, person selection.Actor, now time.Time) {
	who, sending := member{cohort, person}, 0
	g.refusals.change(who, now, func(c *refusalCount) {
		c.total++
		if c.unsent++; c.total >= unsharedRefusals {
			sending, c.unsent = c.unsent, 0
		}
	})
	if sending == 0 {
		return
	}
	// What Redis misses is not sent again: a script that timed out may have run.
	var everywhere int
	g.redis.try(func(ctx context.Context) (err error) {
		key := redisKey(cohort, "refusals:"+now.UTC().Format(time.DateOnly))
		everywhere, err = refusalScript.Run(ctx, g.redis.client(), []string{key}, personKey(person), sending, day.Milliseconds()).Int()
		return err
	})
	if everywhere > 0 {
		g.refusals.change(who, now, func(c *refusalCount) {
			if !g.refusals.today.After(now) { // yesterday's count must not carry over midnight
				c.total = max(c.total, everywhere)
			}
		})
	}
}
