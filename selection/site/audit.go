package site

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/panics"
	"github.com/duoselect/duoselect/selection/query"
)

const (
	minAuditPause    = time.Second
	failedAuditPause = 10 * time.Second
	// The pause after an audit is this many times as long as the audit took, so
	// that an open overview takes little from a rush, however large the cohort.
	auditPauseFactor = 30
	// auditWait is how long a caller waits for an audit that they began.
	auditWait = 100 * time.Millisecond
	// auditGrace is how long a result stands once the next audit is due, so that an open overview does not flicker.
	auditGrace = 10 * time.Second
)

// AuditResult is the outcome of one audit. At is zero before the first has ended.
type AuditResult struct {
	At       time.Time
	Failed   bool
	Findings []selection.Text
	Repairs  []query.Event // read with the audit, so that no page waits for the journal
	// Old is set where the result no longer speaks for the data, and another audit is under way.
	Old bool

	nextDue, expires time.Time
}

// LatestAudit returns the last result, and begins another audit if one is due.
// Audits thus run only while the office is looking, and later in a rush. A caller who has seen damage
// is given no clean result as current, and makes an audit due at once.
func (s *Site) LatestAudit(seenDamage bool) (result AuditResult) {
	maxAge := AnyAge
	if last, _ := s.audits.Last(); last != nil {
		result, maxAge = *last, last.nextDue.Sub(last.At)
		if s.inRush() {
			maxAge += auditGrace / 2
		}
		if result.Old = time.Now().After(last.expires); seenDamage && !last.Failed && len(last.Findings) == 0 {
			result.Old, maxAge = true, Exact
		}
	}
	if load := s.audits.Prefetch(maxAge); load != nil {
		if fresh, err := load.Wait(auditWait); err == nil {
			return *fresh
		}
	}
	return result
}

// loadAudit makes a result of a failure too, so that an earlier "clean" does not stay on show.
func (s *Site) loadAudit(ctx context.Context, _ *AuditResult) (*AuditResult, error) {
	result := &AuditResult{At: time.Now()}
	err := panics.Catch(func() (err error) {
		if result.Findings, err = s.Findings(ctx); err == nil {
			result.Repairs, err = s.repairs(ctx)
		}
		return err
	})
	took := time.Since(result.At)
	pause := max(minAuditPause, auditPauseFactor*took)
	if err != nil {
		s.Log.Error("the overview's audit failed", "error", err)
		result.Failed, pause = true, failedAuditPause
	}
	result.nextDue = time.Now().Add(pause)
	result.expires = result.nextDue.Add(auditGrace + 2*took)
	return result, nil
}
