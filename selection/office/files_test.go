package office_test

import (
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
)

func upload(content string) *sheet.File {
	if content == "" {
		return nil
	}
	return &sheet.File{Name: "f", Data: []byte(content)}
}

func rosterOf(teachers, students string) roster.Roster {
	return roster.Read(roster.Files{Teachers: upload(teachers), Students: upload(students)})
}
