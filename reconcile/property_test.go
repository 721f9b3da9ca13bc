package reconcile_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

const randomTeachers, randomStudents = 6, 24

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomCommand(r *rand.Rand) *selection.Command {
	student, teacher := r.IntN(randomStudents), r.IntN(randomTeachers)
	switch r.IntN(10) {
	case 0, 1:
		return list(student, r.Perm(randomTeachers)[:1+r.IntN(3)]...)
	case 2, 3, 4, 5:
		return answer(pick(r, selection.Confirm, selection.Reject), student, teacher)
	case 6:
		cmd := ask(pick(r, selection.Assign, selection.Unassign, selection.Advance, selection.Place, selection.Withdraw, selection.Reset), student, teacher)
		cmd.Actor, cmd.Source = selection.Office, selection.FromStable
		if cmd.Action == selection.Unassign || cmd.Action == selection.Advance || cmd.Action == selection.Reset {
			cmd.Teacher = ""
		}
		return cmd
	}
	cmd := ask(pick(r, selection.Select, selection.Select, selection.Withdraw, selection.Switch), student, teacher)
	if cmd.Action == selection.Switch {
		cmd.From = storetest.Teacher(r.IntN(randomTeachers))
	}
	return cmd
}

func randomCommands(r *rand.Rand, n int) []*selection.Command {
	commands := make([]*selection.Command, n)
	for i := range commands {
		commands[i] = randomCommand(r)
	}
	return commands
}

// withTopics has the commands that name a choice name one of its teacher's two topics.
func withTopics(r *rand.Rand, commands []*selection.Command) []*selection.Command {
	topicOf := func(teacher selection.TeacherID) selection.TopicID {
		if teacher == "" {
			return ""
		}
		return selection.TopicID(fmt.Sprintf("P%s-%d", teacher[1:], r.IntN(2)))
	}
	for _, cmd := range commands {
		if cmd.Actor.Role != selection.RoleTeacher {
			cmd.Topic, cmd.FromTopic = topicOf(cmd.Teacher), topicOf(cmd.From)
		}
		for i := range cmd.Choices {
			cmd.Choices[i].Topic = topicOf(cmd.Choices[i].Teacher)
		}
	}
	return commands
}

func randomDamageToLimits(r *rand.Rand) string {
	student, choice := string(storetest.Student(r.IntN(randomStudents))), storetest.Topic(r.IntN(randomTeachers), r.IntN(2))
	topic, studentType := string(choice.Topic), pick(r, "", "学硕", "专硕")
	return pick(r,
		setTopic(topic, fmt.Sprintf("%s = %d", pick(r, "remain", "capacity"), r.IntN(3))),
		setTopic(topic, pick(r, "status = 'withdrawn'", "teacher_id = 'T0000'", "teacher_id = 'nobody'")),
		"DELETE FROM topic WHERE id = '"+topic+"'",
		set(student, "topic_id = "+pick(r, "NULL", "'"+topic+"'")),
		set(student, fmt.Sprintf("status = 'SELECTED', teacher_id = '%s', topic_id = '%s'", choice.Teacher, topic)),
		set(student, "student_type = '"+studentType+"'"),
		setRosterType(student, studentType),
		setQuotas(pick(r, "", "{", "[null]", `[{"type":"学硕","capacity":0}]`)))
}

func randomDamage(r *rand.Rand, keyless bool) string {
	student, teacher := string(storetest.Student(r.IntN(randomStudents))), storetest.Teacher(r.IntN(randomTeachers))
	state := pick(r, "INIT", "SELECTING", "SELECTED", "CONFIRMED", "DONE")
	statements := []string{
		fmt.Sprintf("UPDATE teacher SET remain = %d WHERE id = '%s'", r.IntN(9)-4, teacher),
		fmt.Sprintf("UPDATE teacher SET capacity = %d WHERE id = '%s'", r.IntN(4), teacher),
		fmt.Sprintf("DELETE FROM teacher WHERE id = '%s'", teacher),
		fmt.Sprintf("DELETE FROM student WHERE id = '%s'", student),
		fmt.Sprintf("DELETE FROM choose_record WHERE student_id = '%s'", student),
		set(student, fmt.Sprintf("status = '%s'", state)),
		set(student, fmt.Sprintf("status = '%s', teacher_id = '%s', version = version + %d", state, teacher, r.IntN(2))),
		set(student, "teacher_id = "+pick(r, "NULL", "'nobody'")),
		set(student, "choices = "+pick(r, "NULL", "'{'", `'["T0001"]'`)),
	}
	if keyless && r.IntN(2) == 0 {
		return fmt.Sprintf("INSERT INTO choose_record (student_id, teacher_id, status) VALUES ('%s', '%s', '%s')", student, teacher, state)
	}
	return pick(r, statements...)
}

