package reconcile_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/testenv/need"
)

func set(student, assignments string) string {
	return "UPDATE choose_record SET " + assignments + " WHERE student_id = '" + student + "'"
}

const copyReceipt = `INSERT INTO journal (token, action, student_id, teacher_id, code)
	SELECT token, action, student_id, teacher_id, 'already_selected' FROM journal WHERE student_id = 'S000003'`

type damage struct {
	name string
	// cohort is rushCohort if it is nil.
	cohort func(testing.TB, string) cohort
	sql    []string
	found  string
	// left is what a repair without eviction must leave for a person.
	left string
	// then counts one row once all is clean again.
	then string
}

var damages = []damage{
	{name: "negative remain", sql: []string{"UPDATE teacher SET remain = -7 WHERE id = 'T0001'"},
		found: "drift T0001", then: "journal WHERE actor = 'repair' AND JSON_EXTRACT(facts, '$.remain.from') = -7 AND JSON_EXTRACT(facts, '$.remain.to') = 2"},
	{name: "capacity lowered", sql: []string{"UPDATE teacher SET capacity = 2 WHERE id = 'T0000'"},
		found: "oversubscription T0000, drift T0000", left: "oversubscription T0000",
		then: "journal WHERE action = 'evict' AND student_id = 'S000001' AND facts LIKE '%over_capacity%'"},
	{name: "the confirmed go last", sql: []string{"UPDATE teacher SET capacity = 1, remain = -2 WHERE id = 'T0000'"},
		found: "oversubscription T0000", left: "oversubscription T0000", then: "choose_record WHERE teacher_id = 'T0000' AND student_id = 'S000002'"},
	{name: "seat slipped in", sql: []string{set("S000007", "status = 'CONFIRMED', teacher_id = 'T0000'")},
		found: "oversubscription T0000, drift T0000, journal_mismatch S000007", left: "oversubscription T0000, journal_mismatch S000007",
		then: "journal WHERE action = 'evict'"},
	{name: "seat moved", sql: []string{set("S000003", "teacher_id = 'T0002'")},
		found: "drift T0001, drift T0002, journal_mismatch S000003", left: "journal_mismatch S000003",
		then: "choose_record WHERE teacher_id = 'T0001'"},
	{name: "seat wiped", sql: []string{set("S000002", "status = 'INIT', teacher_id = NULL"), "UPDATE teacher SET remain = 1 WHERE id = 'T0000'"},
		found: "journal_mismatch S000002", then: "choose_record WHERE status = 'CONFIRMED' AND teacher_id = 'T0000'"},
	{name: "seat wiped and gone", sql: []string{set("S000000", "status = 'INIT', teacher_id = NULL"), "UPDATE teacher SET capacity = 2 WHERE id = 'T0000'"},
		found: "journal_mismatch S000000", left: "journal_mismatch S000000", then: "choose_record WHERE student_id = 'S000000' AND status = 'SELECTED'"},
	{name: "confirmed by hand", sql: []string{set("S000003", "status = 'CONFIRMED'")},
		found: "journal_mismatch S000003", then: "choose_record WHERE student_id = 'S000003' AND status = 'SELECTED'"},
	{name: "record deleted", sql: []string{"DELETE FROM choose_record WHERE student_id = 'S000003'"},
		found: "drift T0001, missing_record S000003", then: "choose_record WHERE teacher_id = 'T0001' AND source = 'rush' AND round_id = 1 AND since > 0"},
	{name: "a rejection outlives its record", sql: []string{"DELETE FROM choose_record WHERE student_id = 'S000005'"},
		found: "missing_record S000005", then: "choose_record WHERE rejected_by LIKE '%T0001%'"},
	{name: "unknown teacher", sql: []string{set("S000003", "teacher_id = 't0001'")},
		found: "drift T0001, orphan S000003", then: "choose_record WHERE teacher_id = 'T0001'"},
	{name: "teacher deleted", sql: []string{"DELETE FROM teacher WHERE id = 'T0001'"}, found: "orphan S000003", left: "orphan S000003"},
	{name: "student deleted", sql: []string{"DELETE FROM student WHERE id = 'S000003'"}, found: "orphan S000003", left: "orphan S000003"},
	{name: "student and record deleted", sql: []string{"DELETE FROM student WHERE id = 'S000003'", "DELETE FROM choose_record WHERE student_id = 'S000003'"},
		found: "drift T0001, orphan S000003", left: "orphan S000003"},
	{name: "student marked as gone", sql: []string{"UPDATE student SET removed = TRUE WHERE id = 'S000003'"}, found: "orphan S000003", left: "orphan S000003"},
	{name: "stranger without a seat", sql: []string{"INSERT INTO choose_record (student_id) VALUES ('nobody')"}, found: "orphan nobody"},
	{name: "stranger with a seat", sql: []string{"INSERT INTO choose_record (student_id, teacher_id, status) VALUES ('nobody', 'T0002', 'SELECTED')"},
		found: "drift T0002, orphan nobody", left: "orphan nobody"},
	{name: "seat without a teacher", sql: []string{set("S000007", "status = 'SELECTED'")}, found: "contradiction S000007"},
	{name: "teacher without a seat", sql: []string{set("S000003", "status = 'INIT'")}, found: "drift T0001, contradiction S000003"},
	{name: "unknown state", sql: []string{set("S000003", "status = 'selected'")}, found: "drift T0001, contradiction S000003"},
	{name: "selecting in a rush", sql: []string{set("S000007", "status = 'SELECTING'")}, found: "contradiction S000007"},
	{name: "garbled list", sql: []string{set("S000003", "choices = 'T0001,T0002'")}, found: "contradiction S000003"},
	{name: "two seats", sql: []string{"drop key choose_record", "INSERT INTO choose_record (student_id, teacher_id, status) VALUES ('S000003', 'T0002', 'CONFIRMED')"},
		found: "drift T0002, duplicate S000003, missing_key choose_record(student_id)", left: "duplicate S000003, missing_key choose_record(student_id)",
		then: "choose_record WHERE student_id = 'S000003' AND teacher_id = 'T0001'"},
	{name: "one seat twice", sql: []string{"drop key choose_record", "INSERT INTO choose_record SELECT * FROM choose_record WHERE student_id = 'S000000'"},
		found: "oversubscription T0000, drift T0000, duplicate S000000, missing_key choose_record(student_id)"},
	{name: "one token twice", sql: []string{"drop key journal", copyReceipt},
		found: "duplicate S000003, missing_key journal(token)", then: "journal WHERE student_id = 'S000003' AND token IS NOT NULL AND code = 'ok'"},

	{name: "list reordered", cohort: rankedCohort, sql: []string{set("S000002", `choices = '["T0000","T0002","T0001"]'`)},
		found: "journal_mismatch S000002", then: `choose_record WHERE student_id = 'S000002' AND choices = '["T0000","T0001","T0002"]'`},
	{name: "list emptied", cohort: rankedCohort, sql: []string{set("S000002", "choices = NULL")}, found: "contradiction S000002"},
	{name: "list repeats", cohort: rankedCohort, sql: []string{set("S000002", `choices = '["T0000","T0000"]'`)}, found: "contradiction S000002"},
	{name: "list names nobody", cohort: rankedCohort, sql: []string{set("S000002", `choices = '["T0000","T9"]'`)}, found: "orphan S000002"},
	{name: "waits off the list", cohort: rankedCohort, sql: []string{set("S000002", `choices = '["T0001"]'`)}, found: "contradiction S000002"},
	{name: "struck choice revived", cohort: rankedCohort, sql: []string{set("S000001", "teacher_id = 'T0000'")}, found: "journal_mismatch S000001"},
	{name: "accepted by hand", cohort: rankedCohort, sql: []string{set("S000002", "status = 'CONFIRMED'")},
		found: "drift T0000, journal_mismatch S000002", left: "journal_mismatch S000002", then: "choose_record WHERE student_id = 'S000002' AND status = 'SELECTING'"},
	{name: "the evicted keep their list", cohort: rankedCohort, sql: []string{"UPDATE teacher SET capacity = 0, remain = -1 WHERE id = 'T0000'"},
		found: "oversubscription T0000", left: "oversubscription T0000",
		then: "choose_record WHERE student_id = 'S000000' AND status = 'SELECTING' AND choices LIKE '%T0002%'"},
	{name: "listed teacher deleted", cohort: rankedCohort, sql: []string{"DELETE FROM teacher WHERE id = 'T0001'"},
		found: "orphan S000001, orphan S000002, orphan S000003", left: "orphan S000001, orphan S000002, orphan S000003",
		then: `choose_record WHERE student_id = 'S000001' AND choices = '["T0000","T0002"]'`},
}

