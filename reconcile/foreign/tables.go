package foreign

import (
	"slices"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
)

// Tables are what another system's database held at one moment.
type Tables struct {
	Teachers []selection.Teacher
	// Seats has a record for each row that holds one.
	Seats           []selection.Record
	SeatsPerStudent int
	// HasCounter is whether each teacher's Remain is the system's own figure.
	HasCounter bool
}

// AuditTables audits tables that were read from a database.
func AuditTables(t Tables) audit.Report {
	snapshot := &audit.Snapshot{Foreign: true, Unchecked: needingDatabase(), Teachers: t.Teachers, Records: t.Seats}
	snapshot.Unchecked[audit.Contradiction] = selection.Textf("every row of the selections query counts as a seat")
	if !t.HasCounter {
		snapshot.Unchecked[audit.Drift] = selection.Textf("the teachers query has no column held or remain")
	}
	held := map[selection.StudentID][]selection.TeacherID{}
	for _, seat := range t.Seats {
		if held[seat.Student] == nil {
			snapshot.Students = append(snapshot.Students, selection.Student{ID: seat.Student})
		}
		held[seat.Student] = append(held[seat.Student], seat.Teacher)
	}
	report := audit.Audit(snapshot)
	if t.SeatsPerStudent > 1 {
		report.Findings = t.allowSeveralSeats(report.Findings, held)
	}
	if len(t.Seats) == 0 {
		report.Warnings = append(report.Warnings, audit.Warning{Kind: "empty", Message: selection.Textf("the selections query gives no rows; if students have chosen, check the query")})
	}
	return report
}

// allowSeveralSeats judges again each student with several rows, whom the audit calls a duplicate and checks no further.
func (t Tables) allowSeveralSeats(findings []audit.Finding, held map[selection.StudentID][]selection.TeacherID) (kept []audit.Finding) {
	known := map[selection.TeacherID]bool{}
	for _, teacher := range t.Teachers {
		known[teacher.ID] = true
	}
	for _, f := range findings {
		if f.Kind == audit.Duplicate {
			teachers := slices.Sorted(slices.Values(held[f.Students[0].ID]))
			unknown := slices.IndexFunc(teachers, func(id selection.TeacherID) bool { return !known[id] })
			switch {
			case len(teachers) > t.SeatsPerStudent || len(slices.Compact(slices.Clone(teachers))) < len(teachers):
				f.Expected = selection.Textf("at most %d, each with another teacher", t.SeatsPerStudent)
			case unknown >= 0:
				f.Kind, f.What = audit.Orphan, selection.Textf("teacher of a row")
				f.Expected, f.Found = selection.Textf("one that the teachers query gives"), selection.Verbatim(string(teachers[unknown]))
			default:
				continue
			}
		}
		kept = append(kept, f)
	}
	return kept
}
