package selection

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
)

// Whatever is asked, in whatever order and however often, the invariants hold.
func TestRandomCommandsKeepTheInvariants(t *testing.T) {
	seen := map[Code]bool{}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		l := emptyLedger(pick(random, Rush, Ranked))
		var sent []Command
		answers := map[TokenID]Outcome{}
		for i := range 200 {
			cmd := randomCommand(random, opens.Add(time.Duration(i)*30*time.Second))
			if !cmd.Privileged() {
				cmd.Token = Token{ID: TokenID{1, byte(i)}, Expires: closes.Add(time.Hour)}
			}
			if sent = append(sent, cmd); random.IntN(4) == 0 {
				cmd = pick(random, sent...)
			}
			before := copyFacts(l)
			outcome := l.Apply(&cmd)
			if err := checkStep(l, before, outcome); err != nil {
				t.Fatalf("seed %d, step %d, %+v: %v", seed, i, cmd, err)
			}
			if first, repeated := answers[cmd.Token.ID]; repeated && outcome != first {
				t.Fatalf("seed %d, step %d: a token was answered %+v and then %+v", seed, i, first, outcome)
			}
			if outcome.Replayed = true; outcome.Code.Final() && !cmd.Privileged() {
				answers[cmd.Token.ID] = outcome
			}
			seen[outcome.Code] = true
		}
	}
	for _, code := range []Code{OK, Full, AlreadySelected, NotHeld, AlreadyConfirmed, NotEligible, RoundClosed, SeatsHeld} {
		if !seen[code] {
			t.Errorf("no command was ever answered %s", code)
		}
	}
}

var (
	someStudents = []StudentID{"a", "b", "c", "d", "e", "f"}
	someTeachers = []TeacherID{"X", "Y", "Z"}
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func emptyLedger(mode Mode) *Ledger {
	l := NewLedger(sample(mode).Round, 0)
	l.Held = Tally{}
	for i, id := range someTeachers {
		l.Teachers[id] = &Teacher{ID: id, Capacity: i, Remain: i}
	}
	for _, id := range someStudents {
		l.Records[id] = &Record{Student: id, State: Init}
	}
	return l
}

func randomCommand(random *rand.Rand, now time.Time) Command {
	s, t, other := pick(random, someStudents...), pick(random, someTeachers...), pick(random, someTeachers...)
	switch random.IntN(8) {
	case 0:
		cmd := office(pick(random, Assign, Unassign, Place, Advance, SetCapacity, Cancel), s, t).at(now)
		cmd.Capacity = random.IntN(4)
		return cmd
	case 1, 2:
		first := random.IntN(len(someStudents) - 1)
		return teacher(t, pick(random, Confirm, Reject), someStudents[first:first+1+random.IntN(2)]...).at(now)
	case 3:
		return student(s, Switch, t).from(other).at(now)
	case 4:
		return student(s, Choose, "").listing(t, other).at(now)
	}
	return student(s, pick(random, Select, Select, Withdraw), t).at(now)
}

func copyFacts(l *Ledger) Facts {
	facts := Facts{Records: map[StudentID]*Record{}, Teachers: map[TeacherID]*Teacher{}}
	for id, record := range l.Records {
		facts.Records[id] = new(*record)
	}
	for id, teacher := range l.Teachers {
		facts.Teachers[id] = new(*teacher)
	}
	return facts
}

func checkStep(l *Ledger, before Facts, outcome Outcome) error {
	if changed := !reflect.DeepEqual(before, copyFacts(l)); changed != (outcome.Code == OK && !outcome.Replayed) {
		return fmt.Errorf("answered %+v, and changed is %v", outcome, changed)
	}
	held := map[TeacherID]int{}
	for id, record := range l.Records {
		if record.State == Selected || record.State == Confirmed {
			held[record.Teacher]++
		}
		if old := before.Records[id]; !reflect.DeepEqual(old, record) && record.Version != old.Version+1 {
			return fmt.Errorf("%s changed from version %d to %d", id, old.Version, record.Version)
		}
	}
	for id, teacher := range l.Teachers {
		if held[id] > teacher.Capacity || teacher.Remain != teacher.Capacity-held[id] {
			return fmt.Errorf("%+v holds %d", teacher, held[id])
		}
		if old := before.Teachers[id]; old.Remain != teacher.Remain && teacher.Version <= old.Version {
			return fmt.Errorf("%s changed without a new version", id)
		}
	}
	return nil
}
