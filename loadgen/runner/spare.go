package runner

import (
	"sync"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// spareLife leaves a token most of its five minutes for retries.
const spareLife = time.Minute

// A spareToken is the one that came with a person's latest answer.
type spareToken struct {
	mu     sync.Mutex
	secret string
	came   time.Time
}

func (r *Runner) spareOf(p driver.Person) *spareToken {
	if p.Student == plan.Nobody {
		return &r.spares[len(r.cohort.Students)+int(p.Teacher)]
	}
	return &r.spares[p.Student]
}

func (t *spareToken) keep(secret string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.secret, t.came = secret, time.Now()
}

// take gives the token out once. It is empty if there is none, or only an old one.
func (t *spareToken) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	secret := t.secret
	if t.secret = ""; time.Since(t.came) > spareLife {
		return ""
	}
	return secret
}
