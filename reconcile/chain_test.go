package reconcile_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func byOffice(action selection.Action, student int) *selection.Command {
	cmd := ask(action, student, 0)
	cmd.Actor, cmd.Teacher, cmd.Token = selection.Office, "", selection.Token{}
	return cmd
}

func assign(student, teacher int) *selection.Command {
	cmd := byOffice(selection.Assign, student)
	cmd.Teacher = storetest.Teacher(teacher)
	return cmd
}

func switchTo(student, from, to int) *selection.Command {
	cmd := ask(selection.Switch, student, to)
	cmd.From = storetest.Teacher(from)
	return cmd
}

const (
	wiped      = "status = 'INIT', teacher_id = NULL"
	recountAll = "UPDATE teacher SET remain = capacity - (SELECT COUNT(*) FROM choose_record WHERE teacher_id = teacher.id AND status <> 'SELECTING')"
)

func (c cohort) swap() {
	c.sql(set("S000000", "teacher_id = 'T0001'"), set("S000003", "teacher_id = 'T0000'"))
}

func (c cohort) deleteEntry(student, action string) {
	c.sql(fmt.Sprintf("DELETE FROM journal WHERE student_id = '%s' AND action = '%s'", student, action))
}

// hiddenDamages leave every count right and every record valid in itself.
var hiddenDamages = []struct {
	name     string
	ranked   bool
	play     func(cohort)
	students []int
	// repaired counts one row after an eviction. It is empty where no repair may end the finding.
	repaired string
}{
	{name: "swapped and published", students: []int{0, 3}, play: func(c cohort) {
		c.swap()
		c.decide(byOffice(selection.Publish, 0), byOffice(selection.Publish, 1), byOffice(selection.Publish, 3))
		c.sql("UPDATE selection_round SET status = 'published'")
	}, repaired: "choose_record WHERE student_id = 'S000003' AND teacher_id = 'T0001' AND status = 'CONFIRMED'"},
	{name: "swapped, confirmed and rejected", students: []int{0, 3}, play: func(c cohort) {
		c.swap()
		c.decide(answer(selection.Confirm, 0, 1), answer(selection.Reject, 3, 0))
	}, repaired: "choose_record WHERE student_id = 'S000000' AND teacher_id = 'T0000' AND status = 'SELECTED'"},
	{name: "swapped, switched and withdrawn", students: []int{0, 3}, play: func(c cohort) {
		c.swap()
		c.decide(switchTo(0, 1, 2), ask(selection.Withdraw, 3, 0))
	}, repaired: "choose_record WHERE student_id = 'S000003' AND teacher_id = 'T0001'"},
	{name: "swapped, assigned and unassigned", students: []int{0, 3}, play: func(c cohort) {
		c.swap()
		c.decide(assign(0, 2), byOffice(selection.Unassign, 3))
	}},
	{name: "wiped, resold and chosen again", students: []int{0}, play: func(c cohort) {
		c.sql(set("S000000", wiped), recountAll)
		c.decide(ask(selection.Select, 8, 0), ask(selection.Select, 0, 2))
	}, repaired: "journal WHERE action = 'evict' AND student_id = 'S000008'"},
	{name: "wiped to its first version and chosen again", students: []int{0}, play: func(c cohort) {
		c.sql(set("S000000", wiped+", version = 1"), recountAll)
		c.decide(ask(selection.Select, 0, 2))
	}},
	{name: "unconfirmed and withdrawn", students: []int{2}, play: func(c cohort) {
		c.sql(set("S000002", "status = 'SELECTED'"))
		c.decide(ask(selection.Withdraw, 2, 0))
	}, repaired: "choose_record WHERE student_id = 'S000002' AND status = 'CONFIRMED'"},
	{name: "slipped in and confirmed", students: []int{7}, play: func(c cohort) {
		c.sql(set("S000007", "status = 'SELECTED', teacher_id = 'T0002'"), recountAll)
		c.decide(answer(selection.Confirm, 7, 2))
	}, repaired: "journal WHERE action = 'evict' AND student_id = 'S000007'"},
	{name: "first row deleted", students: []int{2}, play: func(c cohort) { c.deleteEntry("S000002", "select") }},
	{name: "middle row deleted", students: []int{3}, play: func(c cohort) {
		c.decide(switchTo(3, 1, 2), answer(selection.Confirm, 3, 2))
		c.deleteEntry("S000003", "switch")
	}},
	{name: "two rows that cancel out deleted", students: []int{4}, play: func(c cohort) {
		c.sql("DELETE FROM journal WHERE student_id = 'S000004'")
	}, repaired: "journal WHERE action = 'restore' AND student_id = 'S000004'"},
	{name: "last row deleted before the next", students: []int{4}, play: func(c cohort) {
		c.deleteEntry("S000004", "withdraw")
		c.decide(ask(selection.Select, 4, 2))
	}},
	{name: "last row edited to match", students: []int{3}, play: func(c cohort) {
		c.sql(set("S000003", "teacher_id = 'T0002'"), recountAll, "UPDATE journal SET after_teacher = 'T0002' WHERE student_id = 'S000003'")
	}, repaired: "journal WHERE action = 'evict' AND student_id = 'S000003'"},
	{name: "rejection wiped", students: []int{5}, play: func(c cohort) { c.sql(set("S000005", "rejected_by = NULL")) },
		repaired: "choose_record WHERE rejected_by LIKE '%T0001%'"},
	{name: "rejection added", students: []int{3}, play: func(c cohort) { c.sql(set("S000003", `rejected_by = '["T0002"]'`)) },
		repaired: "choose_record WHERE student_id = 'S000003' AND rejected_by IS NULL"},
	{name: "rejection wiped and given again", students: []int{5}, play: func(c cohort) {
		c.sql(set("S000005", "rejected_by = NULL"))
		c.decide(ask(selection.Select, 5, 1), answer(selection.Reject, 5, 1))
	}, repaired: "journal WHERE action = 'accept' AND actor = 'repair'"},

	{name: "moved down the list and accepted", ranked: true, students: []int{2}, play: func(c cohort) {
		c.sql(set("S000002", `teacher_id = 'T0002', choices = '["T0002"]'`))
		c.decide(answer(selection.Confirm, 2, 2))
		c.sql(set("S000002", `choices = '["T0000","T0001","T0002"]'`))
	}, repaired: "choose_record WHERE student_id = 'S000002' AND status = 'SELECTING' AND teacher_id = 'T0000'"},
	{name: "list reordered, advanced and put back", ranked: true, students: []int{2}, play: func(c cohort) {
		c.sql(set("S000002", `choices = '["T0001","T0000","T0002"]'`), "UPDATE selection_round SET advances = 1, advanced_at = closes")
		c.decide(byOffice(selection.Advance, 2))
		c.sql(set("S000002", `choices = '["T0000","T0001","T0002"]'`))
	}, repaired: "choose_record WHERE student_id = 'S000002' AND teacher_id = 'T0001'"},
	{name: "list reordered and placed", ranked: true, students: []int{2}, play: func(c cohort) {
		c.sql(set("S000002", `choices = '["T0002","T0000"]'`))
		place := assign(2, 2)
		place.Action, place.Source = selection.Place, selection.FromStable
		c.decide(place)
	}, repaired: `choose_record WHERE student_id = 'S000002' AND choices = '["T0000","T0001","T0002"]'`},
}