func TestRandomDamageIsMendedAndHealthyRowsNeverChange(t *testing.T) {
	t.Parallel()
	need.Databases(t, func(t *testing.T, url string) {
		t.Parallel()
		seeds := uint64(80)
		if url[:5] == "mysql" {
			seeds = 12
		}
		for seed := range seeds {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { damageAtRandom(t, url, seed) })
		}
	})
}

func damageAtRandom(t *testing.T, url string, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 4))
	spec := storetest.Cohort{Teachers: randomTeachers, Students: randomStudents, Capacity: 3, Mode: pick(r, selection.Rush, selection.Ranked, selection.Apply)}
	before, after, limited := randomCommands(r, 150), randomCommands(r, 60), seed%2 == 1
	if limited {
		spec.Topics, spec.TopicCapacity, spec.Quotas = 2, 2, []selection.Quota{{Type: "学硕", Capacity: 2}, {Type: "专硕", Capacity: 2}}
		before, after = withTopics(r, before), withTopics(r, after)
	}
	c := newCohort(t, url, spec)
	c.decide(before...)
	c.sql("UPDATE selection_round SET status = 'closed'")
	c.decide(after...)
	c.wantFindings("after an honest history", "")
	healthy := c.snapshot()

	keyless := r.IntN(4) == 0
	if keyless {
		c.sql("drop key choose_record")
	}
	for range 1 + r.IntN(6) {
		statement := randomDamage(r, keyless)
		if limited && r.IntN(3) > 0 {
			statement = randomDamageToLimits(r)
		}
		t.Log(statement)
		c.sql(statement)
	}
	damaged, seats := c.snapshot(), c.seats()
	report := audit.Audit(damaged)
	if report.Clean() && !reflect.DeepEqual(standings(healthy), standings(damaged)) {
		t.Fatal("the damage was not found")
	}

	plan := repair.Plan(damaged, false)
	c.carryOut(plan)
	c.wantSeatsKept(seats)
	wantUnnamedRowsUnchanged(t, report, damaged, c.snapshot())
	if again := c.carryOut(plan); len(again) > 0 {
		t.Fatalf("the same plan did more the second time: %+v", again)
	}
	c.repair(true)
	c.wantFindings("after an eviction", "")
	wantUnnamedRowsUnchanged(t, report, damaged, c.snapshot())
}

func standings(s *audit.Snapshot) map[selection.StudentID]string {
	all := map[selection.StudentID]string{}
	for _, r := range s.Records {
		if r.State != selection.Init {
			all[r.Student] += fmt.Sprint(r.State, r.Teacher, r.Topic, r.Type)
		}
	}
	return all
}

// wantUnnamedRowsUnchanged compares whole rows, versions included. A seat that
// is given back may overfill its teacher, so a named teacher's students may move.
func wantUnnamedRowsUnchanged(t *testing.T, report audit.Report, before, after *audit.Snapshot) {
	t.Helper()
	students, teachers, crowded := map[selection.StudentID]bool{}, map[selection.TeacherID]bool{}, map[selection.TeacherID]bool{}
	for _, f := range report.Findings {
		for _, student := range f.Students {
			students[student.ID] = true
		}
		for _, teacher := range f.Teachers {
			teachers[teacher.ID] = true
		}
	}
	for _, limit := range audit.NewCensus(after).Limits.All {
		crowded[limit.ID.Teacher] = crowded[limit.ID.Teacher] || (teachers[limit.ID.Teacher] && limit.Remain == 0)
	}
	for _, r := range before.Records {
		kept := slices.ContainsFunc(after.Records, func(now selection.Record) bool { return reflect.DeepEqual(now, r) })
		if !students[r.Student] && !crowded[r.Seat()] && !kept {
			t.Fatalf("the healthy record %+v changed", r)
		}
	}
	for i, teacher := range before.Teachers {
		if !teachers[teacher.ID] && !reflect.DeepEqual(teacher, after.Teachers[i]) {
			t.Fatalf("the healthy teacher %+v became %+v", teacher, after.Teachers[i])
		}
	}
}
