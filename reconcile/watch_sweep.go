package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// While all is well, a sweep compares the records with the journal only after a
// rest of auditRestFactor times the last comparison. With sweeps 10 s apart,
// longestAuditRest keeps two comparisons within 20 s.
const (
	auditRestFactor  = 50
	longestAuditRest = 15 * time.Second
)

// sweep recounts all seats. It audits the records where the sums are wrong, or when that is due.
func (w *Watcher) sweep(ctx context.Context) error {
	var s *Snapshot
	began := time.Now()
	err := inspect(ctx, w.Store, func(tx *store.Tx) (err error) {
		if began.Before(w.nextAudit) {
			if sums, err := readSums(tx); err != nil || sums.addUp() {
				return err
			}
		}
		if s, err = readTables(tx); err != nil {
			return err
		}
		return w.journal.catchUp(tx, s, began)
	})
	if err != nil || s == nil {
		return err
	}
	report := Audit(s)
	w.nextAudit = began.Add(min(auditRestFactor*time.Since(began), longestAuditRest))
	drifts, rest := healable(s, report)
	if len(rest) > 0 {
		w.nextAudit = time.Time{}
	}
	w.alertOn(rest)
	w.warnOf(report.Warnings)
	return w.heal(ctx, drifts)
}

// healable parts the drifts that are safe to heal from the findings that need a
// person. It is not safe to raise the count of a teacher who owes someone a seat.
func healable(s *Snapshot, report Report) (drifts map[selection.TeacherID]int, rest []Finding) {
	if report.Clean() {
		return nil, nil
	}
	c := newCensus(s)
	owing, seats := c.owing(report.Findings), holders(c.rows)
	drifts = map[selection.TeacherID]int{}
	for _, f := range report.Findings {
		if f.Kind == Drift {
			id := f.Teachers[0].ID
			if drift := driftOf(*c.teachers[id], len(seats[id])); drift > 0 || !owing[id] {
				drifts[id] = drift
				continue
			}
		}
		rest = append(rest, f)
	}
	return drifts, rest
}

// driftOf is how many seats too many a teacher offers. Decisions leave it as it is.
func driftOf(t selection.Teacher, held int) int { return t.Remain - (t.Capacity - held) }

// heal recounts the teachers whose drift is still what the audit saw. Any other
// has met new damage, which may be a wiped seat.
func (w *Watcher) heal(ctx context.Context, drifts map[selection.TeacherID]int) error {
	var lines []string
	defer func() {
		if len(lines) > 0 {
			w.Alerts.Note(topicRepairs, say(w.Lang,
				"Repaired drift in seat counts; run duoselect reconcile to see what else was changed"), lines...)
		}
	}()
	for some := range slices.Chunk(slices.Sorted(maps.Keys(drifts)), stepsPerTransaction) {
		done, err := recountUnchanged(ctx, w.Store, some, drifts)
		if err != nil {
			return err
		}
		for _, step := range done {
			lines = append(lines, step.Teacher.String()+": "+step.From+" → "+step.To)
		}
	}
	return nil
}

func recountUnchanged(ctx context.Context, db *store.Store, teachers []selection.TeacherID, drifts map[selection.TeacherID]int) (done []Step, err error) {
	err = db.UpdateShared(ctx, func(tx *store.Tx) error {
		counts, err := tx.Recount(teachers)
		if err != nil {
			return err
		}
		var steps []Step
		for id, count := range counts {
			if driftOf(count.Teacher, count.Held) == drifts[id] {
				steps = append(steps, Step{Kind: RecountSeats, Teacher: Teacher{ID: id}})
			}
		}
		done, err = thenRecount(tx, steps, func(seatCounts) ([]Step, error) { return nil, nil })
		return err
	})
	return done, err
}

func (w *Watcher) alertOn(findings []Finding) {
	if len(findings) == 0 {
		w.Alerts.Resolve(topicFindings, say(w.Lang, "The seats add up again"))
		return
	}
	lines := make([]string, len(findings))
	for i, f := range findings {
		lines[i] = f.Kind.Text().In(w.Lang) + " · " + f.Message().In(w.Lang)
	}
	w.Alerts.Raise(topicFindings, say(w.Lang,
		"Findings that need a person: %d; run duoselect reconcile", len(findings)), lines...)
}

// warnOf tells each warning once.
func (w *Watcher) warnOf(warnings []Warning) {
	var lines []string
	current := map[string]bool{}
	for _, warning := range warnings {
		line := warning.Message.In(w.Lang)
		if current[line] = true; !w.warned[line] {
			lines = append(lines, line)
		}
	}
	if w.warned = current; len(lines) > 0 {
		w.Alerts.Note(topicWarnings, say(w.Lang, "Changed outside duoselect"), lines...)
	}
}