func TestDamageOutlivesTheNextDecision(t *testing.T) {
	t.Parallel()
	need.Databases(t, func(t *testing.T, url string) {
		t.Parallel()
		for _, damage := range hiddenDamages {
			t.Run(damage.name, func(t *testing.T) {
				var mismatches []string
				for _, student := range damage.students {
					mismatches = append(mismatches, "journal_mismatch "+string(storetest.Student(student)))
				}
				found := strings.Join(mismatches, ", ")
				damaged := func() cohort {
					c := map[bool]func(testing.TB, string) cohort{false: rushCohort, true: rankedCohort}[damage.ranked](t, url)
					damage.play(c)
					c.wantFindings("after the decisions", found)
					return c
				}
				damaged().wantRepairToEnd(found, damage.repaired)
				damaged().wantAcceptanceToEnd(damage.students)
			})
		}
	})
}

func (c cohort) wantRepairToEnd(found, repaired string) {
	for _, f := range c.audit().Findings {
		if audit.Accepts(f.Fix) != (repaired == "") {
			c.t.Errorf("%s advises %q", f.Message().String(), f.Fix)
		}
	}
	seats := c.seats()
	c.repair(false)
	c.wantSeatsKept(seats)
	c.repair(true)
	if repaired == "" {
		c.wantFindings("after an eviction", found)
		c.wantSeatsKept(seats)
	} else if c.wantFindings("after an eviction", ""); c.count("SELECT COUNT(*) FROM "+repaired) != 1 {
		c.t.Errorf("want one row of %s", repaired)
	}
}

