package audit

import (
	"slices"

	"github.com/duoselect/duoselect/selection"
)

// These repeat rules on purpose, so that the audit does not depend on them.

func holdsSeat(r selection.Record) bool {
	return r.State == selection.Selected || r.State == selection.Confirmed
}

// heldChoice is the teacher and topic whose seat a record holds, if any.
func heldChoice(r selection.Record) selection.Choice {
	if holdsSeat(r) {
		return r.Choice()
	}
	return selection.Choice{}
}

// SeatOf is the teacher whose seat a record holds, if any.
func SeatOf(r selection.Record) selection.TeacherID { return heldChoice(r).Teacher }

// covers reports whether named is choice, or its teacher alone.
func covers(named, choice selection.Choice) bool {
	return named == choice || named == selection.Choice{Teacher: choice.Teacher}
}

func bars(rejections selection.Rejections, choice selection.Choice) bool {
	return slices.ContainsFunc(rejections, func(r selection.Rejection) bool { return covers(r.Choice, choice) })
}

// Agree compares where two records stand. A list counts only while its student waits on it.
func Agree(a, b selection.Record) bool {
	return a.State == b.State && a.Choice() == b.Choice() &&
		(a.State != selection.Selecting || slices.Equal(a.Choices, b.Choices))
}

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}
