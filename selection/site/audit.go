package site

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/panics"
)

const (
	minAuditPause = 10 * time.Second
	// The pause after an audit is this many times as long as the audit took, so
	// that an open overview takes little from a rush, however large the cohort.
	auditPauseFactor = 30
	// firstAuditWait is how long a caller waits if there is no result yet.
	firstAuditWait = 100 * time.Millisecond
)

// AuditResult is the outcome of one audit. At is zero before the first has ended.
type AuditResult struct {
	At       time.Time
	Failed   bool
	Findings []selection.Text

	nextDue time.Time
}

// LatestAudit returns the last result, and begins another audit if one is due.
// Audits thus run only while the office is looking.
func (s *Site) LatestAudit() AuditResult {
	if last, _ := s.audits.Last(); last != nil {
		s.audits.Prefetch(last.nextDue.Sub(last.At))
		return *last
	}
	if load := s.audits.Prefetch(AnyAge); load != nil {
		if first, err := load.Wait(firstAuditWait); err == nil {
			return *first
		}
	}
	return AuditResult{}
}

// loadAudit makes a result of a failure too, so that an earlier "clean" does not stay on show.
func (s *Site) loadAudit(ctx context.Context, _ *AuditResult) (*AuditResult, error) {
	result := &AuditResult{At: time.Now()}
	err := panics.Catch(func() (err error) {
		result.Findings, err = s.Findings(ctx)
		return err
	})
	pause := max(minAuditPause, auditPauseFactor*time.Since(result.At))
	if err != nil {
		s.Log.Error("the overview's audit failed", "error", err)
		result.Failed, pause = true, minAuditPause
	}
	result.nextDue = time.Now().Add(pause)
	return result, nil
}
