package office

import (
	_ "time/tzdata" // an office's Windows machine or a bare container has no zone files

	"github.com/duoselect/duoselect/selection"
)

// counted words a number of things, with one phrase for one and another for the rest.
func counted(n int, one, other selection.Phrase) selection.Text {
	if n == 1 {
		return selection.Textf(one, n)
	}
	return selection.Textf(other, n)
}

func studentCount(n int) selection.Text {
	return counted(n, "%d student", "%d students")
}

func seatCount(n int) selection.Text { return counted(n, "%d seat", "%d seats") }
