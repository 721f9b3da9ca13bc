package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A faculty is a round by topic under the service's real rules. Its three teachers each
// have four seats, a quota of two for one of the two types, and three topics of two seats.
type faculty struct {
	*selection.Ledger
	cohort *plan.Cohort
	storm  *history.Storm
	random *rand.Rand
}

// A flaw decides a command in the ledger's place.
type flaw func(*faculty, *selection.Command) selection.Outcome

func honest(f *faculty, cmd *selection.Command) selection.Outcome { return f.Apply(cmd) }

func newFaculty(seed uint64, mode selection.Mode) *faculty {
	f := &faculty{
		Ledger: selection.NewLedger(selection.Round{ID: 1, Mode: mode, ByTopic: true, Status: selection.Scheduled, Closes: time.Unix(1, 0)}, 0),
		cohort: &plan.Cohort{Types: map[string]string{}}, random: rand.New(rand.NewPCG(seed, 0)),
		storm: &history.Storm{
			Plan:   plan.Plan{Scenario: plan.Mixed, ByTopic: true, Apply: mode == selection.Apply},
			Closes: history.Span{From: time.Hour, To: time.Hour}, Lists: map[history.Token][]plan.Choice{},
		},
	}
	for i := range 24 {
		id, kind := fmt.Sprint("S", i), []string{"学硕", "专硕"}[i%2]
		f.cohort.Students, f.cohort.Types[id] = append(f.cohort.Students, id), kind
		f.Records[selection.StudentID(id)] = &selection.Record{Student: selection.StudentID(id), State: selection.Init, Type: kind}
	}
	for t := range 3 {
		id := selection.TeacherID(fmt.Sprint("T", t))
		f.cohort.Teachers = append(f.cohort.Teachers, plan.TeacherInfo{ID: string(id), Capacity: 4, Quotas: []plan.Quota{{Type: "学硕", Capacity: 2}}})
		f.Teachers[id] = &selection.Teacher{ID: id, Capacity: 4, Remain: 4, Quotas: []selection.Quota{{Type: "学硕", Capacity: 2, Remain: 2}}}
		for n := range 3 {
			topic := &selection.Topic{ID: selection.TopicID(fmt.Sprint("P", t, "-", n)), Teacher: id, Status: selection.TopicApproved, Capacity: 2, Remain: 2}
			if t == 0 && n == 2 {
				topic.Types = []string{"专硕"}
			}
			f.cohort.Topics = append(f.cohort.Topics, plan.TopicInfo{ID: string(topic.ID), Teacher: plan.Teacher(t), Capacity: 2, Types: topic.Types})
			f.Topics[topic.ID] = topic
		}
	}
	return f
}

// play decides random requests in turn, and stretches each around its moment as a network would.
func (f *faculty) play(requests int, decide flaw) check.Result {
	index, lastUndo := f.cohort.Index(), map[plan.Student]time.Duration{}
	f.storm.Before = f.audit()
	for i := range requests {
		moment := time.Duration(1000 + 10*i)
		r := f.draw(history.Token(i+1), index)
		r.Sent, r.Answered = moment-time.Duration(f.random.IntN(40)), moment+time.Duration(f.random.IntN(40))
		if r.Op == plan.Undo {
			if r.Sent <= lastUndo[r.Student] {
				continue // as in every plan
			}
			lastUndo[r.Student] = r.Answered
		}
		outcome := decide(f, f.command(&r))
		r.Code, _ = history.ParseCode(string(outcome.Code))
		r.Limit, _ = history.ParseLimit(string(outcome.Why.Limit))
		r.State, _ = history.ParseState(string(outcome.State))
		r.Held, r.Version, r.Scheduled = index.Choice(string(outcome.Teacher), string(outcome.Topic)), outcome.Version, r.Sent
		f.storm.Requests = append(f.storm.Requests, r)
	}
	f.storm.After = f.audit()
	return check.Storm(f.cohort, f.storm, selection.English)
}

func (f *faculty) draw(token history.Token, index plan.Index) history.Request {
	ops := []plan.Op{plan.Select, plan.Select, plan.Select, plan.Withdraw, plan.Switch, plan.Switch, plan.Confirm, plan.Reject, plan.Undo, plan.Undo}
	var topics []plan.Choice
	for _, i := range f.random.Perm(len(f.cohort.Topics)) {
		topics = append(topics, f.cohort.TopicAt(i))
	}
	r := history.Request{Token: token, Op: ops[f.random.IntN(len(ops))], Student: plan.Student(f.random.IntN(len(f.Records))), Teacher: topics[0], From: plan.Nobody}
	record := f.Records[selection.StudentID(f.cohort.StudentID(r.Student))]
	held := index.Choice(string(record.Teacher), string(record.Topic))
	if held == plan.Nobody || f.random.IntN(8) == 0 {
		held = topics[1]
	}
	switch {
	case r.Op == plan.Switch:
		r.From = held
	case r.Op == plan.Withdraw:
		r.Teacher = held
	case r.Op.ByTeacher():
		r.Teacher = f.cohort.TeacherOf(held)
	case !f.storm.Plan.Apply:
		f.storm.Lists[token] = topics[1 : 1+f.random.IntN(3)]
	}
	if r.From == r.Teacher {
		r.Teacher = topics[1] // storms never switch to what is held
	}
	return r
}

