package roster_test

import (
	"errors"
	"slices"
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
	"github.com/duoselect/duoselect/testenv/need"
)

// imported is a cohort made from two small rosters, with an open round.
type imported struct {
	*roster.Registrar
	t     *testing.T
	store *store.Store
}

const (
	importedTeachers = "id,name,capacity,department,majors\n01,甲,2,数学系,\n02,乙,1,法律系,法学\n03,丙,1,,\n"
	importedStudents = "id,name,major,gpa\n001,子,数学,3.5\n002,丑,数学,\n003,寅,法学,3\n"
)

func withImported(t *testing.T, mode selection.Mode, test func(imported)) {
	t.Helper()
	need.Databases(t, func(t *testing.T, url string) {
		s, err := store.Create(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		o := office.New(s, time.Now)
		c := imported{o.Registrar(), t, s}
		teachers, students := rosterOf(importedTeachers, importedStudents).People()
		_, err = o.CreateRehearsal(t.Context(), office.Rehearsal{Teachers: teachers, Students: students, Round: selection.Round{Mode: mode}})
		c.ok(err)
		test(c)
	})
}

func upload(content string) *sheet.File {
	if content == "" {
		return nil
	}
	return &sheet.File{Name: "f", Data: []byte(content)}
}

func rosterOf(teachers, students string) roster.Roster {
	return roster.Read(roster.Files{Teachers: upload(teachers), Students: upload(students)})
}

func (c imported) ok(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// mentions checks that text has a line for each of want, and that it reads in Chinese too.
func (c imported) mentions(err error, want ...string) {
	c.t.Helper()
	if err == nil || strings.Count(err.Error(), "\n")+1 != len(want) {
		c.t.Fatalf("want %q, got %v", want, err)
	}
	for _, part := range want {
		if !strings.Contains(err.Error(), part) {
			c.t.Errorf("want %s in:\n%v", part, err)
		}
	}
	if zh := selection.Explain(err, selection.Chinese); zh == err.Error() || strings.Contains(zh, "%!") {
		c.t.Errorf("in Chinese: %s", zh)
	}
}

func (c imported) decide(commands ...*selection.Command) {
	c.t.Helper()
	for i, outcome := range storetest.Apply(c.t, c.store, commands...) {
		if outcome.Code != selection.OK {
			c.t.Fatalf("%s: %s", commands[i].Action, outcome.Code)
		}
	}
}

func (c imported) people() (teachers []selection.Teacher, students []selection.Student, records []selection.Record) {
	c.t.Helper()
	c.ok(c.store.View(c.t.Context(), func(snap *store.Snapshot) error {
		var errs [3]error
		teachers, errs[0] = snap.Teachers()
		students, errs[1] = snap.Students()
		records, errs[2] = snap.Records()
		return errors.Join(errs[:]...)
	}))
	return teachers, students, records
}

func TestImportAgainUpdatesAndDropsNobody(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		c.decide(storetest.ByStudent(selection.Select, "001", "01"))
		people := rosterOf("id,name,capacity,majors\n01,甲,5,法学\n", "id,name\n001,子一\n002,丑\n004,卯\n")
		preview, err := c.PreviewImport(c.t.Context(), people, false)
		c.ok(err)
		if want := (roster.Tally{Added: 1, Changed: 1, Unchanged: 1, Absent: 1}); preview.Students != want || len(preview.Changes) != 3 {
			c.t.Errorf("preview = %+v", preview)
		}
		c.mentions(preview.Notes, `student "001" keeps the seat`)
		_, err = c.Import(c.t.Context(), people, false, preview.Stamp)
		c.ok(err)

		teachers, students, records := c.people()
		if got := teachers[0]; got.Capacity != 5 || got.Remain != 4 || got.Department != "数学系" || !slices.Equal(got.Majors, []string{"法学"}) {
			c.t.Errorf("teacher = %+v", got)
		}
		if got := students[0]; got.Name != "子一" || got.Major != "数学" || *got.Grade != 3.5 {
			c.t.Errorf("columns that the file lacks should stay: %+v", got)
		}
		if len(teachers) != 3 || len(students) != 4 || len(records) != 4 || records[0].Seat() != "01" {
			c.t.Errorf("records = %+v", records)
		}
		if _, err := c.Import(c.t.Context(), people, false, preview.Stamp); !errors.Is(err, query.ErrChanged) {
			c.t.Errorf("a second click: %v", err)
		}
	})
}

func TestImportIsAllOrNothing(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		c.decide(storetest.ByStudent(selection.Select, "001", "01"))
		_, err := c.Import(c.t.Context(), rosterOf("id,name,capacity\n01,甲,0\n04,丁,1\n05,戊,\n", "id,name\n2,丑\n9,卯\n"), false, "")
		c.mentions(err, `row 2, column C "capacity": the capacity 0 is below the seats`, "the capacity is empty", `"2" has lost its leading zeros: compare "002"`)
		if teachers, students, _ := c.people(); len(teachers) != 3 || len(students) != 3 || teachers[0].Capacity != 2 {
			c.t.Errorf("got %+v, %+v", teachers, students)
		}
	})
}

func TestImportLeavesExceptionsUnlessTold(t *testing.T) {
	withImported(t, selection.Rush, func(c imported) {
		c.decide(&selection.Command{Action: selection.SetCapacity, Actor: selection.Office, Teacher: "01", Capacity: 9},
			&selection.Command{Action: selection.RemoveTeacher, Actor: selection.Office, Teacher: "03"})
		c.ok(c.store.Update(c.t.Context(), func(tx *store.Tx) error {
			return tx.UpdateStudents([]selection.Student{{ID: "002", Name: "丑", Major: "数学", Removed: true}})
		}))
		people := rosterOf(strings.Replace(importedTeachers, "丙,1", "丙,4", 1), importedStudents)
		plan, err := c.Import(c.t.Context(), people, false, "")
		c.ok(err)
		c.mentions(plan.Notes, "stays 9", `"丙" was removed`, `"丑" was removed`)
		if teachers, students, _ := c.people(); teachers[0].Capacity != 9 || !teachers[2].Removed || !students[1].Removed {
			c.t.Errorf("got %+v, %+v", teachers, students)
		}
		_, err = c.Import(c.t.Context(), people, true, "")
		c.ok(err)
		teachers, students, _ := c.people()
		if teachers[0].Capacity != 2 || teachers[0].CapacitySet || teachers[2].Removed || teachers[2].Remain != 4 || students[1].Removed {
			c.t.Errorf("got %+v, %+v", teachers, students)
		}
	})
}