func TestDamageIsFoundAndRepaired(t *testing.T) {
	t.Parallel()
	need.Databases(t, func(t *testing.T, url string) {
		t.Parallel()
		for _, damage := range slices.Concat(damages, limitDamages) {
			t.Run(damage.name, func(t *testing.T) {
				build := rushCohort
				if damage.cohort != nil {
					build = damage.cohort
				}
				c := build(t, url)
				c.wantFindings("before the damage", "")
				c.sql(damage.sql...)
				c.wantFindings("after the damage", damage.found)
				report, seats := c.audit(), c.seats()

				c.repair(false)
				c.wantFindings("after a repair", damage.left)
				c.wantSeatsKept(seats)
				wantTrueAdvice(t, report, damage.left)

				c.repair(true)
				c.wantFindings("after an eviction", "")
				if c.count("SELECT COUNT(*) FROM journal WHERE actor = 'repair'") == 0 {
					t.Error("the repair is not in the journal")
				}
				if then := cmp.Or(damage.then, "cohort"); c.count("SELECT COUNT(*) FROM "+then) != 1 {
					t.Errorf("want one row of %s", then)
				}
			})
		}
	})
}

// wantTrueAdvice checks that a student's finding asks for an eviction exactly where one is needed.
func wantTrueAdvice(t *testing.T, report audit.Report, left string) {
	t.Helper()
	for _, f := range report.Findings {
		stays := slices.Contains(strings.Split(left, ", "), label(f))
		if f.Kind != audit.Oversubscription && f.Kind != audit.MissingKey && stays != (f.Fix == audit.EvictFix) {
			t.Errorf("%s advises %q", f.Message().String(), f.Fix)
		}
	}
}