func (c cohort) wantAcceptanceToEnd(students []int) {
	standing := func(r selection.Record) string {
		return fmt.Sprint(r.Student, r.State, r.Teacher, r.Choices, r.RejectedBy)
	}
	before := c.snapshot().Records
	for i, student := range students {
		_, err := repair.Accept(c.t.Context(), c.db, selection.Office, storetest.Student(student), "looked at")
		must.Succeed(c.t, err)
		if left := len(c.audit().Findings); left != len(students)-i-1 {
			c.t.Fatalf("%d findings are left after accepting %d students", left, i+1)
		}
	}
	if !slices.EqualFunc(before, c.snapshot().Records, func(a, b selection.Record) bool { return standing(a) == standing(b) }) {
		c.t.Error("accepting changed a record")
	}
}

func TestARepairOfLaterDamageLeavesABreakStanding(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := rushCohort(t, url)
		c.deleteEntry("S000002", "select")
		c.sql(set("S000002", wiped))
		c.repair(true)
		c.wantFindings("once the seat is back", "journal_mismatch S000002")

		c.wantAcceptanceToEnd([]int{2})
		c.sql(set("S000002", "status = 'SELECTED'"))
		c.decide(ask(selection.Withdraw, 2, 0))
		c.wantFindings("after damage that follows the acceptance", "journal_mismatch S000002")
	})
}

func TestSealedRefusalsAreNoBreaks(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := rankedCohort(t, url)
		c.sql("UPDATE selection_round SET closes = opens + 1")
		c.decide(list(0, 1), list(1, 2), ask(selection.Withdraw, 1, 1), answer(selection.Confirm, 1, 2), answer(selection.Confirm, 1, 1))
		if c.count("SELECT COUNT(*) FROM journal WHERE code <> 'ok' AND after_status = 'SELECTING' AND after_version = 0") != 3 {
			t.Fatal("the refusals are not sealed")
		}
		c.wantFindings("after sealed refusals", "")
	})
}

func (c cohort) warnings(kind string) (messages string) {
	for _, warning := range c.audit().Warnings {
		if warning.Kind == kind {
			messages += warning.Message.String() + "\n"
		}
	}
	return messages
}

func TestADeletedRefusalIsToldWhereIDsHaveNoGaps(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := rushCohort(t, url)
		c.decide(ask(selection.Select, 6, 2))
		before := c.warnings("journal")
		c.sql("DELETE FROM journal WHERE code = 'full'")
		c.wantFindings("without the refusal", "")
		if after := c.warnings("journal"); before != "" || strings.Contains(after, "deleted from the journal: 1;") == c.db.IsMySQL() {
			t.Errorf("warned %q, and then %q", before, after)
		}
	})
}

func TestACapacityChangedBySQLIsAWarningUntilItIsOnRecord(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		c := rushCohort(t, url)
		for _, capacity := range []int{5, 7} { // first against the roster's, then against the journal's
			c.sql("UPDATE teacher SET capacity = capacity + 2, remain = remain + 2 WHERE id = 'T0000'")
			c.decide(ask(selection.Select, capacity+1, 0))
			c.wantFindings("with more seats", "")
			want := fmt.Sprintf("(on record: %d); `duoselect capacity T0000 %d --reason audit`", capacity-2, capacity)
			if got := c.warnings("capacity"); !strings.Contains(got, want) || strings.Count(got, "\n") != 1 {
				t.Fatalf("warned %q, want %q", got, want)
			}
			c.decide(&selection.Command{Action: selection.SetCapacity, Actor: selection.Office, Teacher: "T0000", Capacity: capacity, Reason: "1 → 2"})
			if got := c.warnings("capacity"); got != "" {
				t.Fatalf("once on record, warned %q", got)
			}
		}
	})
}

func TestARecordAheadOfItsJournalIsToldFromAnEditedOne(t *testing.T) {
	c := rushCohort(t, filepath.Join(t.TempDir(), "cohort.db"))
	c.deleteEntry("S000002", "confirm")
	c.sql(set("S000003", "status = 'CONFIRMED'"))
	c.wantFindings("after the damage", "journal_mismatch S000002, journal_mismatch S000003")
	for i, want := range []string{"record at version 3, where the journal ends at 2 (its last rows were deleted", "record: expected SELECTED T0001"} {
		if got := c.audit().Findings[i].Message().String(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnAcceptedRejectionOfAnotherRoundBecomesTheOffices(t *testing.T) {
	c := rushCohort(t, filepath.Join(t.TempDir(), "cohort.db"))
	c.sql(set("S000005", `rejected_by = '[{"teacher_id":"T0001","round":7}]'`))
	c.wantFindings("after the damage", "journal_mismatch S000005")
	_, err := repair.Accept(t.Context(), c.db, selection.Office, "S000005", "looked at")
	must.Succeed(t, err)
	c.wantFindings("once accepted", "")
	c.waitFor(1, `choose_record WHERE rejected_by = '[{"teacher_id":"T0001","round":1,"office":true}]'`)
}
