package office_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

var secondRound = office.CreateRound{Name: "two", Mode: selection.Ranked, Opens: "now", Closes: "2027-03-09 20:00"}

func TestRoundsFollowEachOtherAndCarrySeatsOver(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.selects("1", "A", selection.OK)
		f.refused(secondRound, "do not overlap")
		f.refused(office.PublishRound{}, "round close")
		f.refused(office.AdvanceRound{}, "only a ranked round")
		closes := f.do(office.CloseRound{}).Round.Closes
		f.selects("2", "B", selection.RoundClosed)
		if again := f.do(office.CloseRound{}).Round.Closes; !again.Equal(closes) {
			f.t.Errorf("closing again moved the deadline from %v to %v", closes, again)
		}
		f.do(office.PublishRound{})
		f.wantSeats("1=A")
		f.refused(office.CancelRound{Reason: "late"}, "is published")
		f.refused(office.EditRound{Closes: "2027-04-01 09:00"}, "is published")
		f.refused(office.CreateRound{Name: "one", Mode: selection.Rush, Opens: "now", Closes: "2027-03-09 20:00"}, "another name")
		f.refused(office.CreateRound{Name: "two", Mode: selection.Rush, Opens: "2027-03-10 09:00", Closes: "2027-03-09 20:00"}, "open before")
		f.do(secondRound)
		f.files("1", selection.AlreadyConfirmed, "B")
		if s := f.status(); s.Round.Name != "two" || s.Round.Zone != "Asia/Shanghai" || s.Placed != 1 || s.Free != 5 {
			f.t.Errorf("got %+v in %+v", s, s.Round)
		}
	})
}

func TestDeadlineIsInTheCohortsZone(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.now = time.Date(2027, 3, 1, 11, 59, 58, 0, time.UTC)
		f.selects("1", "B", selection.OK)
		f.selects("2", "B", selection.RoundClosed)
	})
}

func TestCreateWarnsOfAShortageWithinAMajor(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.do(office.CancelRound{Reason: "again"})
		got := warned(f.preview(secondRound))
		if f.says(got, "in maths: 4 students", "3 seats", "1 short"); strings.Contains(got, "overall") {
			f.t.Errorf("6 seats suffice for 5 students, but got %s", got)
		}
		f.do(office.SetCapacity{Teacher: "C", Capacity: 1, Reason: "leave"})
		f.says(warned(f.preview(secondRound)), "overall: 5 students", "4 seats")
		f.do(office.SetCapacity{Teacher: "D", Capacity: 1, Reason: "back"})
		if got := warned(f.do(secondRound)); got != "" {
			f.t.Errorf("seats suffice, but got %s", got)
		}
	})
}

func TestRankedRoundReopensOnlyUntilSomeoneDecides(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.now = f.now.Add(time.Hour)
		f.files("1", selection.OK, "A", "B")
		f.refused(office.EditRound{Closes: "2027-03-01 09:30"}, "after that deadline")
		f.refused(office.EditRound{MaxChoices: 1}, "2 choices on file")
		f.do(office.CloseRound{})
		f.do(office.EditRound{MaxChoices: 5})
		f.files("2", selection.RoundClosed, "A")
		f.says(warned(f.do(office.EditRound{Closes: "2027-03-02 20:00"})), "choose again")
		f.files("2", selection.OK, "A")
		f.do(office.CloseRound{})
		f.answers(selection.Confirm, "A", "2", selection.OK)
		f.refused(office.EditRound{Closes: "2027-03-03 20:00"}, "decided on")
	})
}

func TestAcceptingFromAnOldListIsRefused(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.files("1", selection.OK, "A", "B")
		f.files("2", selection.OK, "B")
		f.refused(office.AdvanceRound{}, "round close")
		f.do(office.CloseRound{})
		f.do(office.AdvanceRound{})
		f.wantSeats("1?B 2?")
		f.answers(selection.Confirm, "A", "1", selection.NotHeld)
		f.do(office.PlaceStudents{Method: selection.FromStable})
		f.answers(selection.Confirm, "B", "1", selection.NotHeld)
		f.wantSeats("1=A 2=B")
		if slices.ContainsFunc(f.status().Teachers, func(t query.TeacherStatus) bool { return t.Unanswered > 0 }) {
			f.t.Errorf("someone is still on a list: %+v", f.status().Teachers)
		}
		f.refused(office.AdvanceRound{}, "nobody is waiting")
	})
}

