package office

import (
	_ "time/tzdata" // an office's Windows machine or a bare container has no zone files

	"github.com/duoselect/duoselect/selection"
)

// counted words a number of things whose English plural ends in s.
func counted(n int, noun selection.Text) selection.Text {
	if n != 1 {
		noun.EN += "s"
	}
	return selection.Textf("%d %s", "%d %s", n, noun)
}

func studentCount(n int) selection.Text {
	return counted(n, selection.Text{EN: "student", ZH: "名学生"})
}

func seatCount(n int) selection.Text { return counted(n, selection.Text{EN: "seat", ZH: "个名额"}) }
