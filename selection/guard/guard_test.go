package guard

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
	"github.com/duoselect/duoselect/testenv/proxy"
)

func openRedis(t *testing.T, address string) *Redis {
	t.Helper()
	r, err := OpenRedis(address, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// pair is two servers' guards on Redis, or one process's guard twice.
type pair struct {
	one, other *Guard
	cohort     string
}

func onBoth(t *testing.T, limit Limit, lease time.Duration, test func(*testing.T, pair)) {
	t.Run("process", func(t *testing.T) {
		g := newGuard(limit, lease, nil)
		test(t, pair{g, g, "c"})
	})
	t.Run("redis", func(t *testing.T) {
		one, other := openRedis(t, need.Redis(t)), openRedis(t, need.Redis(t))
		test(t, pair{newGuard(limit, lease, one), newGuard(limit, lease, other), rand.Text()})
		if one.Fallback() || other.Fallback() {
			t.Error("the test fell back from Redis")
		}
	})
}

func claim(person string, token int) Claim {
	return Claim{selection.Actor{Role: selection.RoleStudent, ID: person}, selection.TokenID{0: 0xff, 14: byte(token >> 8), 15: byte(token)}}
}

// words puts verdicts as "go", "repeat" or their refusal.
func words(admission Admission) (all []string) {
	for _, v := range admission.Verdicts {
		switch {
		case v.Refusal != "":
			all = append(all, string(v.Refusal))
		case v.Repeat:
			all = append(all, "repeat")
		default:
			all = append(all, "go")
		}
	}
	return all
}

func expect(t *testing.T, admission Admission, want ...string) Admission {
	t.Helper()
	if got := words(admission); !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	return admission
}

func TestOneRequestInFlightAndCopiesPass(t *testing.T) {
	onBoth(t, Limit{}, time.Minute, func(t *testing.T, p pair) {
		teacher := claim("a", 4)
		teacher.Person.Role = selection.RoleTeacher
		first := expect(t, p.one.Admit(p.cohort, []Claim{claim("a", 1), claim("a", 1), claim("a", 2), claim("{A} ", 3), teacher}),
			"go", "repeat", "in_flight", "go", "go")
		refused := expect(t, p.other.Admit(p.cohort, []Claim{claim("a", 2), claim("a", 1)}), "in_flight", "repeat")

		refused.Release([]Claim{claim("a", 2)}) // not the owner
		expect(t, p.other.Admit(p.cohort, []Claim{claim("a", 2)}), "in_flight")
		first.Release([]Claim{claim("a", 1)})
		expect(t, p.other.Admit(p.cohort, []Claim{claim("a", 2), claim("a", 1)}), "go", "repeat")
		first.Release([]Claim{claim("a", 1)}) // no longer the owner
		expect(t, p.one.Admit(p.cohort, []Claim{claim("a", 5)}), "in_flight")
	})
}

func TestALeaseRunsOut(t *testing.T) {
	onBoth(t, Limit{}, 50*time.Millisecond, func(t *testing.T, p pair) {
		expect(t, p.one.Admit(p.cohort, []Claim{claim("a", 1), claim("a", 2)}), "go", "in_flight")
		must.Eventually(t, "the lease ends", func() bool { return words(p.other.Admit(p.cohort, []Claim{claim("a", 2)}))[0] == "go" })
	})
}

func TestTheLimitIsPerPersonAndShared(t *testing.T) {
	onBoth(t, Limit{4, time.Minute}, time.Minute, func(t *testing.T, p pair) {
		for i, g := range []*Guard{p.one, p.other, p.one, p.other} {
			claims := []Claim{claim("a", i)}
			expect(t, g.Admit(p.cohort, claims), "go").Release(claims)
		}
		over := expect(t, p.one.Admit(p.cohort, []Claim{claim("a", 9), claim("a", 0), claim("b", 8)}), "rate_limited", "repeat", "go")
		if wait := over.Verdicts[0].RetryAfter; wait <= 0 || wait > time.Minute {
			t.Errorf("retry after %s", wait)
		}
		repeats := words(p.one.Admit(p.cohort, slices.Repeat([]Claim{claim("a", 0)}, 40)))
		if repeats[38] != "repeat" || repeats[39] != "rate_limited" {
			t.Errorf("the looser limit on repeats: %v", repeats)
		}
	})
}

func TestTheLimitLiftsWithItsWindow(t *testing.T) {
	onBoth(t, Limit{1, 50 * time.Millisecond}, 0, func(t *testing.T, p pair) {
		expect(t, p.one.Admit(p.cohort, []Claim{claim("a", 1), claim("a", 2)}), "go", "rate_limited")
		must.Eventually(t, "the window ends", func() bool { return words(p.one.Admit(p.cohort, []Claim{claim("a", 2)}))[0] == "go" })
	})
}

func TestOnlyRecentTokensAreKept(t *testing.T) {
	onBoth(t, Limit{}, 0, func(t *testing.T, p pair) {
		for i := range recentTokens + 1 {
			expect(t, p.one.Admit(p.cohort, []Claim{claim("a", i)}), "go")
		}
		expect(t, p.other.Admit(p.cohort, []Claim{claim("a", 1), claim("a", 0)}), "repeat", "go")
	})
}

func TestTheLargestBatch(t *testing.T) {
	onBoth(t, DefaultLimit, time.Minute, func(t *testing.T, p pair) {
		for round := range 2 {
			var claims []Claim
			for i := range MaxClaims {
				claims = append(claims, claim(fmt.Sprint(i), round))
			}
			expect(t, p.one.Admit(p.cohort, claims), slices.Repeat([]string{"go"}, MaxClaims)...).Release(claims)
		}
	})
}

func TestFailedSignInsAreLimitedByAccountAndBySource(t *testing.T) {
	onBoth(t, DefaultLimit, time.Minute, func(t *testing.T, p pair) {
		for i := range accountFailures + 1 {
			wait := []*Guard{p.one, p.other}[i%2].FailSignIn(p.cohort, claim("a", 0).Person, fmt.Sprint("source ", i))
			if (wait > 0) != (i == accountFailures) {
				t.Errorf("failure %d on one account waits %s", i, wait)
			}
		}
		for i := range sourceFailures + 1 {
			wait := []*Guard{p.one, p.other}[i%2].FailSignIn(p.cohort, claim(fmt.Sprint(i), 0).Person, "one source")
			if (wait > 0) != (i == sourceFailures) {
				t.Errorf("failure %d from one source waits %s", i, wait)
			}
		}
	})
}

func TestTheProcessTakesOverFromASilentRedisAndHandsBack(t *testing.T) {
	direct, _ := url.Parse(need.Redis(t))
	link, err := proxy.Start(direct.Host)
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	via, _ := testenv.Via(direct.String(), link.Addr())
	redis, cohort := openRedis(t, via), rand.Text()
	g := newGuard(Limit{}, time.Minute, redis)

	link.SetStalled(true)
	expect(t, g.Admit(cohort, []Claim{claim("a", 1), claim("a", 2)}), "go", "in_flight")
	if !redis.Fallback() {
		t.Error("no fallback is reported")
	}
	link.SetStalled(false)
	must.Eventually(t, "Redis is back", func() bool { return !redis.Fallback() })
	expect(t, g.Admit(cohort, []Claim{claim("b", 1)}), "go")
	expect(t, newGuard(Limit{}, time.Minute, openRedis(t, direct.String())).Admit(cohort, []Claim{claim("b", 2)}), "in_flight")
}

func TestOnlyItsOwnerUnlocksATeacher(t *testing.T) {
	r, cohort := openRedis(t, need.Redis(t)), rand.Text()
	key := lockKey(cohort, "T")
	if !r.LockTeacher(cohort, "T", "first") || r.client().Expire(t.Context(), key, time.Minute).Err() != nil {
		t.Fatal("no lock")
	}
	if r.UnlockTeacher(cohort, "T", "second"); r.LockTeacher(cohort, "T", "second") {
		t.Error("another owner released the lock")
	}
	if r.UnlockTeacher(cohort, "T", "first"); !r.LockTeacher(cohort, "T", "second") {
		t.Error("the owner did not release the lock")
	}
}
