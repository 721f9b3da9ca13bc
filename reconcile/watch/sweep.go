package watch

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// A full audit is costly. While the sums add up, the next one waits
// auditPauseFactor times as long as the last one took, but at most maxAuditPause.
// With sweeps 10 s apart, two audits are then never more than 20 s apart.
const (
	auditPauseFactor = 50
	maxAuditPause    = 15 * time.Second
)

// sweep recounts all seats. It audits the records where the sums are wrong, or when that is due.
func (w *Watcher) sweep(ctx context.Context) error {
	var s *audit.Snapshot
	began := time.Now()
	err := audit.Inspect(ctx, w.Store, func(snap *store.Snapshot) (err error) {
		if began.Before(w.nextAudit) {
			if ok, err := audit.SumsAddUp(snap); err != nil || ok {
				return err
			}
		}
		s, err = w.journal.Read(snap, began)
		return err
	})
	if err != nil || s == nil {
		return err
	}
	report := audit.Audit(s)
	w.nextAudit = began.Add(min(auditPauseFactor*time.Since(began), maxAuditPause))
	drifts, rest := audit.Healable(s, report)
	if len(rest) > 0 {
		w.nextAudit = time.Time{}
	}
	w.alertOn(rest)
	w.warnOf(report.Warnings)
	return w.heal(ctx, drifts)
}

func (w *Watcher) alertOn(findings []audit.Finding) {
	if len(findings) == 0 {
		w.Alerts.Resolve(topicFindings, w.say("The seats add up again"))
		return
	}
	lines := make([]string, len(findings))
	for i, f := range findings {
		lines[i] = f.Kind.Text().In(w.Lang) + " · " + f.Message().In(w.Lang)
	}
	w.Alerts.Raise(topicFindings, w.say("Findings that need a person: %d; run duoselect reconcile", len(findings)), lines...)
}

// warnOf tells each warning once.
func (w *Watcher) warnOf(warnings []audit.Warning) {
	var lines []string
	current := map[string]bool{}
	for _, warning := range warnings {
		line := warning.Message.In(w.Lang)
		if current[line] = true; !w.warned[line] {
			lines = append(lines, line)
		}
	}
	if w.warned = current; len(lines) > 0 {
		w.Alerts.Note(topicWarnings, w.say("Changed outside duoselect"), lines...)
	}
}

// heal repairs the drifts and reports each one that it repaired.
func (w *Watcher) heal(ctx context.Context, drifts map[selection.LimitID]int) error {
	done, err := repair.Heal(ctx, w.Store, drifts)
	var lines []string
	for _, step := range done {
		lines = append(lines, step.Where()+": "+step.From+" → "+step.To)
	}
	if len(lines) > 0 {
		w.Alerts.Note(topicRepairs, w.say("Repaired drift in seat counts; run duoselect reconcile to see what else was changed"), lines...)
	}
	return err
}
