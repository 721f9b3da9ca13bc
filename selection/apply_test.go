package selection

import "testing"

func pairOfTeachers(t *testing.T, mode Mode) *faculty {
	return newFaculty(t, mode, []Teacher{{ID: "A", Capacity: 1}, {ID: "B", Capacity: 2}})
}

func TestAnApplicationTakesNoSeatUntilItIsAccepted(t *testing.T) {
	f := pairOfTeachers(t, Apply)
	f.do(selects("1", "A"), selects("2", "A"), selects("3", "A"))
	f.expectWhy(AlreadySelected, Why{Cause: CauseApplied}, selects("1", "B"))
	f.expectWhy(BadRequest, Why{Cause: CauseBackupsMode}, selects("4", "A", "B"))
	f.expect(RoundClosed, files("4", "A"))
	f.expect(Full, teacher("A", Confirm, "1", "2"))
	f.do(teacher("A", Confirm, "1"))
	f.want("1=A 2?A 3?A")
	if shown := f.Records["1"].ShownToStudent(f.Round, f.now); shown.State != Confirmed || shown.Source != FromApply {
		t.Errorf("the student sees %+v", shown)
	}

	f.expect(Full, selects("4", "A"))
	f.expect(Full, teacher("A", Confirm, "2"))
	f.expect(AlreadyConfirmed, student("1", Withdraw, "A"))
	f.do(switches("2", "A", "B"), teacher("A", Reject, "3"), selects("3", "B"), selects("4", "B"), student("4", Withdraw, "B"))
	f.expect(Full, switches("2", "B", "A"))
	f.want("1=A 2?B 3?B")

	f.now = closes
	f.expect(RoundClosed, student("2", Withdraw, "B"))
	f.do(teacher("B", Confirm, "2"), office(Publish, "3", ""))
	f.want("1=A 2=B")
}

func TestADepartureEndsItsApplications(t *testing.T) {
	f := limited(t, Apply)
	f.do(selects("1", "A1"), selects("2", "A2"))
	for id, record := range f.Records {
		if action, ok := f.Round.Departure(*record, choice("A1"), f.now); ok {
			f.do(office(action, id, "").on("A1"))
		}
	}
	f.want("2?A2")
}
