package check

import (
	"cmp"
	"slices"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// applyUndo takes back the teacher's confirmation or else their latest rejection.
func (c *checker) applyUndo(s snapshot, d *decision) (snapshot, bool) {
	next := s
	next.version++
	if s.state == history.Confirmed && c.cohort.TeacherOf(s.held) == d.Teacher {
		next.state = c.asked()
		return next, true
	}
	for i, choice := range slices.Backward(s.rejectedBy) {
		if c.cohort.TeacherOf(choice) != d.Teacher {
			continue
		}
		next.rejectedBy = slices.Delete(slices.Clone(s.rejectedBy), i, i+1)
		if s.justRejected && i == len(s.rejectedBy)-1 {
			// Whether there was room to give it back is judged with the seats.
			if next.justRejected = false; !d.blind() {
				next.state, next.held = c.asked(), choice
			}
		}
		return next, true
	}
	return next, false
}

// blind reports whether a success says nothing of its student. A teacher
// who undoes a rejection is not told where the student has gone.
func (d *decision) blind() bool { return d.Op == plan.Undo && d.State == history.NoState }

// orderSuccesses sorts a student's successes by version. The blind ones have none, and fill the
// gaps from the first. They keep their order in time, since no plan sends two of a student's at once.
func orderSuccesses(successes []*decision, version int64) {
	slices.SortFunc(successes, func(a, b *decision) int {
		return cmp.Or(cmp.Compare(a.Version, b.Version), cmp.Compare(a.span.To, b.span.To))
	})
	if !slices.ContainsFunc(successes, (*decision).blind) {
		return
	}
	blind := slices.DeleteFunc(slices.Clone(successes), func(d *decision) bool { return !d.blind() })
	told := slices.DeleteFunc(slices.Clone(successes), (*decision).blind)
	for i := range successes {
		if version++; len(told) == 0 || len(blind) > 0 && told[0].Version > version {
			successes[i], blind = blind[0], blind[1:]
		} else {
			successes[i], told = told[0], told[1:]
		}
	}
}

// noteNotGivenBack marks the undos that left a student with nothing, which only a full limit excuses.
func noteNotGivenBack(chain []link) {
	for i, k := range chain[1:] {
		if before := chain[i]; k.cause.blind() && before.justRejected && !k.justRejected {
			k.cause.notGivenBack = before.rejectedBy[len(before.rejectedBy)-1:]
		}
	}
}
