package selection

import "testing"

func TestUndoOfAConfirmationInARush(t *testing.T) {
	f := pairOfTeachers(t, Rush)
	f.do(selects("1", "A"), office(Assign, "2", "B"))
	f.expectWhy(NotHeld, Why{Cause: CauseNoAnswer}, teacher("A", Undo, "1"))
	f.now = closes
	f.do(teacher("A", Confirm, "1"), teacher("A", Undo, "1"))
	f.expect(NotHeld, teacher("A", Undo, "1"))
	f.expect(NotHeld, teacher("A", Undo, "2"))
	f.expect(AlreadyConfirmed, teacher("B", Undo, "2"))
	f.want("1~A 2=B")
	f.do(teacher("A", Confirm, "1"))
	f.Round.Status = Published
	f.expect(RoundClosed, teacher("A", Undo, "1"))
	f.Round.ID, f.Round.Status = 3, Scheduled
	f.expect(AlreadyConfirmed, teacher("A", Undo, "1"))
}

func TestUndoOfARejectionGivesBackWhatItCan(t *testing.T) {
	for name, c := range map[string]struct {
		mode    Mode
		between []Command
		want    string
	}{
		"a seat":              {Rush, nil, "1~A"},
		"an application":      {Apply, nil, "1?A"},
		"the seat has gone":   {Rush, []Command{selects("2", "A")}, "2~A"},
		"the teacher is full": {Apply, []Command{selects("2", "A"), teacher("A", Confirm, "2")}, "2=A"},
		"they chose another":  {Rush, []Command{selects("1", "B")}, "1~B"},
		"and then withdrew":   {Rush, []Command{selects("1", "B"), student("1", Withdraw, "B")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := pairOfTeachers(t, c.mode)
			f.do(selects("1", "A"), teacher("A", Reject, "1"))
			f.do(c.between...)
			if got := f.expect(OK, teacher("A", Undo, "1")); got.Teacher == "B" {
				t.Errorf("the teacher learns %+v", got)
			}
			if f.want(c.want); f.Records["1"].RejectedBy != nil || f.lastEntry().Facts.Undone != Reject {
				t.Errorf("the record is %+v, after %+v", f.Records["1"], f.lastEntry())
			}
		})
	}
}

func TestUndoOfSeveralRejectionsSeatsAsManyAsFit(t *testing.T) {
	f := limited(t, Rush)
	f.do(selects("1", "A1"), teacher("A", Reject, "1"), selects("2", "A1"), selects("4", "A2"), teacher("A", Reject, "2", "4"))
	f.do(teacher("A", Undo, "1", "2", "4"))
	f.want("1~A1 4~A2")
}

func TestAnAcceptanceIsUndoneOnlyWhileTheStudentCanApplyElsewhere(t *testing.T) {
	f := pairOfTeachers(t, Apply)
	f.do(selects("1", "A"), teacher("A", Confirm, "1"), teacher("A", Undo, "1"))
	f.want("1?A")
	f.do(teacher("A", Confirm, "1"))
	f.now = closes
	f.expectWhy(RoundClosed, Why{Cause: CauseTooLate}, teacher("A", Undo, "1"))
}

func TestAnAnswerInAPassIsUndoneUntilThePassEndsOrStudentsArePlaced(t *testing.T) {
	for name, end := range map[string]func(*faculty){
		"advance": (*faculty).advance,
		"place":   func(f *faculty) { f.Round, _ = f.Round.After(StepPlace, f.now) },
	} {
		t.Run(name, func(t *testing.T) {
			f := inFirstPass(t)
			f.do(teacher("A", Confirm, "1"), teacher("A", Reject, "3"), teacher("A", Undo, "1", "3"))
			f.want("1?A 2?B 3?A")
			f.do(teacher("A", Confirm, "3"), teacher("A", Reject, "1"))
			end(f)
			f.expectWhy(RoundClosed, Why{Cause: CauseTooLate}, teacher("A", Undo, "1"))
			f.expectWhy(RoundClosed, Why{Cause: CauseTooLate}, teacher("A", Undo, "3"))
		})
	}
}
