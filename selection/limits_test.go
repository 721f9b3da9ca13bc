package selection

import (
	"slices"
	"testing"
)

// limited has A with three seats, of which one for 学硕, and B with none for 专硕.
func limited(t *testing.T, mode Mode) *faculty {
	return newFaculty(t, mode,
		[]Teacher{
			{ID: "A", Capacity: 3, Quotas: []Quota{{Type: "学硕", Capacity: 1}}},
			{ID: "B", Capacity: 2, Quotas: []Quota{{Type: " 专硕", Capacity: 0}}},
		},
		Topic{ID: "A1", Capacity: 1}, Topic{ID: "A2", Capacity: 3}, Topic{ID: "A3", Capacity: 1}, Topic{ID: "B1", Capacity: 2},
		Topic{ID: "B2", Capacity: 1, Types: []string{"专硕"}}, Topic{ID: "B3", Capacity: 1, Majors: []string{"law"}},
		Topic{ID: "B4", Capacity: 1, Status: TopicProposed})
}

func TestFullSaysWhichLimit(t *testing.T) {
	f := limited(t, Rush)
	f.do(selects("1", "A1"))
	f.expectWhy(Full, Why{Limit: TopicLimit, Most: 1}, selects("2", "A1"))
	f.expectWhy(Full, Why{Limit: QuotaLimit, Type: "学硕", Most: 1}, selects("3", "A2"))
	f.expectWhy(Full, Why{Limit: QuotaLimit, Type: "专硕"}, selects("2", "B1"))
	f.do(selects("2", "A2"), selects("4", "A2")) // their type has no quota
	f.expectWhy(Full, Why{Limit: TeacherLimit, Most: 3}, selects("6", "A2"))
	f.want("1~A1 2~A2 4~A2")
}

func TestASwitchBetweenTopicsOfAFullTeacherKeepsItsOwnSeat(t *testing.T) {
	f := limited(t, Rush)
	f.do(selects("1", "A1"), selects("2", "A2"), selects("4", "A2"))
	f.expectWhy(Full, Why{Limit: TopicLimit, Most: 1}, switches("2", "A2", "A1"))
	f.do(switches("1", "A1", "A3"), switches("2", "A2", "A1"))
	f.expect(NotHeld, switches("4", "A1", "A3"))
	f.expect(NotHeld, student("4", Withdraw, "").on("A1"))
	f.want("1~A3 2~A1 4~A2")
}

func TestARefusalNamesTheChoiceAndOneCause(t *testing.T) {
	f := limited(t, Rush)
	f.do(selects("1", "A1"), teacher("A", Reject, "1"))
	f.expectWhy(NotEligible, Why{Cause: CauseRejected, Choice: choice("A1")}, selects("1", "A1"))
	f.expectWhy(NotEligible, Why{Cause: CauseTopicType, Choice: choice("B2")}, selects("1", "B2"))
	f.expectWhy(NotEligible, Why{Cause: CauseTopicMajor, Choice: choice("B3")}, selects("1", "B3"))
	f.expectWhy(UnknownTopic, Why{Cause: CauseUnknown, Choice: Choice{Topic: "B4"}}, selects("1", "B4"))
	f.expectWhy(BadRequest, Why{Cause: CauseByTopic, Choice: choice("A")}, selects("1", "A"))
	f.Teachers["B"].Majors = []string{"law"}
	f.expectWhy(NotEligible, Why{Cause: CauseMajor, Choice: choice("B1")}, selects("1", "B1"))
	f.do(selects("1", "A2")) // the rejection barred only the topic

	f.Round.ByTopic = false
	f.expectWhy(BadRequest, Why{Cause: CauseByTeacher, Choice: choice("A1")}, selects("2", "A1"))
}

func TestListsKeepToTheRoundsLengths(t *testing.T) {
	f := limited(t, Ranked)
	f.Round.MinChoices, f.Round.MaxPerTeacher = 2, 2
	f.expectWhy(BadRequest, Why{Cause: CausePerTeacher, Choice: choice("A3"), Most: 2}, files("1", "A1", "A2", "A3"))
	f.expectWhy(NotEligible, Why{Cause: CauseTopicType, Choice: choice("B2")}, files("1", "A1", "B2"))
	f.do(files("1", "A1", "A2", "B1"), files("2", "A1"))
	if f.Round.Incomplete(*f.Records["1"]) || !f.Round.Incomplete(*f.Records["2"]) || f.Round.Incomplete(*f.Records["3"]) {
		t.Error("only the list of one choice is incomplete")
	}
	f.do(student("1", Withdraw, "").on("A1"))
	f.want("1?A2 2?A1")
}

