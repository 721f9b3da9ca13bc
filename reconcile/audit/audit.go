package audit

import (
	"encoding/hex"
	"slices"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// backlogTimeout is well over the time between two drains of a live watcher.
const backlogTimeout = 30 * time.Second

// Audit checks a snapshot against every invariant. It counts seats against
// the capacities as they are, and warns of any that is not on record.
func Audit(s *Snapshot) Report {
	c := NewCensus(s)
	report := Report{Unchecked: s.Unchecked, Warnings: slices.Concat(s.Outbox.warnings(), s.lostRowWarnings(), c.capacityWarnings())}
	for _, t := range s.Teachers {
		report.Seats += c.Limits.Get(selection.LimitID{Teacher: t.ID}).Held
		if !t.Removed {
			report.Teachers++
		}
	}
	findings := slices.Concat(c.checkLimits(), c.checkEdits())
	for _, id := range c.everyStudent() {
		if student := c.StudentByID[id]; student != nil && !student.Removed {
			report.Students++
		}
		if finding, found := c.CheckStudent(id); found {
			findings = append(findings, c.withRemedy(finding, id))
		}
	}
	report.Findings = s.reportable(slices.Concat(findings, c.checkTokens(), c.checkKeys()))
	return report
}

// reportable keeps the findings of the checks that could be made, in order of kind.
func (s *Snapshot) reportable(findings []Finding) []Finding {
	findings = slices.DeleteFunc(findings, func(f Finding) bool { _, skipped := s.Unchecked[f.Kind]; return skipped })
	slices.SortStableFunc(findings, func(a, b Finding) int { return slices.Index(Kinds, a.Kind) - slices.Index(Kinds, b.Kind) })
	if s.Foreign {
		for i := range findings {
			findings[i].Fix, findings[i].Otherwise = selection.NextStep{}, selection.NextStep{}
		}
	}
	return findings
}

func (c Census) checkTokens() []Finding {
	var findings []Finding
	for _, repeat := range c.RepeatedTokens {
		student := c.Student(repeat.Student)
		findings = append(findings, Finding{
			Kind: Duplicate, Students: []Student{student}, Subject: student.String(),
			What:     selection.Textf("decisions on token %s", ShortToken(repeat.Token)),
			Expected: verbatim(1), Found: verbatim(repeat.Times), Fix: RepairFix,
		})
	}
	return findings
}

// ShortToken is the random end of a token's ID. The start is only its time.
func ShortToken(token selection.TokenID) string {
	return "…" + hex.EncodeToString(token[len(token)-4:])
}

func (c Census) checkKeys() []Finding {
	var findings []Finding
	for _, key := range c.MissingKeys {
		findings = append(findings, Finding{
			Kind: MissingKey, Subject: key.String(), What: selection.Textf("unique key"),
			Expected: selection.Textf("present"), Found: selection.Textf("missing"), Fix: RepairFix,
		})
	}
	return findings
}

func (b Backlog) warnings() []Warning {
	if b.Messages == 0 || (b.Watched && b.Waited < backlogTimeout) {
		return nil
	}
	return []Warning{{Kind: "outbox", Message: selection.Textf(
		"unhandled messages in the outbox: %d, the oldest %s old; select-serve or `duoselect reconcile --watch` will handle them",
		b.Messages, b.Waited.Round(time.Second))}}
}
