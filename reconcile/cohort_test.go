package reconcile_test

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

// cohort is a real database, with an admin's connection beside the store's.
type cohort struct {
	t     testing.TB
	db    *store.Store
	admin *sql.DB
}

func newCohort(t testing.TB, url string, spec storetest.Cohort) cohort {
	return cohort{t, storetest.New(t, url, spec), storetest.SQL(t, url)}
}

// rushCohort has three teachers with three seats each. T0000 is full, with
// students 0, 1 and 2 in that order, the last confirmed. Student 3 is with
// T0001, 4 has withdrawn, 5 was rejected by T0001 and 6 was refused by T0000.
func rushCohort(t testing.TB, url string) cohort {
	c := newCohort(t, url, storetest.Cohort{Teachers: 3, Students: 10, Capacity: 3})
	c.decide(ask(selection.Select, 0, 0), ask(selection.Select, 1, 0), ask(selection.Select, 2, 0), answer(selection.Confirm, 2, 0),
		ask(selection.Select, 3, 1), ask(selection.Select, 4, 1), ask(selection.Withdraw, 4, 1),
		ask(selection.Select, 5, 1), answer(selection.Reject, 5, 1), ask(selection.Select, 6, 0))
	return c
}

// rankedCohort is past its deadline. Students 0 to 3 listed T0000, T0001 and
// T0002; T0000 has confirmed student 0 and rejected student 1.
func rankedCohort(t testing.TB, url string) cohort {
	c := newCohort(t, url, storetest.Cohort{Teachers: 3, Students: 10, Capacity: 3, Mode: selection.Ranked})
	c.decide(list(0, 0, 1, 2), list(1, 0, 1, 2), list(2, 0, 1, 2), list(3, 0, 1, 2))
	c.sql("UPDATE selection_round SET status = 'closed'")
	c.decide(answer(selection.Confirm, 0, 0), answer(selection.Reject, 1, 0))
	return c
}

func ask(action selection.Action, student, teacher int) *selection.Command {
	cmd := storetest.ByStudent(action, storetest.Student(student), storetest.Teacher(teacher))
	cmd.Token.Expires = time.Now().Add(time.Hour)
	_, _ = rand.Read(cmd.Token.ID[:])
	return cmd
}

func answer(action selection.Action, student, teacher int) *selection.Command {
	return storetest.ByTeacher(action, storetest.Teacher(teacher), storetest.Student(student))
}

func list(student int, teachers ...int) *selection.Command {
	cmd := ask(selection.Choose, student, 0)
	cmd.Teacher = ""
	for _, teacher := range teachers {
		cmd.Choices = append(cmd.Choices, selection.Choice{Teacher: storetest.Teacher(teacher)})
	}
	return cmd
}

func (c cohort) decide(commands ...*selection.Command) {
	c.t.Helper()
	for i, cmd := range commands {
		cmd.At = cmd.At.Add(time.Duration(i) * time.Microsecond) // times are stored no finer
	}
	storetest.Apply(c.t, c.db, commands...)
}

// sql runs statements as an admin. "drop key TABLE" stands for each dialect's way.
func (c cohort) sql(statements ...string) {
	c.t.Helper()
	for _, statement := range statements {
		switch {
		case statement == "drop key choose_record" && c.db.IsMySQL():
			statement = "ALTER TABLE choose_record DROP PRIMARY KEY"
		case statement == "drop key choose_record":
			statement = "DROP INDEX choose_record_student_id_key"
		case statement == "drop key journal" && c.db.IsMySQL():
			statement = "DROP INDEX journal_token_key ON journal"
		case statement == "drop key journal":
			statement = "DROP INDEX journal_token_key"
		}
		storetest.Exec(c.t, c.admin, statement)
	}
}

func (c cohort) count(query string, args ...any) int {
	c.t.Helper()
	return storetest.Count(c.t, c.admin, query, args...)
}

func (c cohort) snapshot() *audit.Snapshot {
	c.t.Helper()
	s, err := audit.Read(c.t.Context(), c.db)
	if err != nil {
		c.t.Fatal(err)
	}
	return s
}

func (c cohort) audit() audit.Report { return audit.Audit(c.snapshot()) }

func (c cohort) carryOut(plan []repair.Step) []repair.Step {
	c.t.Helper()
	done, err := repair.Apply(c.t.Context(), c.db, selection.Repair, plan)
	if err != nil {
		c.t.Fatal(err)
	}
	return done
}

func (c cohort) repair(evict bool) []repair.Step {
	c.t.Helper()
	return c.carryOut(repair.Plan(c.snapshot(), evict))
}

// wantFindings compares the audit with "kind subject" pairs, such as "drift T0000, orphan S000001".
func (c cohort) wantFindings(when, want string) {
	c.t.Helper()
	var got []string
	for _, f := range c.audit().Findings {
		got = append(got, label(f))
	}
	if strings.Join(got, ", ") != want {
		c.t.Fatalf("%s: found %q, want %q", when, strings.Join(got, ", "), want)
	}
}

// label adds to a teacher the topic or quota concerned, as in "drift T0000/学硕".
func label(f audit.Finding) string {
	label := fmt.Sprint(f.Kind, " ", strings.Fields(f.Subject)[0])
	if f.Limit != nil && f.Limit.Part() != "" {
		label += "/" + f.Limit.Part()
	}
	return label
}

// seats lists "student teacher" for every seat with a teacher who exists.
func (c cohort) seats() []string {
	s := c.snapshot()
	var seats []string
	for _, r := range s.Records {
		if slices.ContainsFunc(s.Teachers, func(t selection.Teacher) bool { return t.ID == r.Seat() }) {
			seats = append(seats, fmt.Sprint(r.Student, " ", r.Teacher))
		}
	}
	return seats
}

func (c cohort) wantSeatsKept(before []string) {
	c.t.Helper()
	after := c.seats()
	for _, seat := range before {
		if !slices.Contains(after, seat) {
			c.t.Fatalf("a repair without eviction took the seat %s", seat)
		}
	}
}