func (f *faculty) command(r *history.Request) *selection.Command {
	choice := func(c plan.Choice) selection.Choice {
		return selection.Choice{Teacher: selection.TeacherID(f.cohort.TeacherID(c)), Topic: selection.TopicID(f.cohort.TopicID(c))}
	}
	student, to, from := f.cohort.StudentID(r.Student), choice(r.Teacher), choice(r.From)
	cmd := &selection.Command{
		Action: selection.Action(r.Op.String()), Actor: selection.Actor{Role: selection.RoleStudent, ID: student}, At: time.Unix(0, 0),
		Students: []selection.StudentID{selection.StudentID(student)}, Teacher: to.Teacher, Topic: to.Topic, From: from.Teacher, FromTopic: from.Topic,
	}
	for _, backup := range f.storm.Lists[r.Token] {
		cmd.Backups = append(cmd.Backups, choice(backup))
	}
	if r.Op.ByTeacher() {
		cmd.Actor = selection.Actor{Role: selection.RoleTeacher, ID: string(to.Teacher)}
	}
	return cmd
}

func (f *faculty) audit() *history.Audit {
	audit := &history.Audit{}
	for id, r := range f.Records {
		audit.Records = append(audit.Records, history.Record{StudentID: string(id), State: string(r.State), TeacherID: string(r.Teacher), TopicID: string(r.Topic), Version: r.Version})
	}
	for id, t := range f.Teachers {
		quota := history.Quota{Type: t.Quotas[0].Type, Capacity: t.Quotas[0].Capacity, Remain: t.Quotas[0].Remain}
		audit.Teachers = append(audit.Teachers, history.Teacher{ID: string(id), Capacity: t.Capacity, Remain: t.Remain, Quotas: []history.Quota{quota}})
	}
	for id, t := range f.Topics {
		audit.Topics = append(audit.Topics, history.Topic{ID: string(id), TeacherID: string(t.Teacher), Capacity: t.Capacity, Remain: t.Remain})
	}
	return audit
}

func TestTheRealRulesAreCleanUnderAllThreeLimits(t *testing.T) {
	for _, mode := range []selection.Mode{selection.Rush, selection.Apply} {
		for seed := range uint64(60) {
			if result := newFaculty(seed, mode).play(600, honest); result.Verdict != check.Clean {
				t.Fatalf("%s, seed %d: %+v", mode, seed, result)
			}
		}
	}
}

// miscounting decides some actions as though each limit of a kind had more or fewer seats free.
// The counters are right again afterwards, so only the answers give it away.
func miscounting(kind selection.LimitKind, by int, actions ...selection.Action) flaw {
	shift := func(f *faculty, n int) {
		for _, t := range f.Teachers {
			if kind == selection.TeacherLimit {
				t.Remain += n
			}
			if kind == selection.QuotaLimit {
				t.Quotas[0].Remain += n
			}
		}
		for _, topic := range f.Topics {
			if kind == selection.TopicLimit {
				topic.Remain += n
			}
		}
	}
	return func(f *faculty, cmd *selection.Command) selection.Outcome {
		if slices.Contains(actions, cmd.Action) {
			shift(f, by)
			defer shift(f, -by)
		}
		return f.Apply(cmd)
	}
}

func misnaming(truth, lie selection.LimitKind) flaw {
	return func(f *faculty, cmd *selection.Command) selection.Outcome {
		outcome := f.Apply(cmd)
		if outcome.Why.Limit == truth {
			outcome.Why.Limit = lie
		}
		return outcome
	}
}

func triesBackupsFirst(f *faculty, cmd *selection.Command) selection.Outcome {
	if len(cmd.Backups) > 0 {
		first := cmd.Choice()
		cmd.Teacher, cmd.Topic, cmd.Backups[0] = cmd.Backups[0].Teacher, cmd.Backups[0].Topic, first
	}
	return f.Apply(cmd)
}

func ignoresBackups(f *faculty, cmd *selection.Command) selection.Outcome {
	cmd.Backups = nil
	return f.Apply(cmd)
}

func forgetsOwnSeat(f *faculty, cmd *selection.Command) selection.Outcome {
	record := f.Records[cmd.Students[0]]
	if cmd.Action == selection.Switch && record.State == selection.Selected && record.Choice() == cmd.Left() && cmd.From == cmd.Teacher && f.Teachers[cmd.Teacher].Remain == 0 {
		return selection.Outcome{Code: selection.Full, Why: selection.Why{Limit: selection.TeacherLimit}, Standing: record.Standing()}
	}
	return f.Apply(cmd)
}

func undoKeepsTheBar(f *faculty, cmd *selection.Command) selection.Outcome {
	record := f.Records[cmd.Students[0]]
	barred := record.RejectedBy
	outcome := f.Apply(cmd)
	if cmd.Action == selection.Undo && record.State == selection.Init {
		record.RejectedBy = barred
	}
	return outcome
}