func resized(id string, studentType string, capacity int) Command {
	return Command{Action: SetCapacity, Actor: Office, Type: studentType, Capacity: capacity}.on(id)
}

func TestNoLimitGoesBelowTheSeatsHeld(t *testing.T) {
	f := limited(t, Rush)
	f.do(selects("1", "A1"), selects("2", "A2"), selects("4", "A2"))
	f.expect(SeatsHeld, resized("A2", "", 1))
	f.expect(SeatsHeld, resized("A", "学硕", 0))
	f.expect(SeatsHeld, resized("A", "专硕", 1)) // a new quota counts those who came before it
	f.expect(SeatsHeld, Command{Action: WithdrawTopic, Actor: Office}.on("A1"))
	f.do(resized("A", "", 9), resized("A", "专硕", 2), Command{Action: WithdrawTopic, Actor: Office}.on("A3"))
	f.expect(UnknownTopic, selects("6", "A3"))
	f.expectWhy(Full, Why{Limit: QuotaLimit, Type: "专硕", Most: 2}, selects("6", "A2"))
	f.do(Command{Action: RemoveQuota, Actor: Office, Teacher: "A", Type: "专硕"}, selects("6", "A2"))
}

func TestAddSeatRaisesJustTheLimitsThatAreFull(t *testing.T) {
	f := limited(t, Rush)
	f.do(selects("1", "A1"))
	assign := office(Assign, "3", "").on("A1")
	f.expect(Full, assign)
	assign.AddSeat, f.Entries = true, nil
	f.do(assign)
	f.want("1~A1 3=A1")
	quota, _ := f.Teachers["A"].Quota("学硕")
	if got := []int{f.Teachers["A"].Capacity, quota.Capacity, f.Topics["A1"].Capacity}; !slices.Equal(got, []int{3, 2, 2}) {
		t.Errorf("the capacities are %v", got)
	}
	if e := f.Entries; len(e) != 3 || e[0].Facts.Type != "学硕" || e[1].Topic != "A1" || *e[1].Facts.Capacity != (Change[int]{1, 2}) {
		t.Errorf("the journal has %+v", e)
	}
}

func swap(one, other StudentID) Command {
	return Command{Action: Swap, Actor: Office, Students: []StudentID{one, other}}
}

func TestASwapNeedsNoFreeSeatButKeepsToQuotas(t *testing.T) {
	f := limited(t, Rush)
	f.do(selects("1", "A1"), selects("2", "A2"), selects("4", "A2"), selects("3", "B1"), selects("5", "B1"), swap("1", "3"))
	f.want("1=B1 2~A2 3=A1 4~A2 5~B1")
	if e := f.lastEntry(); e.Choice() != choice("A1") || e.Left() != choice("B1") {
		t.Errorf("the journal has %+v", e)
	}
	f.expect(Full, swap("2", "5"))
	f.expect(AlreadySelected, swap("2", "4"))
	if got := f.expect(NotHeld, swap("2", "6")).Student; got != "6" {
		t.Errorf("the refusal names %q", got)
	}
	f.want("1=B1 2~A2 3=A1 4~A2 5~B1")
}

func TestAChangeOfTypeMovesTheSeatOrIsRefused(t *testing.T) {
	f := limited(t, Rush)
	f.do(selects("1", "A1"), selects("2", "A2"))
	retype := Command{Action: Retype, Actor: Office, Students: []StudentID{"2"}, Types: map[StudentID]string{"1": "专硕", "2": "学硕"}}
	f.expectWhy(Full, Why{Limit: QuotaLimit, Type: "学硕", Most: 1}, retype)
	retype.Students = []StudentID{"2", "1"}
	f.do(retype, student("2", Withdraw, "").on("A2"), selects("3", "A2"))
	f.want("1~A1 3~A2")
}
