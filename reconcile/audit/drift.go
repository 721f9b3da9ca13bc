package audit

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// Healable parts the drifts that are safe to heal from the findings that need a person. It is
// not safe to raise the count of a limit that owes someone a seat, or whose teacher has an edit.
func Healable(s *Snapshot, report Report) (drifts map[selection.LimitID]int, rest []Finding) {
	if report.Clean() {
		return nil, nil
	}
	owing := NewCensus(s).owing(report.Findings)
	drifts = map[selection.LimitID]int{}
	for _, f := range report.Findings {
		if f.Kind == Drift && (f.Limit.Drift() > 0 || !owing[f.Limit.ID]) &&
			!slices.ContainsFunc(s.Edits, func(edit Edit) bool { return edit.Teacher == f.Limit.ID.Teacher }) {
			drifts[f.Limit.ID] = f.Limit.Drift()
		} else {
			rest = append(rest, f)
		}
	}
	return drifts, rest
}

// owing lists the limits with a seat that the journal gave and no record holds.
func (c Census) owing(findings []Finding) map[selection.LimitID]bool {
	owing := map[selection.LimitID]bool{}
	for _, f := range findings {
		for _, student := range f.Students {
			for _, r := range c.journalled(student.ID) {
				for _, limit := range c.Limits.Gained(&r, c.Rows[student.ID]) {
					owing[limit.ID] = true
				}
				if holdsSeat(r) && c.StudentByID[student.ID] == nil {
					c.oweEveryQuota(r.Teacher, owing) // the student's first type went with their row
				}
			}
		}
	}
	return owing
}

func (c Census) oweEveryQuota(teacher selection.TeacherID, owing map[selection.LimitID]bool) {
	if t := c.TeacherByID[teacher]; t != nil {
		for _, quota := range t.Quotas {
			owing[selection.LimitID{Teacher: teacher, Type: selection.TypeKey(quota.Type)}] = true
		}
	}
}
