package web

import (
	"context"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
)

const (
	auditsApart = 10 * time.Second
	// auditRest times an audit's own length pass before the next, so that an
	// open overview takes little from a rush however large the cohort.
	auditRest = 30
	// auditWait is how long a page waits for a verdict before showing the last.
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
	if p.audits.claim() {
		done := make(chan struct{})
		go func() {
			defer close(done)
			p.audit()
		}()
		select {
		case <-done:
		case <-time.After(auditWait):
		}
	}
	p.audits.mu.Lock()
	defer p.audits.mu.Unlock()
	return p.audits.latest
}

// claim reports whether the caller is to run the next audit.
func (c *auditCache) claim() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running || time.Now().Before(c.due) {
		return false
	}
	c.running = true
	return true
}

func (p *pages) audit() {
	ctx, cancel := context.WithTimeout(context.Background(), officePatience)
	defer cancel()
	began := time.Now()
	findings, err := p.Audit(ctx)
	rest := max(auditsApart, auditRest*time.Since(began))
	if err != nil {
		p.Log.Error("the overview's audit failed", "error", err)
		rest = auditsApart
	}
	p.audits.mu.Lock()
	defer p.audits.mu.Unlock()
	p.audits.latest, p.audits.due, p.audits.running = verdict{began, err != nil, findings}, time.Now().Add(rest), false
}
