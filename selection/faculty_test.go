package selection

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// faculty plays commands on a ledger, each at its clock's time.
type faculty struct {
	*Ledger
	t   *testing.T
	now time.Time
}

// newFaculty has the students 1 to 6, of whom the odd are 学硕 and the even 专硕. With topics, the round is by topic.
func newFaculty(t *testing.T, mode Mode, teachers []Teacher, topics ...Topic) *faculty {
	round := Round{ID: 2, Name: "second", Mode: mode, Opens: opens, Closes: closes, MaxChoices: 3, Status: Scheduled, ByTopic: len(topics) > 0}
	f := &faculty{NewLedger(round, 0), t, during}
	f.Held = Tally{}
	for _, teacher := range teachers {
		teacher.Remain, teacher.Quotas = teacher.Capacity, slices.Clone(teacher.Quotas)
		for i := range teacher.Quotas {
			teacher.Quotas[i].Remain = teacher.Quotas[i].Capacity
		}
		f.Teachers[teacher.ID] = &teacher
	}
	for _, topic := range topics {
		if topic.Teacher, topic.Remain = choice(string(topic.ID)).Teacher, topic.Capacity; topic.Status == "" {
			topic.Status = TopicApproved
		}
		f.Topics[topic.ID] = &topic
	}
	for i, id := range []StudentID{"1", "2", "3", "4", "5", "6"} {
		f.Records[id] = &Record{Student: id, State: Init, Version: 1, Type: []string{"学硕", "专硕"}[i%2]}
	}
	return f
}

// choice reads "A" as a teacher, and "A1" as one of their topics.
func choice(id string) Choice {
	if len(id) > 1 {
		return Choice{TeacherID(id[:1]), TopicID(id)}
	}
	return Choice{Teacher: TeacherID(id)}
}

func choices(ids ...string) (list []Choice) {
	for _, id := range ids {
		list = append(list, choice(id))
	}
	return list
}

func (c Command) on(id string) Command {
	c.Teacher, c.Topic = choice(id).Teacher, choice(id).Topic
	return c
}

func selects(id StudentID, first string, backups ...string) Command {
	cmd := student(id, Select, "").on(first)
	cmd.Backups = choices(backups...)
	return cmd
}

func switches(id StudentID, from, to string) Command {
	cmd := student(id, Switch, "").on(to)
	cmd.From, cmd.FromTopic = choice(from).Teacher, choice(from).Topic
	return cmd
}

func files(id StudentID, list ...string) Command {
	cmd := student(id, Choose, "")
	cmd.Choices = choices(list...)
	return cmd
}

func (f *faculty) expect(code Code, cmd Command) Outcome {
	f.t.Helper()
	cmd.At = f.now
	outcome := f.Apply(&cmd)
	if outcome.Code != code {
		f.t.Fatalf("%s of %v and %s: got %+v, want %s", cmd.Action, cmd.Students, cmd.Choice(), outcome, code)
	}
	if err := checkCounters(&f.Facts); err != nil {
		f.t.Fatal(err)
	}
	return outcome
}

func (f *faculty) do(commands ...Command) {
	f.t.Helper()
	for _, cmd := range commands {
		f.expect(OK, cmd)
	}
}

func (f *faculty) expectWhy(code Code, why Why, cmd Command) {
	f.t.Helper()
	if got := f.expect(code, cmd).Why; got != why {
		f.t.Errorf("%s of %v and %s: got %+v, want %+v", cmd.Action, cmd.Students, cmd.Choice(), got, why)
	}
}

// want compares every record outside Init: "1=A" is confirmed, "1~A" unconfirmed, and "1?A" waits.
func (f *faculty) want(seats string) {
	f.t.Helper()
	marks := map[State]string{Confirmed: "=", Selected: "~", Selecting: "?"}
	var words []string
	for id, r := range f.Records {
		if r.State != Init {
			words = append(words, string(id)+marks[r.State]+r.Choice().String())
		}
	}
	if slices.Sort(words); strings.Join(words, " ") != seats {
		f.t.Fatalf("got %q, want %q", strings.Join(words, " "), seats)
	}
}

func (f *faculty) lastEntry() Entry { return f.Entries[len(f.Entries)-1] }

// advance begins the next pass, as the office's step does.
func (f *faculty) advance() {
	f.t.Helper()
	f.Round, _ = f.Round.After(StepAdvance, f.now)
	for id, r := range f.Records {
		if r.State == Selecting {
			f.do(office(Advance, id, ""))
		}
	}
}
