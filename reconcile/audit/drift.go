package audit

import "github.com/duoselect/duoselect/selection"

// Healable parts the drifts that are safe to heal from the findings that need a
// person. It is not safe to raise the count of a teacher who owes someone a seat.
func Healable(s *Snapshot, report Report) (drifts map[selection.TeacherID]int, rest []Finding) {
	if report.Clean() {
		return nil, nil
	}
	c := NewCensus(s)
	owing, seats := c.owing(report.Findings), Holders(c.Rows)
	drifts = map[selection.TeacherID]int{}
	for _, f := range report.Findings {
		if f.Kind == Drift {
			id := f.Teachers[0].ID
			if drift := DriftOf(*c.TeacherByID[id], len(seats[id])); drift > 0 || !owing[id] {
				drifts[id] = drift
				continue
			}
		}
		rest = append(rest, f)
	}
	return drifts, rest
}

// DriftOf is how many seats too many a teacher offers. Decisions leave it as it is.
func DriftOf(t selection.Teacher, held int) int { return t.Remain - (t.Capacity - held) }