func TestListWithOneBadEntryLeavesTheSavedList(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.files("1", selection.OK, "B")
		f.files("1", selection.UnknownTeacher, "A", "nobody")
		f.files("1", selection.NotEligible, "A", "C")
		f.wantSeats("1?B")
		f.says(f.historyOf("1"), "filed a list: Bo (B).", `tried to file a list: Ada (A) > nobody. Refused: There is no teacher "nobody".`)
	})
}

func TestStepsAreRefusedOnceTheirPreviewIsOutOfDate(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		for _, id := range []selection.StudentID{"1", "2", "4"} {
			f.files(id, selection.OK, "B", "A", "D")
		}
		f.do(office.CloseRound{})
		steps := []office.Step{office.AdvanceRound{}, office.PlaceStudents{Method: selection.FromOptimal}, office.PublishRound{}, office.CancelRound{Reason: "r"}}
		var stamps []query.Stamp
		for _, step := range steps {
			stamps = append(stamps, f.preview(step).Stamp)
		}
		f.answers(selection.Reject, "B", "1", selection.OK)
		for i, step := range steps {
			if _, err := f.Do(f.t.Context(), step, stamps[i]); !errors.Is(err, query.ErrChanged) {
				f.t.Errorf("%T: got %v", step, err)
			}
		}
		clicked := f.do(office.AdvanceRound{})
		if _, err := f.Do(f.t.Context(), office.AdvanceRound{}, clicked.Stamp); !errors.Is(err, query.ErrChanged) {
			f.t.Errorf("a double click: got %v", err)
		}
		f.wantSeats("1?A 2?A 4?A")
	})
}

func TestCancelUndoesOnlyItsOwnRound(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.selects("1", "A", selection.OK)
		f.do(office.CloseRound{})
		f.do(office.PublishRound{})
		f.do(secondRound)
		f.files("2", selection.OK, "B")
		f.files("4", selection.OK, "A")
		f.do(office.Assign{Student: "3", Teacher: "C", Reason: "project"})
		f.do(office.CloseRound{})
		f.answers(selection.Confirm, "B", "2", selection.OK)
		f.refused(office.CancelRound{Reason: " "}, "give a reason")
		f.do(office.CancelRound{Reason: "wrong roster"})
		f.wantSeats("1=A 3=C")
		f.says(f.historyOf("2"), "never chose", "Bo (B) accepted", "cancelled", "wrong roster")
		if seen := f.seenBy("2"); strings.Contains(seen, "accepted") || !strings.Contains(seen, "cancelled") {
			f.t.Errorf("the student sees:\n%s", seen)
		}
	})
}

func TestStatusShowsDemandAndWhoIsMissing(t *testing.T) {
	withFaculty(t, selection.Rush, func(f *faculty) {
		f.selects("1", "A", selection.OK)
		f.selects("2", "A", selection.Full)
		f.selects("2", "A", selection.Full)
		f.selects("3", "C", selection.OK)
		f.answers(selection.Confirm, "C", "3", selection.OK)
		s := f.status()
		if got := []int{s.Students, s.Placed, s.Waiting, s.ChoseButLost, s.NeverChose, s.Seats, s.Held, s.Free}; !slices.Equal(got, []int{5, 1, 1, 1, 2, 6, 2, 4}) {
			f.t.Errorf("got %+v", s)
		}
		if a, c := s.Teachers[0], s.Teachers[2]; a.Demand != 2 || a.Unanswered != 1 || c.Demand != 1 || c.Unanswered != 0 {
			f.t.Errorf("got %+v", s.Teachers)
		}
		if len(s.NotChosen) != 3 || s.NotChosen[0].ID != "2" || s.NotChosen[0].Outcome != query.ChoseButLost {
			f.t.Errorf("got %+v", s.NotChosen)
		}
	})
}

func TestRankedDemandCountsEachStudentsLastList(t *testing.T) {
	withFaculty(t, selection.Ranked, func(f *faculty) {
		f.files("1", selection.OK, "B", "A")
		f.files("1", selection.OK, "A", "B")
		f.files("2", selection.OK, "A", "B")
		if a := f.status().Teachers[0]; a.Unanswered != 0 {
			f.t.Errorf("nobody can answer before the deadline, but got %+v", a)
		}
		f.do(office.CloseRound{})
		f.do(office.AdvanceRound{})
		if t := f.status().Teachers; t[0].Demand != 2 || t[1].Demand != 0 || t[1].Unanswered != 2 {
			f.t.Errorf("got %+v", t)
		}
	})
}
