package roster_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

func (c imported) imports(files roster.Files, override bool) (roster.ImportPlan, error) {
	return c.Import(c.t.Context(), roster.Read(files), override, "")
}

func (c imported) mustImport(files roster.Files) roster.ImportPlan {
	c.t.Helper()
	plan, err := c.imports(files, false)
	c.ok(err)
	return plan
}

// wantLimits checks a teacher's seats and quotas, each as remain/capacity.
func (c imported) wantLimits(id selection.TeacherID, want string) {
	c.t.Helper()
	teachers, _, _ := c.people()
	t := query.Keyed(teachers, func(t selection.Teacher) selection.TeacherID { return t.ID })[id]
	got := fmt.Sprintf("%d/%d", t.Remain, t.Capacity)
	for _, quota := range t.Quotas {
		got += fmt.Sprintf(" %s %d/%d", quota.Type, quota.Remain, quota.Capacity)
	}
	if got != want {
		c.t.Errorf("teacher %s has %s, want %s", id, got, want)
	}
}

func (c imported) step(step office.Step) {
	c.t.Helper()
	_, err := office.New(c.store, time.Now).Do(c.t.Context(), step, "")
	c.ok(err)
}

func TestQuotasComeFromColumnsOrAFileAndGiveTheCapacity(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		c.mustImport(roster.Files{Teachers: upload("工号,姓名,学硕名额,专硕名额（必填）,剩余名额\n01,甲,4,2,9\n04,丁,1,,9\n")})
		c.wantLimits("01", "6/6 专硕 2/2 学硕 4/4")
		c.wantLimits("04", "1/1 学硕 1/1")
		c.mustImport(roster.Files{Teachers: upload("工号,姓名,名额,\n,,学硕,专硕\n01,甲,,3\n")})
		c.wantLimits("01", "3/3 专硕 3/3")
		c.mentions(c.mustImport(roster.Files{Teachers: upload("id,name,capacity,专硕名额\n01,甲,,3\n")}).Notes, "read as quotas", "the sum of the quotas, 3", `type "专硕"`, `type "学硕"`)
		plan := c.mustImport(roster.Files{Teachers: upload("id,name\n05,戊\n"), Quotas: upload("teacher_id,type,capacity\n05,MSc,2\n05,PhD,0\n甲,专硕,1\n")})
		c.wantLimits("05", "2/2 MSc 2/2 PhD 0/0")
		c.wantLimits("01", "3/3 专硕 1/1")
		if want := (roster.Tally{Added: 2, Changed: 1, Absent: 1}); plan.Quotas != want {
			c.t.Errorf("quotas = %+v", plan.Quotas)
		}
		_, err := c.imports(roster.Files{Quotas: upload("工号,姓名,类别,名额\n09,,学硕,1\n01,乙,学硕,1\n01,甲,学硕,2\n")}, false)
		c.mentions(err, `there is no teacher "09"`, `the name is that of "乙 (02)"`, "is also at row 3")
	})
}

func TestOneCapacityForAll(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		files := roster.Files{Teachers: upload("工号,姓名,职称\n01,甲,教授\n04,丁,讲师\n05,戊,讲师\n")}
		_, err := c.imports(files, false)
		c.mentions(err, "give every teacher the same with --capacity N")
		files.Capacity = new(7)
		c.mentions(c.mustImport(files).Notes, `not read: "职称"`)
		c.wantLimits("01", "7/7")
		c.wantLimits("05", "7/7")
	})
}

func TestANewTypeMovesTheSeatOrIsRefused(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		types := func(first, second string) *sheet.File {
			return upload("id,name,type\n001,子," + first + "\n002,丑," + second + "\n003,寅," + second + "\n")
		}
		c.mustImport(roster.Files{Students: types("A", "B"), Quotas: upload("teacher_id,type,capacity\n01,A,1\n01,B,1\n")})
		c.decide(storetest.ByStudent(selection.Select, "001", "01"), storetest.ByStudent(selection.Select, "002", "01"))
		_, err := c.imports(roster.Files{Students: types("B", "B")}, false)
		c.mentions(err, `row 2, column C "type": "子 (001)" holds a seat with "甲 (01)", whose quota of 1 for "B" is full`)
		_, err = c.imports(roster.Files{Quotas: upload("teacher_id,type,capacity\n01,A,0\n")}, false)
		c.mentions(err, "the capacity 0 is below the seats")
		c.mustImport(roster.Files{Students: types("B", "A")})
		c.wantLimits("01", "0/2 A 0/1 B 0/1")
		c.mustImport(roster.Files{Students: types("B", "B"), Quotas: upload("teacher_id,type,capacity\n01,A,0\n01,B,3\n")})
		c.wantLimits("01", "0/2 A 0/0 B 1/3")
		if _, students, records := c.people(); students[2].Type != "B" || records[1].Type != "B" {
			c.t.Errorf("got %+v, %+v", students, records)
		}
	})
}

