package check_test

import (
	"maps"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// In each case the one student takes the one seat between 20 s and 21 s, and a read goes out at sent and takes 100 ms.
func TestAReadMustBeTrueAtSomeMomentThatItsPromiseAllows(t *testing.T) {
	const ms, topic = time.Millisecond, plan.Choice(1)
	before := history.Answer{State: history.Init, Held: plan.Nobody}
	after := history.Answer{State: history.Selected, Held: topic, Version: 1}
	free, taken := history.Answer{Version: 1}, history.Answer{Version: 2}
	unanswered := func(s *history.Storm) { s.Requests[0].Answer = history.Answer{Code: history.NoReply} }
	sealed := func(s *history.Storm) { s.Plan.Ranked, s.Requests, s.After = true, s.Requests[1:], s.Before }
	for name, c := range map[string]struct {
		op     plan.Op
		sent   time.Duration
		shown  history.Answer
		change func(*history.Storm)
		want   check.Kind
	}{
		"the old me during the decision":      {plan.ReadMe, 20900 * ms, before, nil, ""},
		"the new me during the decision":      {plan.ReadMe, 19950 * ms, after, nil, ""},
		"the old me after it":                 {plan.ReadMe, 21001 * ms, before, nil, check.FalseRead},
		"the new me before it":                {plan.ReadMe, 19800 * ms, after, nil, check.FalseRead},
		"the old me, the outcome unknown":     {plan.ReadMe, 30000 * ms, before, unanswered, ""},
		"the new me, the outcome unknown":     {plan.ReadMe, 30000 * ms, after, unanswered, ""},
		"a sealed me":                         {plan.ReadMe, 30000 * ms, history.Answer{State: history.Selecting}, sealed, ""},
		"teachers under a second old":         {plan.ReadTeachers, 21990 * ms, free, nil, ""},
		"teachers over a second old":          {plan.ReadTeachers, 22100 * ms, free, nil, check.StaleList},
		"teachers from the future":            {plan.ReadTeachers, 19800 * ms, taken, nil, check.StaleList},
		"teachers of the round before":        {plan.ReadTeachers, 500 * ms, taken, nil, ""},
		"teachers, the outcome unknown":       {plan.ReadTeachers, 30000 * ms, free, unanswered, ""},
		"sealed teachers":                     {plan.ReadTeachers, 30000 * ms, taken, sealed, ""},
		"topics under ten seconds old":        {plan.ReadTopics, 30900 * ms, free, nil, ""},
		"topics over ten seconds old":         {plan.ReadTopics, 31200 * ms, free, nil, check.StaleList},
		"a list that format 1 did not record": {plan.ReadTeachers, 30000 * ms, history.Answer{}, nil, ""},
	} {
		cohort := &plan.Cohort{
			Students: []string{"s"}, Teachers: []plan.TeacherInfo{{ID: "t", Capacity: 1}}, Topics: []plan.TopicInfo{{ID: "p", Capacity: 1}},
		}
		storm := &history.Storm{
			Plan: plan.Plan{Scenario: plan.Rush, ByTopic: true}, Closes: history.Span{From: time.Hour, To: time.Hour},
			Before:   &history.Audit{Records: []history.Record{{StudentID: "s", State: "INIT"}}},
			After:    &history.Audit{Records: []history.Record{{StudentID: "s", State: "SELECTED", TeacherID: "t", TopicID: "p", Version: 1}}},
			Listings: []history.Listing{{Capacity: []int32{1}, Remain: []int32{1}}, {Capacity: []int32{1}, Remain: []int32{0}}},
			Requests: []history.Request{
				{Op: plan.Select, Token: 1, Teacher: topic, From: plan.Nobody, Sent: 20000 * ms, Answered: 21000 * ms, Answer: after},
				{Op: c.op, Teacher: plan.Nobody, From: plan.Nobody, Sent: c.sent, Answered: c.sent + 100*ms, Answer: c.shown},
			},
		}
		if c.change != nil {
			c.change(storm)
		}
		want := map[check.Kind]int{}
		if c.want != "" {
			want[c.want] = 1
		}
		if got := check.Storm(cohort, storm, selection.English); !maps.Equal(got.Counts, want) {
			t.Errorf("%s: %+v, want %v", name, got.Findings, want)
		}
	}
}
