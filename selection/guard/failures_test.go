package guard

import (
	"fmt"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv/must"
)

func TestInventedSourcesAndAccountsTakeBoundedRoom(t *testing.T) {
	onBoth(t, DefaultLimit, time.Minute, func(t *testing.T, p pair) {
		// Each failure brings a new source and a new account.
		for i := range maxFailureKeys/2 + 50 {
			wait := p.one.FailSignIn(p.cohort, claim(fmt.Sprint("nobody ", i), 0).Person, fmt.Sprint("agent ", i))
			if (wait > 0) != (i >= maxFailureKeys/2) || wait > failureWindow {
				t.Fatalf("failure %d waits %s", i, wait)
			}
		}
		held := len(p.one.local.failures.counts)
		if r := p.one.redis; r != nil {
			keys, err := r.client().Keys(t.Context(), redisKey(p.cohort, "*")).Result()
			must.Succeed(t, err)
			if len(keys) != 1 || r.client().PTTL(t.Context(), keys[0]).Val() <= 0 {
				t.Fatalf("%d keys, want one that expires", len(keys))
			}
			held = int(r.client().HLen(t.Context(), keys[0]).Val())
		}
		if held != maxFailureKeys {
			t.Errorf("%d counts are held, want %d", held, maxFailureKeys)
		}
		if wait := p.other.FailSignIn(p.cohort, claim("nobody 0", 0).Person, "agent 0"); wait > 0 {
			t.Errorf("a second slip by someone already counted waits %s", wait)
		}
	})
}

func TestFailedSignInsAreForgottenWithTheirWindow(t *testing.T) {
	var failures failureCounts
	start := time.Now()
	failures.add("a", 1, start)
	if wait := failures.add("a", 1, start.Add(failureWindow-time.Second)); wait != time.Second {
		t.Errorf("waits %s within the window", wait)
	}
	if wait := failures.add("a", 1, start.Add(failureWindow)); wait != 0 {
		t.Errorf("waits %s after it", wait)
	}
}