func acceptsAWithdrawnApplication(f *faculty, cmd *selection.Command) selection.Outcome {
	if record := f.Records[cmd.Students[0]]; cmd.Action == selection.Confirm && record.State == selection.Init && f.Teachers[cmd.Teacher].Remain > 2 {
		record.State, record.Teacher, record.Topic = selection.Selecting, cmd.Teacher, selection.TopicID("P"+cmd.Teacher[1:]+"-0")
	}
	return f.Apply(cmd)
}

func ignoresTopicsTypes(f *faculty, cmd *selection.Command) selection.Outcome {
	f.Topics["P0-2"].Types = nil
	return f.Apply(cmd)
}

func TestFlawsInTheRulesAreFound(t *testing.T) {
	const rush, apply = selection.Rush, selection.Apply
	const teacher, quota, topic = selection.TeacherLimit, selection.QuotaLimit, selection.TopicLimit
	for name, c := range map[string]struct {
		mode selection.Mode
		flaw flaw
		want check.Kind
		says string
	}{
		"a topic gives a seat too many":          {rush, miscounting(topic, 1, selection.Select), check.Oversubscription, "topic P"},
		"a quota gives a seat too many":          {rush, miscounting(quota, 1, selection.Switch), check.Oversubscription, "quota for 学硕"},
		"an acceptance passes the quota":         {apply, miscounting(quota, 1, selection.Confirm), check.Oversubscription, "quota for 学硕"},
		"an undo gives back a seat that is gone": {rush, miscounting(teacher, 1, selection.Undo), check.Oversubscription, "4 seats"},
		"a topic keeps a seat back":              {rush, miscounting(topic, -1, selection.Switch), check.FalseFull, "topic P"},
		"an acceptance is refused too soon":      {apply, miscounting(quota, -1, selection.Confirm), check.FalseFull, "quota for 学硕"},
		"an undo gives nothing back":             {rush, miscounting(teacher, -4, selection.Undo), check.FalseFull, "(undo)"},
		"a full teacher takes an application":    {apply, miscounting(teacher, 1, selection.Select), check.IllegalTransition, "applied while"},
		"a full topic is blamed on its teacher":  {rush, misnaming(topic, teacher), check.FalseFull, "4 seats"},
		"a full topic is blamed on a quota":      {rush, misnaming(topic, quota), check.FalseFull, "no limit on their seat"},
		"the narrower of two limits is named":    {rush, misnaming(teacher, topic), check.FalseRefusal, "wider limit"},
		"a backup goes before a free wish":       {rush, triesBackupsFirst, check.FalseFull, "(select)"},
		"full though a backup has a seat":        {rush, ignoresBackups, check.FalseFull, "was told full"},
		"a switch needs a second seat":           {rush, forgetsOwnSeat, check.FalseFull, "4 seats"},
		"an undone rejection still bars":         {rush, undoKeepsTheBar, check.FalseRefusal, "not_eligible"},
		"a withdrawn application is accepted":    {apply, acceptsAWithdrawnApplication, check.IllegalTransition, "a confirm succeeded"},
		"a topic takes any type":                 {rush, ignoresTopicsTypes, check.IllegalTransition, "other majors"},
	} {
		t.Run(name, func(t *testing.T) {
			result := newFaculty(1, c.mode).play(3000, c.flaw)
			if !slices.ContainsFunc(result.Findings, func(f check.Finding) bool { return f.Kind == c.want && strings.Contains(f.Message, c.says) }) {
				t.Errorf("no %s that says %q among %v", c.want, c.says, result.Counts)
			}
		})
	}
}

func TestTheCountersOfTopicsAndQuotasAreRecounted(t *testing.T) {
	f := newFaculty(1, selection.Rush)
	f.play(200, honest)
	f.storm.After.Topics[0].Remain--
	f.storm.After.Teachers[0].Quotas[0].Remain++
	if result := check.Storm(f.cohort, f.storm, selection.English); result.Counts[check.Drift] != 2 || len(result.Findings) != 2 {
		t.Errorf("%+v", result.Findings)
	}
}

func TestWishesThatWerePassedOverWereFullAtOneMoment(t *testing.T) {
	// x moves from A to B while z asks for A with B as a backup. B has two seats, and y holds the other.
	const before = xTakesA + "; 2 0 10 y select B ok SELECTED B 1; 3 20 90 z select A full INIT - 0; 4 30 40 x withdraw A ok INIT - 2; "
	for selects, want := range map[string]int{"5 35 60 x select B ok SELECTED B 3": 0, "5 50 60 x select B ok SELECTED B 3": 1} {
		s := storm(t, before+selects, "x SELECTED B 3; y SELECTED B 1")
		s.Lists = map[history.Token][]plan.Choice{3: {1}}
		if result := check.Storm(cohort, s, selection.English); result.Counts[check.FalseFull] != want || len(result.Findings) != want {
			t.Errorf("%s: %+v", selects, result.Findings)
		} else if want > 0 && !slices.Equal(result.Findings[0].Proof[0].Backups, []string{"B"}) {
			t.Errorf("the proof does not show the backup: %+v", result.Findings[0].Proof)
		}
	}
}
