package web

import (
	"context"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/panics"
)

const (
	auditsApart = 10 * time.Second
	// auditRest times an audit's own length pass before the next, so that an
	// open overview takes little from a rush however large the cohort.
	auditRest = 30
	// auditWait is how long a page waits for the first verdict. After that it shows the last.
	auditWait = 100 * time.Millisecond
)

// verdict is the outcome of one audit. At is zero before the first has ended.
type verdict struct {
	At       time.Time
	Failed   bool
	Findings []selection.Text
}

// auditCache audits only while the office is looking, and one audit at a time.
type auditCache struct {
	mu      sync.Mutex
	latest  verdict
	due     time.Time
	running bool
}

func (p *pages) latestVerdict() verdict {
	latest, claimed := p.audits.claim()
	if !claimed {
		return latest
	}
	fresh := make(chan verdict, 1)
	go func() { fresh <- p.audit() }()
	if latest.At.IsZero() {
		select {
		case latest = <-fresh:
		case <-time.After(auditWait):
		}
	}
	return latest
}

// claim returns the latest verdict, and whether the caller is to run the next audit.
func (c *auditCache) claim() (verdict, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running || time.Now().Before(c.due) {
		return c.latest, false
	}
	c.running = true
	return c.latest, true
}

func (p *pages) audit() verdict {
	ctx, cancel := context.WithTimeout(context.Background(), officeTimeout)
	defer cancel()
	began := time.Now()
	var findings []selection.Text
	err := panics.Catch(func() (err error) {
		findings, err = p.Audit(ctx)
		return err
	})
	rest := max(auditsApart, auditRest*time.Since(began))
	if err != nil {
		p.Log.Error("the overview's audit failed", "error", err)
		rest = auditsApart
	}
	p.audits.mu.Lock()
	defer p.audits.mu.Unlock()
	p.audits.latest, p.audits.due, p.audits.running = verdict{began, err != nil, findings}, time.Now().Add(rest), false
	return p.audits.latest
}
