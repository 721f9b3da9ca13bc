package guard

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv/need"
)

func TestRefusalsHaveADailyCeilingThatServersShare(t *testing.T) {
	onBoth(t, Limit{}, time.Minute, func(t *testing.T, p pair) {
		evening, stuck := time.Date(2027, 3, 1, 21, 0, 0, 0, time.UTC), claim("a", 0).Person
		counted := 0
		for _, g := range []*Guard{p.one, p.other} {
			for ; g.RefusalWait(p.cohort, stuck, evening) == 0 && counted < 3*DailyRefusals; counted++ {
				g.CountRefusal(p.cohort, stuck, evening)
			}
			if counted < DailyRefusals || counted > DailyRefusals+unsharedRefusals {
				t.Fatalf("%d refusals were let through", counted)
			}
		}
		if wait := p.other.RefusalWait(p.cohort, stuck, evening); wait != 3*time.Hour {
			t.Errorf("waits %s, want until midnight", wait)
		}
		if p.one.RefusalWait(p.cohort, claim("b", 0).Person, evening) > 0 || p.one.RefusalWait("another", stuck, evening) > 0 {
			t.Error("someone else is held to the count")
		}
		midnight := evening.Add(3 * time.Hour)
		for range unsharedRefusals {
			p.one.CountRefusal(p.cohort, stuck, midnight)
		}
		if wait := p.one.RefusalWait(p.cohort, stuck, midnight); wait > 0 {
			t.Errorf("waits %s on the next day", wait)
		}
	})
}

func TestAFewRefusalsCostRedisNothing(t *testing.T) {
	r, cohort := openRedis(t, need.Redis(t)), rand.Text()
	g, now := New(Limit{}, r), time.Now()
	for i := 1; i <= unsharedRefusals; i++ {
		g.CountRefusal(cohort, claim("a", 0).Person, now)
		if told := len(r.client().Keys(t.Context(), redisKey(cohort, "*")).Val()) > 0; told != (i == unsharedRefusals) {
			t.Fatalf("after %d refusals, Redis was told: %t", i, told)
		}
	}
}
