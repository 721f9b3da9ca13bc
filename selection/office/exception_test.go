package office_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestThreeChoseAndTwoAssignedMakeFive(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.selects("1", "A", selection.OK)
		f.selects("2", "B", selection.OK)
		f.selects("3", "C", selection.OK)
		f.do(office.Assign{Student: "4", Teacher: "B", Reason: "late"})
		f.says(warned(f.do(office.Assign{Student: " 5 ", Teacher: "C", Reason: "late"})), "does not take the major")
		f.do(office.CloseRound{})
		f.says(f.do(office.PublishRound{}).Question.String(), "5 students")
		f.wantSeats("1=A 2=B 3=C 4=B 5=C")
		if s := f.status(); s.Placed != 5 || s.Held != 5 {
			f.t.Errorf("got %+v", s)
		}
	})
}

func TestExceptionsNeverOversubscribeOrEvict(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.selects("1", "A", selection.OK)
		f.selects("2", "B", selection.OK)
		f.refused(office.Assign{Student: "2", Teacher: "A", Reason: "wish"}, "no seat left")
		f.refused(office.Assign{Student: "2", Teacher: "D", Reason: "wish"}, "no seat left")
		f.refused(office.SetCapacity{Teacher: "A", Capacity: 0, Reason: "leave"}, "nobody is evicted")
		f.refused(office.SetCapacity{Teacher: "A", Capacity: -1, Reason: "typo"}, "whole number")
		f.refused(office.Remove{ID: "A", Reason: "leave"}, "holds 1 student")
		f.refused(office.Unassign{Student: "3", Reason: "typo"}, "holds no seat")
		f.refused(office.Unassign{Student: "Una", Reason: "typo"}, "no student with the ID")
		f.refused(office.Unassign{Student: "1", Reason: strings.Repeat("长", 501)}, "give a reason")
		f.do(office.SetCapacity{Teacher: "A", Capacity: 2, Reason: "dean"})
		f.says(f.do(office.Assign{Student: "2", Teacher: "A", Reason: "wish"}).Details[0].String(), "The seat with Bo (B) is given back")
		f.refused(office.Assign{Student: "2", Teacher: "A", Reason: "wish"}, "already")
		f.says(f.do(office.Unassign{Student: "1", Reason: "topic"}).Done.String(), "Una (1) with Ada (A)")
		f.wantSeats("2=A")
		f.says(f.historyOf("A"), "capacity 2, 1 free", "tried to assign", "tried to lower", "tried to remove", "1 → 2: dean",
			"assigned Duo (2) to Ada (A). The seat with Bo (B) was given back. (wish)", "took back the seat of Una (1)")
		f.says(f.historyOf("B"), "The seat with Bo (B) was given back")
	})
}

func TestAStudentWhoLeavesFreesTheSeatAndKeepsTheHistory(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.selects("1", "A", selection.OK)
		f.answers(selection.Confirm, "A", "1", selection.OK)
		f.do(office.Remove{ID: "1", Reason: "left the university"})
		f.selects("2", "A", selection.OK)
		f.refused(office.Assign{Student: "1", Teacher: "B", Reason: "typo"}, "was removed")
		f.says(f.historyOf("1"), "removed from the cohort", "took a seat with Ada (A)", "accepted", "left the university")
		f.do(office.CloseRound{})
		if plan := f.do(office.PlaceStudents{Method: selection.FromStable, Fill: true}); plan.Placement.Students != 3 || f.status().Students != 4 {
			f.t.Errorf("the student still counts: %+v", plan.Placement)
		}
	})
}

func TestARemovedTeacherComesOffEveryList(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.files("1", selection.OK, "B", "A")
		f.files("2", selection.OK, "B")
		f.says(warned(f.do(office.Remove{ID: "B", Reason: "retired"})), "2 students")
		f.wantSeats("1?A")
		f.files("2", selection.UnknownTeacher, "B")
		f.do(office.CloseRound{})
		f.do(office.PlaceStudents{Method: selection.FromOptimal, Fill: true})
		f.wantSeats("1=A 3=C")
	})
}

func TestUnassignKeepsOnlyThisRoundsList(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.files("1", selection.OK, "A", "B")
		f.do(office.Assign{Student: "1", Teacher: "B", Reason: "typo"})
		f.do(office.Unassign{Student: "1", Reason: "undo"})
		f.wantSeats("1?A")
		f.do(office.CloseRound{})
		f.do(office.PlaceStudents{Method: selection.FromStable})
		f.do(office.PublishRound{})
		f.do(secondRound)
		f.do(office.Assign{Student: "1", Teacher: "B", Reason: "topic"})
		f.do(office.Unassign{Student: "1", Reason: "undo"})
		f.wantSeats("")
	})
}

func TestAnIDThatIsBothNeedsARole(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		if _, err := f.Registrar().Import(f.t.Context(), rosterOf("id,name,capacity\n1,Twin,1\n", ""), false, ""); err != nil {
			f.t.Fatal(err)
		}
		f.refused(office.Remove{ID: "1", Reason: "left"}, "--role")
		f.do(office.Remove{ID: "1", Role: selection.RoleTeacher, Reason: "left"})
		f.says(f.told(f.History(f.t.Context(), selection.RoleStudent, "1", 1)), "never chose")
		f.says(f.told(f.History(f.t.Context(), selection.RoleTeacher, "1", 1)), "removed Twin (1)")
	})
}

func TestAssignmentsRacingStudentsFillEachSeatOnce(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		s := storetest.New(t, url, storetest.Cohort{Teachers: 1, Students: 24, Capacity: 7})
		o, teacher := office.New(s, time.Now), storetest.Teacher(0)
		var racers sync.WaitGroup
		for i := range 24 {
			racers.Go(func() {
				var err error
				if student := storetest.Student(i); i%2 == 0 {
					_, err = o.Do(t.Context(), office.Assign{Student: student, Teacher: teacher, Reason: "race"}, "")
				} else {
					err = s.UpdateShared(t.Context(), func(tx *store.Tx) error {
						_, err := tx.Apply(storetest.ByStudent(selection.Select, student, teacher))
						return err
					})
				}
				if err != nil && !strings.Contains(err.Error(), "no seat left") {
					t.Error(err)
				}
			})
		}
		racers.Wait()
		if seats := (&faculty{t: t, store: s}).seats(); len(strings.Fields(seats)) != 7 {
			t.Errorf("7 seats went to %s", seats)
		}
	})
}
