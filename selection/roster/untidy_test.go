package roster_test

import (
	"slices"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

func TestAnIDInAnotherCaseOrWidthIsRefused(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		_, err := c.imports(roster.Files{Teachers: upload("id,name,capacity\n０１,甲,2\n"), Students: upload("id,name\nab7,Ada\nAB7,Ada\n")}, false)
		c.mentions(err, `"０１" and "01", which the cohort has for "甲", are one ID written twice`, `"AB7" and "ab7" at row 2 are one ID written twice`)

		// An earlier release let such a pair in, and each is still found exactly.
		c.ok(c.store.Update(c.t.Context(), func(tx *store.Tx) error {
			return tx.AddStudents([]selection.Student{{ID: "ab7", Name: "Ada"}, {ID: "AB7", Name: "Bo"}, {ID: "B2023041", Name: "王 芳"}})
		}))
		if plan := c.mustImport(roster.Files{Students: upload("id,name\nab7,Ada\nAB7,Bea\n")}); plan.Students.Changed != 1 {
			c.t.Errorf("plan = %+v", plan)
		}
		reader := query.New(c.store, time.Now)
		for typed, want := range map[string]string{"b2023041": "王 芳", "Ｂ２０２３０４１\u200b": "王 芳", "AB7": "Bea", "Ab7": ""} {
			if history, _ := reader.History(c.t.Context(), "", typed, 1); history.Name != want {
				c.t.Errorf("%q finds %q, want %q", typed, history.Name, want)
			}
		}
		for _, typed := range []string{"王芳", "王　芳", "ｂ２０２３"} {
			if found, err := reader.Search(c.t.Context(), typed); err != nil || len(found.Students) != 1 {
				c.t.Errorf("a search for %q finds %v, %v", typed, found.Students, err)
			}
		}
		c.issue(roster.CodeRequest{Reissue: []string{"b2023041"}}, "B2023041")
	})
}

func TestAMajorWithACommaStaysWholeWhicheverFileComesFirst(t *testing.T) {
	const teachers = "id,name,capacity,majors\n04,丁,1,\"法学, Politics, Philosophy and Economics\"\n"
	const students = "id,name,major\n004,Ada,\"Politics, Philosophy and Economics\"\n005,Ravi,Politics\n"
	for _, imports := range [][][2]string{{{teachers, students}}, {{teachers, ""}, {"", students}}, {{"", students}, {teachers, ""}}} {
		withImported(t, selection.Ranked, func(c imported) {
			for _, files := range imports {
				c.mustImport(roster.Files{Teachers: upload(files[0]), Students: upload(files[1])})
			}
			_, err := c.load(choiceHeader+"003,04\n004,04\n005,04\n", "", false)
			c.mentions(err, `does not take "Politics", the major of student "005"`)
		})
	}
}

func TestARankIsNeverTakenForAGrade(t *testing.T) {
	withImported(t, selection.Ranked, func(c imported) {
		file := upload("学号,姓名,绩点（排名）\n001,子,40\n002,丑,1/120\n")
		if plan := c.mustImport(roster.Files{Students: file}); plan.Changes != nil {
			c.t.Errorf("changes = %+v", plan.Changes)
		} else {
			c.mentions(plan.Notes, "read it with --column rank=绩点（排名）", `not read: "绩点（排名）"`)
		}
		file.Columns = map[string]string{"rank": "绩点（排名）"}
		c.mustImport(roster.Files{Students: file})
		_, err := c.load(choiceHeader+"001,03\n002,03\n", "", false)
		c.ok(err)
		c.step(office.CloseRound{})
		c.step(office.PlaceStudents{Method: selection.FromStable})
		if _, _, records := c.people(); records[1].Seat() != "03" {
			c.t.Errorf("the one seat should go to rank 1: %+v", records)
		}
	})
}

func TestRostersAsTheyCome(t *testing.T) {
	for content, want := range map[string][]string{
		"Student ID,First name,Last name\n1,Ada,Fenn\n2,青禾,顾\n": {"Ada Fenn", "顾青禾"},
		"学号,姓,名\n1,欧阳,远\n":                                      {"欧阳远"},
		"id,name,surname\n1,Ada,Fenn\n2,Tom Ire,Ire\n":          {"Ada Fenn", "Tom Ire"},
		"学号,姓名\n软件1班\n1,甲\n2,乙\n分管领导,何远\n":                      {"甲", "乙"},
	} {
		read := rosterOf("", content)
		var names []string
		for _, s := range read.Students {
			names = append(names, s.Name)
		}
		if !slices.Equal(names, want) || read.Problems != nil {
			t.Errorf("got %q and %v, want %q", names, read.Problems, want)
		}
	}
	c := imported{t: t}
	c.mentions(rosterOf("", "学号,姓名\n1,甲\n待定,乙\n2、3,丙\n").Problems, `"待定" is not an ID like the others`, "more than one ID")
	c.mentions(rosterOf("", "学号,姓名,手机,职称,邮箱,\n1,甲,,,a@b,x\n").Notes, `not read: "手机", "职称", column F (no header)`, `"a@b" is not one e-mail address`)

	file := upload("学号,姓名,专业\n1,甲,法学\n")
	file.Columns = map[string]string{"type": "专业"}
	if s := roster.Read(roster.Files{Students: file}).Students[0]; s.Type != "法学" || s.Major != "法学" {
		t.Errorf("a major that is the type too gave %+v", s.Student)
	}
}
