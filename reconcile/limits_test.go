package reconcile_test

import (
	"fmt"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

// limitedCohort has two teachers of four seats, each with three topics of two seats and
// quotas of two. Even students are 学硕, and odd ones 专硕.
func limitedCohort(t testing.TB, url string, mode selection.Mode) cohort {
	return newCohort(t, url, storetest.Cohort{
		Teachers: 2, Students: 10, Capacity: 4, Mode: mode, Topics: 3, TopicCapacity: 2,
		Quotas: []selection.Quota{{Type: "学硕", Capacity: 2}, {Type: "专硕", Capacity: 2}},
	})
}

// topicCohort has students 0 and 1 on P0000-0, which is full, and student 2 on P0000-1, which fills the quota for 学硕.
func topicCohort(t testing.TB, url string) cohort {
	c := limitedCohort(t, url, selection.Rush)
	c.decide(askTopic(selection.Select, 0, 0, 0), askTopic(selection.Select, 1, 0, 0), askTopic(selection.Select, 2, 0, 1))
	return c
}

// applyCohort has student 0 accepted on P0000-0 and student 1 rejected from it. Student 2 has applied for P0000-1.
func applyCohort(t testing.TB, url string) cohort {
	c := limitedCohort(t, url, selection.Apply)
	c.decide(askTopic(selection.Select, 0, 0, 0), askTopic(selection.Select, 1, 0, 0), askTopic(selection.Select, 2, 0, 1),
		answer(selection.Confirm, 0, 0), answer(selection.Reject, 1, 0))
	return c
}

// rankedTopicCohort is in its second pass. Student 0 listed P0000-0, P0001-0 and P0000-1.
func rankedTopicCohort(t testing.TB, url string) cohort {
	c := limitedCohort(t, url, selection.Ranked)
	filed := list(0)
	filed.Choices = []selection.Choice{storetest.Topic(0, 0), storetest.Topic(1, 0), storetest.Topic(0, 1)}
	c.decide(filed)
	c.sql("UPDATE selection_round SET status = 'closed', advances = 1")
	c.decide(byOffice(selection.Advance, 0))
	return c
}

func askTopic(action selection.Action, student, teacher, topic int) *selection.Command {
	cmd := ask(action, student, teacher)
	cmd.Topic = storetest.Topic(teacher, topic).Topic
	return cmd
}

func setTopic(id, assignments string) string {
	return "UPDATE topic SET " + assignments + " WHERE id = '" + id + "'"
}

// setQuota gives T0000 a quota for 学硕, and leaves the other as topicCohort has it.
func setQuota(capacity, remain int) string {
	return setQuotas(fmt.Sprintf(`[{"type":"学硕","capacity":%d,"remain":%d},{"type":"专硕","capacity":2,"remain":1}]`, capacity, remain))
}

func setQuotas(text string) string {
	return "UPDATE teacher SET quotas = '" + text + "' WHERE id = 'T0000'"
}

func setRosterType(student, studentType string) string {
	return "UPDATE student SET type = '" + studentType + "' WHERE id = '" + student + "'"
}

const (
	quotasAsBefore = `teacher WHERE id = 'T0000' AND quotas LIKE '%"学硕","capacity":2,"remain":0%' AND quotas LIKE '%"专硕","capacity":2,"remain":1%'`
	typeAsBefore   = "choose_record r JOIN student s ON s.id = r.student_id WHERE s.id = 'S000002' AND s.type = '学硕' AND r.student_type = '学硕' AND topic_id = 'P0000-1'"
	seatAsBefore   = "choose_record WHERE student_id = 'S000002' AND status = 'SELECTED' AND topic_id = 'P0000-1'"
	wipedTopic     = wiped + ", topic_id = NULL"
)

var limitDamages = []damage{
	{name: "topic's remain", cohort: topicCohort, sql: []string{setTopic("P0000-0", "remain = 1")},
		found: "drift T0000/P0000-0", then: "journal WHERE action = 'recount' AND topic_id = 'P0000-0'"},
	{name: "quota's remain", cohort: topicCohort, sql: []string{setQuota(2, 2)}, found: "drift T0000/学硕", then: quotasAsBefore},
	{name: "topic made smaller", cohort: topicCohort, sql: []string{setTopic("P0000-0", "capacity = 1, remain = -1")},
		found: "oversubscription T0000/P0000-0", left: "oversubscription T0000/P0000-0", then: "journal WHERE action = 'evict' AND student_id = 'S000001'"},
	{name: "quota made smaller", cohort: topicCohort, sql: []string{setQuota(1, -1)},
		found: "oversubscription T0000/学硕", left: "oversubscription T0000/学硕", then: "journal WHERE action = 'evict' AND student_id = 'S000002'"},
	{name: "one eviction serves two limits", cohort: topicCohort,
		sql:   []string{setTopic("P0000-0", "capacity = 1, remain = -1"), "UPDATE teacher SET capacity = 2, remain = -1 WHERE id = 'T0000'"},
		found: "oversubscription T0000, oversubscription T0000/P0000-0", left: "oversubscription T0000, oversubscription T0000/P0000-0", then: "journal WHERE action = 'evict'"},
	{name: "seat with a topic wiped", cohort: topicCohort, sql: []string{set("S000002", wipedTopic)},
		found: "drift T0000, drift T0000/学硕, drift T0000/P0000-1, journal_mismatch S000002", then: seatAsBefore},
	{name: "seat wiped and its topic gone", cohort: topicCohort, sql: []string{set("S000002", wipedTopic), setTopic("P0000-1", "capacity = 0, remain = 0")},
		found: "drift T0000, drift T0000/学硕, journal_mismatch S000002", left: "journal_mismatch S000002"},
	{name: "record with a topic deleted", cohort: topicCohort, sql: []string{"DELETE FROM choose_record WHERE student_id = 'S000002'"},
		found: "drift T0000, drift T0000/学硕, drift T0000/P0000-1, missing_record S000002", then: typeAsBefore},
	{name: "topic changed", cohort: topicCohort, sql: []string{set("S000002", "topic_id = 'P0000-2'")},
		found: "drift T0000/P0000-1, drift T0000/P0000-2, journal_mismatch S000002", left: "journal_mismatch S000002", then: seatAsBefore},
	{name: "topic cleared", cohort: topicCohort, sql: []string{set("S000002", "topic_id = NULL")},
		found: "drift T0000/P0000-1, journal_mismatch S000002", then: seatAsBefore},
	{name: "topic without a seat", cohort: topicCohort, sql: []string{set("S000007", "topic_id = 'P0000-2'")}, found: "contradiction S000007"},
	{name: "topic of another teacher", cohort: topicCohort, sql: []string{set("S000002", "topic_id = 'P0001-1'")},
		found: "drift T0000/P0000-1, orphan S000002", then: seatAsBefore},
	{name: "topic given to another teacher", cohort: topicCohort, sql: []string{setTopic("P0000-1", "teacher_id = 'T0001'")},
		found: "contradiction T0000", then: "topic WHERE id = 'P0000-1' AND teacher_id = 'T0000' AND remain = 1"},
	{name: "held topic withdrawn", cohort: topicCohort, sql: []string{setTopic("P0000-1", "status = 'withdrawn'")}, found: "orphan S000002", left: "orphan S000002"},
	{name: "held topic deleted", cohort: topicCohort, sql: []string{"DELETE FROM topic WHERE id = 'P0000-1'"}, found: "orphan S000002", left: "orphan S000002"},
	{name: "seat's type changed", cohort: topicCohort, sql: []string{set("S000002", "student_type = '专硕'")},
		found: "drift T0000/学硕, drift T0000/专硕, contradiction S000002", then: typeAsBefore},
	{name: "roster's type changed", cohort: topicCohort, sql: []string{setRosterType("S000002", "专硕")}, found: "contradiction S000002", then: typeAsBefore},
	{name: "both types changed", cohort: topicCohort, sql: []string{set("S000002", "student_type = '博士'"), setRosterType("S000002", "博士"), setQuota(2, 1)},
		found: "journal_mismatch S000002", then: typeAsBefore},
	{name: "quotas that are not JSON", cohort: topicCohort, sql: []string{setQuotas("学硕=2")}, found: "contradiction T0000", then: quotasAsBefore},
	{name: "quota without a type", cohort: topicCohort, sql: []string{setQuotas(`[{"capacity":2}]`)}, found: "contradiction T0000", then: quotasAsBefore},
	{name: "two quotas for one type", cohort: topicCohort, sql: []string{setQuotas(`[{"type":"学硕","capacity":2},{"type":" 学硕","capacity":9}]`)},
		found: "contradiction T0000", then: quotasAsBefore},
	{name: "student's major changed", cohort: topicCohort, sql: []string{"UPDATE student SET major = 'Law' WHERE id = 'S000002'"},
		found: "contradiction S000002", then: "journal WHERE action = 'restore-column' AND student_id = 'S000002'"},
	{name: "teacher's majors changed", cohort: topicCohort, sql: []string{`UPDATE teacher SET majors = '["Law"]' WHERE id = 'T0001'`},
		found: "contradiction T0001", then: "teacher WHERE id = 'T0001' AND majors IS NULL"},
	{name: "topic's majors and types changed", cohort: topicCohort, sql: []string{setTopic("P0000-1", `majors = '["Law"]', types = '["专硕"]'`)},
		found: "contradiction T0000, contradiction T0000", then: "topic WHERE id = 'P0000-1' AND majors IS NULL AND types IS NULL"},

	{name: "application to nobody", cohort: applyCohort, sql: []string{set("S000007", "status = 'SELECTING'")}, found: "contradiction S000007"},
	{name: "application with a list", cohort: applyCohort, sql: []string{set("S000002", `choices = '["T0000"]'`)}, found: "contradiction S000002"},
	{name: "application slipped in", cohort: applyCohort, sql: []string{set("S000007", "status = 'SELECTING', teacher_id = 'T0000', topic_id = 'P0000-1'")},
		found: "journal_mismatch S000007"},
	{name: "application wiped", cohort: applyCohort, sql: []string{set("S000002", wipedTopic)},
		found: "journal_mismatch S000002", then: "choose_record WHERE status = 'SELECTING' AND topic_id = 'P0000-1'"},
	{name: "topic withdrawn under an application", cohort: applyCohort, sql: []string{setTopic("P0000-1", "status = 'withdrawn'")}, found: "orphan S000002", left: "orphan S000002"},
	{name: "accepted applicant deleted", cohort: applyCohort, sql: []string{"DELETE FROM choose_record WHERE student_id = 'S000000'"},
		found: "drift T0000, drift T0000/学硕, drift T0000/P0000-0, missing_record S000000", then: "choose_record WHERE source = 'apply'"},
	{name: "a topic's rejection wiped", cohort: applyCohort, sql: []string{set("S000001", "rejected_by = NULL")},
		found: "journal_mismatch S000001", then: `choose_record WHERE rejected_by = '[{"teacher_id":"T0000","topic_id":"P0000-0","round":1}]'`},
	{name: "a rejection's round dropped", cohort: applyCohort, sql: []string{set("S000001", `rejected_by = '[{"teacher_id":"T0000","topic_id":"P0000-0"}]'`)},
		found: "journal_mismatch S000001", then: `choose_record WHERE rejected_by = '[{"teacher_id":"T0000","topic_id":"P0000-0","round":1}]'`},
	{name: "a rejection made the office's", cohort: applyCohort, sql: []string{set("S000001", `rejected_by = REPLACE(rejected_by, '"round":1', '"round":1,"office":true')`)},
		found: "journal_mismatch S000001", then: `choose_record WHERE rejected_by = '[{"teacher_id":"T0000","topic_id":"P0000-0","round":1}]'`},

	{name: "ahead of the pass", cohort: rankedTopicCohort, sql: []string{set("S000000", "teacher_id = 'T0000', topic_id = 'P0000-1'")},
		found: "contradiction S000000", then: "choose_record WHERE topic_id = 'P0001-0'"},
	{name: "behind the pass", cohort: rankedTopicCohort, sql: []string{set("S000000", "teacher_id = 'T0000', topic_id = 'P0000-0'")},
		found: "journal_mismatch S000000", then: "choose_record WHERE topic_id = 'P0001-0'"},
	{name: "pass turned back", cohort: rankedTopicCohort, sql: []string{"UPDATE selection_round SET advances = 0"},
		found: "contradiction first", then: "selection_round WHERE advances = 1"},
	{name: "pass skipped", cohort: rankedCohort, sql: []string{"UPDATE selection_round SET advances = 2"},
		found: "contradiction first", then: "selection_round WHERE advances = 0"},
	{name: "listed topic deleted", cohort: rankedTopicCohort, sql: []string{"DELETE FROM topic WHERE id = 'P0000-1'"},
		found: "orphan S000000", left: "orphan S000000", then: "choose_record WHERE topic_id = 'P0001-0' AND choices NOT LIKE '%P0000-1%'"},
	{name: "awaited topic withdrawn", cohort: rankedTopicCohort, sql: []string{setTopic("P0001-0", "status = 'withdrawn'")},
		found: "orphan S000000", left: "orphan S000000", then: "choose_record WHERE status = 'SELECTING' AND teacher_id IS NULL"},
}
