package selection

import "testing"

// inFirstPass has A and B of one seat and C of two, and three lists that cross.
func inFirstPass(t *testing.T) *faculty {
	f := newFaculty(t, Ranked, []Teacher{{ID: "A", Capacity: 1}, {ID: "B", Capacity: 1}, {ID: "C", Capacity: 2}})
	f.do(files("1", "A", "B", "C"), files("2", "B", "A", "C"), files("3", "A", "C", "B"))
	f.now = closes
	return f
}

func TestNobodysSecondChoiceIsServedBeforeAnothersFirst(t *testing.T) {
	f := inFirstPass(t)
	f.do(teacher("A", Reject, "1", "3"))
	f.want("1? 2?B 3?")
	f.expect(NotHeld, teacher("B", Confirm, "1"))
	f.do(teacher("B", Confirm, "2"))
	f.advance()
	f.want("1?B 2=B 3?C")
	f.expect(Full, teacher("B", Confirm, "1"))
	f.do(teacher("C", Confirm, "3"))
	f.advance()
	f.want("1?C 2=B 3=C")
	if f.advance(); f.Round.Pass() != 4 {
		t.Errorf("the pass is %d", f.Round.Pass())
	}
	f.want("1? 2=B 3=C")
}

func TestAStudentWhoWasSentAheadWaitsForThatPass(t *testing.T) {
	f := inFirstPass(t)
	f.Records["1"].Teacher = "C"
	for range 2 {
		if got := f.expect(NotHeld, teacher("C", Confirm, "1")); got.Standing != (Standing{}) {
			t.Errorf("the teacher learns %+v", got.Standing)
		}
		f.advance()
	}
	f.do(teacher("C", Confirm, "1"))
}

func TestUnassignPutsAStudentBackInThePresentPass(t *testing.T) {
	f := inFirstPass(t)
	f.do(teacher("A", Confirm, "1"), office(Unassign, "1", ""))
	f.want("1?A 2?B 3?A")
	f.do(teacher("A", Confirm, "1"), office(Bar, "1", "A"), office(Unassign, "1", ""))
	f.want("1? 2?B 3?A")
	f.expect(NotEligible, office(Place, "1", "A"))
	f.expect(NotHeld, teacher("A", Undo, "1")) // the bar is the office's
	f.do(office(Allow, "1", "A"))
	f.expect(NotHeld, office(Allow, "1", "A"))
	f.want("1?A 2?B 3?A")

	f.do(teacher("A", Confirm, "1"))
	f.advance()
	f.do(office(Unassign, "1", ""))
	f.want("1?B 2?A 3?C")
}

func TestASealedRoundHidesNoSeatThatItsStudentAlreadyKnew(t *testing.T) {
	f := newFaculty(t, Ranked, []Teacher{{ID: "A", Capacity: 3}, {ID: "B", Capacity: 3}})
	f.do(office(Assign, "1", "A"), office(Assign, "2", "A"), files("3", "A"))
	f.Records["1"].Round, f.now = 1, closes
	f.do(teacher("A", Confirm, "3"))
	for id, want := range map[StudentID]Standing{"1": {Confirmed, "B", "", 3}, "2": {Confirmed, "B", "", 3}, "3": {Selecting, "A", "", 0}} {
		f.do(office(Assign, id, "B"))
		entry := f.lastEntry()
		if got := f.Records[id].ShownToStudent(f.Round, f.now).Standing(); got != want || entry.ShownToStudent(f.Round) != (want.State == Confirmed) {
			t.Errorf("student %s sees %+v, after %+v", id, got, entry)
		}
	}
}
