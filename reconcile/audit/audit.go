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
	seats := Holders(c.Rows)
	var findings []Finding
	for _, t := range s.Teachers {
		report.Seats += len(seats[t.ID])
		if !t.Removed {
			report.Teachers++
		}
		findings = append(findings, c.checkSeats(t, seats[t.ID])...)
	}
	for _, id := range c.everyStudent() {
		if student := c.StudentByID[id]; student != nil && !student.Removed {
			report.Students++
		}
		if finding, found := c.CheckStudent(id); found {
			findings = append(findings, c.withRemedy(finding, id, seats))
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

func (c Census) checkSeats(t selection.Teacher, holders []*selection.Record) []Finding {
	var findings []Finding
	teacher, held := c.Teacher(t.ID), len(holders)
	if held > t.Capacity {
		f := Finding{
			Kind: Oversubscription, Teachers: []Teacher{teacher}, Subject: teacher.String(),
			What:     selection.Textf("seats held"),
			Expected: selection.Textf("at most %d", t.Capacity), Found: verbatim(held),
			Fix: EvictFix, Otherwise: capacityFix(t.ID, held),
		}
		slices.SortFunc(holders, EvictionOrder)
		for _, r := range holders {
			f.Students = append(f.Students, c.Student(r.Student))
		}
		findings = append(findings, f)
	}
	if t.Remain != t.Capacity-held {
		findings = append(findings, Finding{
			Kind: Drift, Teachers: []Teacher{teacher}, Subject: teacher.String(),
			What:     selection.Textf("remain (capacity %d, held %d)", t.Capacity, held),
			Expected: verbatim(t.Capacity - held), Found: verbatim(t.Remain), Fix: RepairFix,
		})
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
