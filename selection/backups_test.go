package selection

import (
	"slices"
	"testing"
)

func TestBackupsGiveTheFirstWithASeatInOneEntry(t *testing.T) {
	f := limited(t, Rush)
	f.do(selects("1", "A1", "B1"))
	if e := f.lastEntry(); e.Choice() != choice("A1") || e.WereFull != nil {
		t.Errorf("the journal has %+v", e)
	}
	f.do(selects("3", "A1", "A2", "B1"))
	if e := f.lastEntry(); len(f.Entries) != 2 || e.Choice() != choice("B1") || !slices.Equal(e.WereFull, choices("A1", "A2")) {
		t.Errorf("the journal has %+v", f.Entries)
	}
	f.expectWhy(Full, Why{Limit: TopicLimit, Most: 1}, selects("2", "A1", "B1", "B2"))
	if e := f.lastEntry(); e.Choice() != choice("A1") || !slices.Equal(e.WereFull, choices("B1", "B2")) {
		t.Errorf("the journal has %+v", e)
	}
	f.expectWhy(NotEligible, Why{Cause: CauseTopicMajor, Choice: choice("B3")}, selects("2", "A2", "B3"))
	f.expect(AlreadySelected, selects("1", "A2", "B1"))
	f.want("1~A1 3~B1")
}

func TestFingerprintsTellTopicsAndBackupsApart(t *testing.T) {
	asTeacher := student("1", Select, "A1")
	commands := []Command{asTeacher, selects("1", "A1"), selects("1", "A2"), selects("1", "A1", "B1"), selects("1", "A1", "B1", "B2"), selects("1", "A1", "B2", "B1")}
	seen := map[int64]bool{}
	for _, cmd := range commands {
		if seen[cmd.Fingerprint()] {
			t.Errorf("%+v has the fingerprint of another", cmd)
		}
		seen[cmd.Fingerprint()] = true
	}
	// A replay may reach a server that has not found the topic's teacher, or come in a round by teacher.
	unresolved, byTopic, byTeacher := selects("1", "A1"), switches("1", "A1", "B1"), student("1", Switch, "B1").from("A1")
	if unresolved.Teacher = ""; !seen[unresolved.Fingerprint()] || byTopic.Fingerprint() != byTeacher.Fingerprint() {
		t.Error("one request has two fingerprints")
	}
}
