package reconcile_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func retype(student int, studentType string) *selection.Command {
	cmd := byOffice(selection.Retype, student)
	cmd.Types = map[selection.StudentID]string{storetest.Student(student): studentType}
	return cmd
}

func TestDamageOutlivesEachNewDecision(t *testing.T) {
	t.Parallel()
	swap, allow := byOffice(selection.Swap, 0), assign(7, 0)
	swap.Students, allow.Action = append(swap.Students, "S000002"), selection.Allow
	otherTopic := set("S000002", "topic_id = 'P0000-2'")
	rejected := set("S000007", `rejected_by = '[{"teacher_id":"T0000","topic_id":"P0000-2","round":1}]'`)
	lift := askTopic(selection.Lift, 7, 0, 2)
	lift.Actor = selection.Office
	need.Databases(t, func(t *testing.T, url string) {
		t.Parallel()
		for name, hidden := range map[string]struct {
			cohort  func(testing.TB, string) cohort
			damage  string
			command *selection.Command
		}{
			"confirm":        {topicCohort, otherTopic, answer(selection.Confirm, 2, 0)},
			"reject":         {topicCohort, otherTopic, answer(selection.Reject, 2, 0)},
			"withdraw":       {topicCohort, otherTopic, askTopic(selection.Withdraw, 2, 0, 2)},
			"unassign":       {topicCohort, otherTopic, byOffice(selection.Unassign, 2)},
			"swap":           {topicCohort, otherTopic, swap},
			"type":           {topicCohort, set("S000007", "student_type = '博士'"), retype(7, "学硕")},
			"allow":          {topicCohort, rejected, allow},
			"lift":           {topicCohort, rejected, lift},
			"undo a reject":  {topicCohort, rejected, answer(selection.Undo, 7, 0)},
			"undo a confirm": {topicCohort, set("S000002", "status = 'CONFIRMED'"), answer(selection.Undo, 2, 0)},
			"accept":         {applyCohort, otherTopic, answer(selection.Confirm, 2, 0)},
			"apply again":    {applyCohort, set("S000002", wipedTopic), askTopic(selection.Select, 2, 1, 0)},
			"apply barred":   {applyCohort, set("S000001", "rejected_by = NULL"), askTopic(selection.Select, 1, 0, 0)},
		} {
			t.Run(name, func(t *testing.T) {
				c, cmd := hidden.cohort(t, url), *hidden.command
				c.sql(hidden.damage)
				if cmd.At = time.Now(); storetest.Apply(t, c.db, &cmd)[0].Code != selection.OK {
					t.Fatal("the decision was refused")
				}
				c.repair(true) // ends any break that it may undo
				if c.count("SELECT COUNT(*) FROM journal WHERE action = 'accept'") == 0 {
					c.wantFindings("after an eviction", "journal_mismatch S000002")
					c.wantAcceptanceToEnd([]int{2})
				}
				c.wantFindings("in the end", "")
			})
		}
	})
}

func TestAnAcceptedTypeMovesTheSeatIfThereIsRoom(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := topicCohort(t, url)
		c.sql(set("S000001", "student_type = '学硕'"), setRosterType("S000001", "学硕"))
		if _, err := repair.Accept(t.Context(), c.db, selection.Office, "S000001", "corrected"); err == nil {
			t.Fatal("accepted a third seat under a quota of two")
		}
		c.repair(false)
		c.sql(set("S000002", "student_type = '专硕'"), setRosterType("S000002", "专硕"))
		_, err := repair.Accept(t.Context(), c.db, selection.Office, "S000002", "corrected")
		must.Succeed(t, err)
		c.wantFindings("once accepted", "")
		c.waitFor(1, "student WHERE id = 'S000002' AND type = '专硕'")
	})
}

func TestALimitChangedBySQLIsAWarningUntilItIsOnRecord(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := topicCohort(t, url)
		for _, edit := range []struct {
			sql, want string
			fix       selection.Command
		}{
			{setTopic("P0000-0", "capacity = 3, remain = 1"), "(on record: 2); `duoselect capacity T0000 3 --topic P0000-0 --reason audit`", selection.Command{Topic: "P0000-0", Capacity: 3}},
			{setQuota(3, 1), "(on record: 2); `duoselect capacity T0000 3 --type '学硕' --reason audit`", selection.Command{Type: "学硕", Capacity: 3}},
			{setQuotas(`[{"type":"专硕","capacity":2,"remain":1}]`), "removed outside duoselect (on record: 3)", selection.Command{Type: "学硕", Capacity: 3}},
		} {
			c.sql(edit.sql)
			c.wantFindings("with more seats", "")
			if got := c.warnings("capacity"); !strings.Contains(got, edit.want) || strings.Count(got, "\n") != 1 {
				t.Fatalf("warned %q, want %q", got, edit.want)
			}
			edit.fix.Action, edit.fix.Actor, edit.fix.Teacher = selection.SetCapacity, selection.Office, "T0000"
			if c.decide(&edit.fix); c.warnings("capacity") != "" {
				t.Fatalf("once on record, warned %q", c.warnings("capacity"))
			}
		}
		c.sql(setQuotas("{"))
		c.repair(false)
		c.waitFor(1, `teacher WHERE quotas LIKE '%"学硕","capacity":3,"remain":1,"capacity_set":true%'`)
	})
}

func TestOnlyTheChangeThatDuoselectMakesGoesOnRecord(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := topicCohort(t, url)
		c.sql("UPDATE student SET major = 'Law' WHERE id = 'S000000'", `UPDATE teacher SET majors = '["Law", "Art"]' WHERE id = 'T0000'`,
			setTopic("P0000-0", `types = '["专硕"]'`))
		rewrite := func(change func(*audit.Snapshot)) {
			s := c.snapshot()
			change(s)
			must.Succeed(t, c.db.Update(t.Context(), func(tx *store.Tx) error {
				return errors.Join(tx.UpdateStudents(s.Students), tx.UpdateTeachers(s.Teachers), tx.UpdateTopics(s.Topics))
			}))
		}
		rewrite(func(s *audit.Snapshot) {
			s.Students[1].Major, s.Teachers[1].Majors, s.Topics[0].Majors, s.Topics[1].Types = "Art", []string{"Art"}, []string{"Art"}, []string{"学硕"}
		})
		c.wantFindings("with the edits written back", "contradiction S000000, contradiction T0000, contradiction T0000")
		rewrite(func(s *audit.Snapshot) {
			s.Students[0].Major, s.Teachers[0].Majors, s.Topics[0].Types = "Art", nil, []string{"学硕"}
		})
		c.wantFindings("with the edits replaced", "")
	})
}
