package selection

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
)

// Whatever is asked, in whatever order and however often, the invariants hold.
func TestRandomCommandsKeepTheInvariants(t *testing.T) {
	seen := map[Code]bool{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		l := emptyLedger(pick(random, Rush, Ranked, Apply), seed%2 == 0)
		var sent []Command
		answers := map[TokenID]Outcome{}
		for i := range 200 {
			cmd := randomCommand(random, l.Round.ByTopic).at(opens.Add(time.Duration(i) * 30 * time.Second))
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
	someTypes    = []string{"学硕", "专硕"}
	someTeachers = []TeacherID{"X", "Y", "Z"}
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// emptyLedger gives each teacher two topics and a quota, or else neither.
func emptyLedger(mode Mode, byTopic bool) *Ledger {
	l := NewLedger(sample(mode).Round, 0)
	l.Held, l.Round.ByTopic = Tally{}, byTopic
	for i, id := range someTeachers {
		l.Teachers[id] = &Teacher{ID: id, Capacity: i, Remain: i}
		if !byTopic {
			continue
		}
		l.Teachers[id].Quotas = []Quota{{Type: someTypes[0], Capacity: 1, Remain: 1}}
		for seats, topic := range []TopicID{TopicID(id + "1"), TopicID(id + "2")} {
			l.Topics[topic] = &Topic{ID: topic, Teacher: id, Status: TopicApproved, Capacity: seats + 1, Remain: seats + 1}
		}
	}
	for i, id := range someStudents {
		l.Records[id] = &Record{Student: id, State: Init, Type: someTypes[i%2]}
	}
	return l
}

func randomCommand(random *rand.Rand, byTopic bool) Command {
	anyChoice := func() string {
		if byTopic {
			return string(pick(random, someTeachers...)) + pick(random, "1", "2")
		}
		return string(pick(random, someTeachers...))
	}
	s, one, other := pick(random, someStudents...), anyChoice(), anyChoice()
	first := random.IntN(len(someStudents) - 1)
	switch random.IntN(10) {
	case 0:
		cmd := office(pick(random, Assign, Unassign, Place, Advance, Cancel, Bar, Allow, Retype), s, "").on(one)
		cmd.AddSeat, cmd.Types = random.IntN(4) == 0, map[StudentID]string{s: pick(random, someTypes...)}
		return cmd
	case 1:
		return pick(random, swap(s, someStudents[first]), resized(one, "", random.IntN(4)), resized(one[:1], pick(random, someTypes...), random.IntN(4)))
	case 2, 3, 4:
		return teacher(TeacherID(one[:1]), pick(random, Confirm, Reject, Undo), someStudents[first:first+1+random.IntN(2)]...)
	case 5:
		return switches(s, one, other)
	case 6:
		return files(s, one, other)
	}
	return pick(random, selects(s, one), selects(s, one, other), student(s, Withdraw, "").on(one))
}

func copyFacts(l *Ledger) Facts {
	facts := Facts{Records: map[StudentID]*Record{}, Teachers: map[TeacherID]*Teacher{}, Topics: map[TopicID]*Topic{}}
	for id, record := range l.Records {
		facts.Records[id] = new(*record)
	}
	for id, teacher := range l.Teachers {
		facts.Teachers[id] = new(*teacher)
	}
	for id, topic := range l.Topics {
		facts.Topics[id] = new(*topic)
	}
	return facts
}

func checkStep(l *Ledger, before Facts, outcome Outcome) error {
	if changed := !reflect.DeepEqual(before, copyFacts(l)); changed != (outcome.Code == OK && !outcome.Replayed) {
		return fmt.Errorf("answered %+v, and changed is %v", outcome, changed)
	}
	for id, record := range l.Records {
		if old := before.Records[id]; !reflect.DeepEqual(old, record) && record.Version != old.Version+1 {
			return fmt.Errorf("%s changed from version %d to %d", id, old.Version, record.Version)
		}
	}
	for id, teacher := range l.Teachers {
		if old := before.Teachers[id]; !reflect.DeepEqual(old, teacher) && teacher.Version <= old.Version {
			return fmt.Errorf("%s changed without a new version", id)
		}
	}
	for id, topic := range l.Topics {
		if !reflect.DeepEqual(before.Topics[id], topic) && l.Teachers[topic.Teacher].Version <= before.Teachers[topic.Teacher].Version {
			return fmt.Errorf("%s changed without a new version of its teacher", id)
		}
	}
	return checkCounters(&l.Facts)
}

// checkCounters holds every limit against a count of the records.
func checkCounters(f *Facts) (err error) {
	check := func(name any, capacity, remain int, counts func(*Record) bool) {
		held := 0
		for _, record := range f.Records {
			if (record.State == Selected || record.State == Confirmed) && counts(record) {
				held++
			}
		}
		if held > capacity || remain != capacity-held {
			err = fmt.Errorf("%+v holds %d", name, held)
		}
	}
	for id, teacher := range f.Teachers {
		check(teacher, teacher.Capacity, teacher.Remain, func(r *Record) bool { return r.Teacher == id })
		for _, quota := range teacher.Quotas {
			check(quota, quota.Capacity, quota.Remain, func(r *Record) bool { return r.Teacher == id && r.Type == strings.TrimSpace(quota.Type) })
		}
	}
	for id, topic := range f.Topics {
		check(topic, topic.Capacity, topic.Remain, func(r *Record) bool { return r.Topic == id })
	}
	return err
}
