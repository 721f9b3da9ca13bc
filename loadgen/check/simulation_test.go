package check_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// simulate decides requests one at a time by the service's real rules, and
// stretches each over a random time around its moment, as a network would.
func simulate(seed uint64, students, teachers, requests int) (*plan.Cohort, *history.Storm) {
	random := rand.New(rand.NewPCG(seed, 0))
	c, facts := simulatedCohort(students, teachers)
	index := c.Index()
	s := &history.Storm{Plan: plan.Plan{Scenario: plan.Mixed}, Closes: history.Span{From: time.Hour, To: time.Hour}, Before: auditOf(c, facts)}
	ops := []plan.Op{plan.Select, plan.Select, plan.Select, plan.Withdraw, plan.Withdraw, plan.Switch, plan.Switch}
	for i := range requests {
		r := history.Request{
			Token: history.Token(i + 1), Op: ops[random.IntN(len(ops))], From: plan.Nobody,
			Student: plan.Student(random.IntN(students)), Teacher: plan.Teacher(random.IntN(teachers)),
		}
		if random.IntN(30) == 0 {
			r.Op = plan.Confirm + plan.Op(random.IntN(2))
		}
		record := facts.Records[selection.StudentID(c.StudentID(r.Student))]
		if held := index.Teacher(string(record.Teacher)); r.Op == plan.Switch {
			r.From = max(held, 0)
		} else if r.Op != plan.Select && held != plan.Nobody {
			r.Teacher = held
		}
		r.Code = decide(c, facts, &r, record)
		r.State, _ = history.ParseState(string(record.State))
		r.Held, r.Version = index.Teacher(string(record.Teacher)), record.Version
		moment := time.Duration(1000 + 10*i)
		r.Sent, r.Answered = moment-time.Duration(random.IntN(100)), moment+time.Duration(random.IntN(100))
		r.Scheduled = r.Sent
		s.Requests = append(s.Requests, r)
	}
	s.After = auditOf(c, facts)
	return c, s
}

func simulatedCohort(students, teachers int) (*plan.Cohort, *selection.Facts) {
	c := &plan.Cohort{}
	facts := &selection.Facts{
		Round:   selection.Round{ID: 1, Mode: selection.Rush, Status: selection.Scheduled, Closes: time.Unix(1, 0)},
		Records: map[selection.StudentID]*selection.Record{}, Teachers: map[selection.TeacherID]*selection.Teacher{},
	}
	for i := range students {
		id := selection.StudentID(fmt.Sprint("S", i))
		c.Students, facts.Records[id] = append(c.Students, string(id)), &selection.Record{Student: id, State: selection.Init}
	}
	for i := range teachers {
		id, seats := selection.TeacherID(fmt.Sprint("T", i)), i%3*students/teachers/2
		c.Teachers = append(c.Teachers, plan.TeacherInfo{ID: string(id), Capacity: seats})
		facts.Teachers[id] = &selection.Teacher{ID: id, Capacity: seats, Remain: seats}
	}
	return c, facts
}

func decide(c *plan.Cohort, facts *selection.Facts, r *history.Request, record *selection.Record) history.Code {
	cmd := &selection.Command{
		Action: selection.Action(r.Op.String()), Actor: selection.Actor{Role: selection.RoleStudent, ID: string(record.Student)},
		Students: []selection.StudentID{record.Student},
		Teacher:  selection.TeacherID(c.TeacherID(r.Teacher)), From: selection.TeacherID(c.TeacherID(r.From)),
	}
	if r.Op.ByTeacher() {
		cmd.Actor = selection.Actor{Role: selection.RoleTeacher, ID: string(cmd.Teacher)}
	}
	decision := selection.Decide(facts, cmd, time.Unix(0, 0))
	for _, next := range decision.Records {
		if left := facts.Teachers[record.Seat()]; left != nil {
			left.Remain++
		}
		if taken := facts.Teachers[next.Seat()]; taken != nil {
			taken.Remain--
		}
		*record = next
		record.Version++
	}
	code, _ := history.ParseCode(string(decision.Code))
	return code
}

func auditOf(c *plan.Cohort, facts *selection.Facts) *history.Audit {
	audit := &history.Audit{}
	for _, id := range c.Students {
		r := facts.Records[selection.StudentID(id)]
		audit.Records = append(audit.Records, history.Record{StudentID: id, State: string(r.State), TeacherID: string(r.Teacher), Version: r.Version})
	}
	for _, info := range c.Teachers {
		audit.Teachers = append(audit.Teachers, history.Teacher{ID: info.ID, Capacity: info.Capacity, Remain: facts.Teachers[selection.TeacherID(info.ID)].Remain})
	}
	return audit
}

func TestEverySerialRunOfTheRealRulesIsClean(t *testing.T) {
	for seed := range uint64(300) {
		c, s := simulate(seed, 12, 3, 300)
		if result := check.Storm(c, s, selection.English); result.Verdict != check.Clean {
			t.Fatalf("seed %d: %+v", seed, result)
		}
	}
}

func TestHidingAnySuccessIsNoticed(t *testing.T) {
	c, s := simulate(1, 12, 3, 600)
	for i, honest := range s.Requests {
		if honest.Code != history.OK {
			continue
		}
		s.Requests[i].Answer = history.Answer{Code: history.NotEligible}
		if result := check.Storm(c, s, selection.English); result.Counts[check.RefusalApplied] != 1 {
			t.Fatalf("request %d was applied and called refused, and the checker found %v", i, result.Counts)
		}
		s.Requests[i] = honest
	}
}

// BenchmarkAMillionRequests is the hardest million: every one is a decision with a token of its own.
func BenchmarkAMillionRequests(b *testing.B) {
	c, s := simulate(1, 100_000, 3000, 1_000_000)
	var file bytes.Buffer
	if err := history.Write(&file, &history.Run{Cohort: c, Storms: []*history.Storm{s}}); err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		run, err := history.Read(bytes.NewReader(file.Bytes()))
		if err != nil {
			b.Fatal(err)
		}
		if result := check.Storm(run.Cohort, run.Storms[0], selection.English); result.Verdict != check.Clean {
			b.Fatalf("%+v", result)
		}
	}
}
