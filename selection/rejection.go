package selection

import "slices"

// Rejection bars a student from a choice. It is stored as JSON, under these names.
type Rejection struct {
	Choice
	// Round is that in which it was made. Format 1 did not keep it, so it is 0 in rounds that ended then.
	Round int64 `json:"round,omitempty"`
	// Office is set where the office recorded it, so that it is no answer for the teacher to undo.
	Office bool `json:"office,omitempty"`
	// Latest is set until the student moves again. Until then an undo gives back what they had.
	Latest bool `json:"latest,omitempty"`
}

// Rejections are one student's, oldest first.
type Rejections []Rejection

// Bar reports whether any of them bars choice.
func (rs Rejections) Bar(choice Choice) bool {
	return slices.ContainsFunc(rs, func(r Rejection) bool { return r.Covers(choice) })
}

// Choices is what each of them bars.
func (rs Rejections) Choices() (choices []Choice) {
	for _, r := range rs {
		choices = append(choices, r.Choice)
	}
	return choices
}

// LastAnswer finds the latest that a teacher gave in a round.
func (rs Rejections) LastAnswer(teacher TeacherID, round int64) (Rejection, bool) {
	for _, r := range slices.Backward(rs) {
		if r.Teacher == teacher && r.Round == round && !r.Office {
			return r, true
		}
	}
	return Rejection{}, false
}

func (rs Rejections) with(rejection Rejection) Rejections {
	return append(rs.lifting(rejection.Choice), rejection)
}

func (rs Rejections) lifting(choice Choice) Rejections {
	return without(rs, func(r Rejection) bool { return r.Choice == choice })
}

// movedOn is the rejections once their student has moved again.
func (rs Rejections) movedOn() Rejections {
	rs = slices.Clone(rs)
	for i := range rs {
		rs[i].Latest = false
	}
	return rs
}
