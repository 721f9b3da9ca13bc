package query

import (
	"github.com/duoselect/duoselect/selection"
)

// counted words a number of things, with one phrase for one and another for the rest.
func counted(n int, one, other selection.Phrase) selection.Text {
	if n == 1 {
		return selection.Textf(one, n)
	}
	return selection.Textf(other, n)
}

// StudentCount words a number of students.
func StudentCount(n int) selection.Text {
	return counted(n, "%d student", "%d students")
}

// SeatCount words a number of seats.
func SeatCount(n int) selection.Text { return counted(n, "%d seat", "%d seats") }