const importedTopics = "课题编号,指导教师,课题名称,人数,面向类别\nP1,01,\"Graphs, trees and flows\",1,\nP2,甲,编译器（二）,2,\nP3,丙 (03),编译器（二）,1,\nP4,03,密码学,1,学硕\n"

func TestTopicsAreImportedChosenAndExported(t *testing.T) {
	withImported(t, selection.Ranked, func(c imported) {
		if plan := c.mustImport(roster.Files{Topics: upload(importedTopics)}); plan.Topics.Added != 4 {
			c.t.Errorf("plan = %+v", plan)
		}
		_, err := c.load("student_id,choice1\n001,P1\n", "", false)
		c.mentions(err, `"P1" is a topic, and this round is by teacher`)
		c.ok(c.store.Update(c.t.Context(), func(tx *store.Tx) error {
			round := tx.Cohort.Round
			round.Status = selection.Cancelled
			c.ok(tx.SaveRound(round))
			return tx.StartRound(selection.Round{Name: "topics", Mode: selection.Ranked, ByTopic: true, MaxChoices: 3, MaxPerTeacher: 1, MinChoices: 2,
				Opens: round.Opens, Closes: round.Closes})
		}))
		_, err = c.load("学号,志愿\n001,P1;P2\n002,编译器（二）;P4;03\n003,编译器（三）\n", "", false)
		c.mentions(err, `more than 1 topics of teacher "01"`, `any of the IDs "P2", "P3"`, `topic "P4" is not for ""`, `"03" is a teacher`, `no topic "编译器（三）"`)
		plan, err := c.load("学号,志愿\n001,\"编译器（二）（丙）, Graphs, trees and flows\"\n002,B.p2\n", "", false)
		c.ok(err)
		c.mentions(plan.Notes, `"002" has 1 of the 2 choices`)
		if got := plan.Samples[0].Order(); got != "编译器（二） (P3) > Graphs, trees and flows (P1)" {
			c.t.Errorf("the first list is shown as %s", got)
		}
		_, err = c.load("student_id,topic_id,rank\n003,P2,1\n", "", false)
		c.ok(err)
		c.step(office.CloseRound{})
		c.step(office.PlaceStudents{Method: selection.FromOptimal})

		c.wantRows(c.ExportTopics(c.t.Context(), selection.English))("P1,Graphs, trees and flows,01,甲,1,1,0,0", "P2,编译器（二）,01,甲,2,0,2,2,数学系,002; 003,丑; 寅", "P3,", "P4,")
		students, err := c.ExportStudents(c.t.Context(), selection.Chinese)
		if c.ok(err); students.Rows[0][3] != "已确认" || !strings.HasSuffix(strings.Join(students.Rows[0], ","), ",P3,编译器（二）,,") {
			c.t.Errorf("got %q", students.Rows[0])
		}

		_, err = c.imports(roster.Files{Topics: upload("id,teacher_id,title,capacity\nP1,03,x,1\nP2,01,y,1\np3,03,z,1\nP5,09,w,1\n")}, false)
		c.mentions(err, "never changes its teacher", "the capacity 1 is below the seats", "one ID written twice", `there is no teacher "09"`)
	})
}

func TestAWithdrawnTopicStaysOutUnlessTold(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		files := roster.Files{Topics: upload("id,teacher_id,title,capacity\nP1,01,x,1\nP2,01,y,1\n")}
		c.mustImport(files)
		c.decide(&selection.Command{Action: selection.WithdrawTopic, Actor: selection.Office, Teacher: "01", Topic: "P1"},
			&selection.Command{Action: selection.SetCapacity, Actor: selection.Office, Teacher: "01", Topic: "P2", Capacity: 2})
		c.mentions(c.mustImport(files).Notes, `"P1" was withdrawn`, `"y" stays 2`)
		c.wantRows(c.ExportTopics(c.t.Context(), selection.English))("P2,y,01,甲,2,2")
		_, err := c.imports(files, true)
		c.ok(err)
		c.wantRows(c.ExportTopics(c.t.Context(), selection.English))("P1,x,01,甲,1,1", "P2,y,01,甲,1,1")
	})
}
