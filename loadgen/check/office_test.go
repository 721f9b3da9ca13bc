package check_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// withOffice adds steps written "from to outcome act [teacher capacity-or-student]", and makes the final state follow them.
func withOffice(s *history.Storm, steps string) *history.Storm {
	s.Plan.Scenario = plan.Office
	for line := range strings.SplitSeq(steps, ";") {
		f := strings.Fields(line)
		step := history.OfficeStep{Span: history.Span{From: time.Duration(number(f[0])), To: time.Duration(number(f[1]))}, Outcome: history.Outcome(f[2])}
		if step.Act = plan.Act(f[3]); len(f) > 4 {
			step.Teacher, step.Capacity, step.Student = cohort.Index().Teacher(f[4]), number(f[5]), cohort.Index().Student(f[5])
		}
		if step.Resizes() && step.Outcome == history.Done {
			resize(step.Teacher, step.Capacity)(s)
		}
		if step.Act == plan.ActImport {
			s.After.Records = append(s.After.Records, history.Record{StudentID: plan.Newcomer, State: "INIT"})
		}
		s.Office = append(s.Office, step)
	}
	return s
}

func resize(t plan.Teacher, capacity int) func(*history.Storm) {
	return func(s *history.Storm) {
		row := &s.After.Teachers[t]
		row.Capacity, row.Remain = capacity, row.Remain+capacity-row.Capacity
	}
}

func TestTheOfficesSteps(t *testing.T) {
	const (
		yTakesA, yFindsFull = "; 2 40 50 y select A ok SELECTED A 1", "; 2 40 50 y select A full INIT - 0"
		yFindsClosed        = "; 2 40 50 y select B round_closed INIT - 0"
		x, both             = "x SELECTED A 1", "x SELECTED A 1; y SELECTED A 1"
		twoWithB            = "1 0 10 x select B ok SELECTED B 1; 2 40 50 y select B ok SELECTED B 1; 3 60 70 y withdraw B ok INIT - 2"
		oneLeftWithB        = "x SELECTED B 1; y INIT - 2"
	)
	dropNewcomer := func(s *history.Storm) { s.After.Records = s.After.Records[:len(cohort.Students)] }
	for name, c := range map[string]struct {
		want                     check.Kind
		requests, records, steps string
		damage                   func(*history.Storm)
	}{
		"a new seat is taken":                 {"", xTakesA + yTakesA, both, "20 30 done capacity A 2", nil},
		"it is taken before the command ends": {"", xTakesA + yTakesA, both, "45 60 done import A 2", nil},
		"full while the seat is being added":  {"", xTakesA + yFindsFull, x, "20 45 done capacity A 2", nil},
		"a change that may have been made":    {"", xTakesA + yTakesA, both, "20 30 unsettled capacity A 2", resize(0, 2)},
		"a cut once a seat is given up":       {"", twoWithB, oneLeftWithB, "55 65 done capacity B 1", nil},
		"a cut is rightly refused":            {"", twoWithB, oneLeftWithB, "52 58 refused capacity B 1", nil},
		"an assignment frees a seat":          {"", xTakesA + yTakesA, "x CONFIRMED B 2; y SELECTED A 1", "20 45 done assign B x", nil},
		"an assignment finds no seat":         {"", xTakesA, x, "20 30 refused assign A y", nil},
		"closed until it is reopened":         {"", xTakesA + yFindsClosed, x, "20 30 done close; 35 45 done edit", nil},
		"open once it is reopened":            {"", xTakesA + "; 2 40 50 y select B ok SELECTED B 1", x + "; y SELECTED B 1", "20 30 done close; 45 60 done edit", nil},

		"a seat is taken before it is added": {check.Oversubscription, xTakesA + yTakesA, both, "60 70 done capacity A 2", nil},
		"a cut is ignored":                   {check.Oversubscription, twoWithB, oneLeftWithB, "20 30 done capacity B 1", nil},
		"a new seat is not given":            {check.FalseFull, xTakesA + yFindsFull, x, "20 30 done capacity A 2", nil},
		"a cut is wrongly refused":           {check.FalseRefusal, twoWithB, oneLeftWithB, "20 30 refused capacity B 1", nil},
		"a refused cut is made":              {check.RefusalApplied, twoWithB, oneLeftWithB, "52 58 refused capacity B 1", resize(1, 1)},
		"a capacity is overwritten":          {check.LostDecision, xTakesA, x, "20 30 done capacity A 2", resize(0, 1)},
		"an import loses its student":        {check.LostDecision, xTakesA, x, "20 30 done import A 2", dropNewcomer},
		"an assignment is overwritten":       {check.LostDecision, xTakesA, x, "20 30 done assign B x", nil},
		"an assignment overfills":            {check.Oversubscription, xTakesA + "; 2 40 50 x withdraw A ok INIT - 2", "x INIT - 2; y CONFIRMED A 1", "20 30 done assign A y", nil},
		"an assignment is wrongly refused":   {check.FalseFull, xTakesA, x, "20 30 refused assign B y", nil},
		"an assigned student withdraws":      {check.IllegalTransition, "1 40 50 x withdraw B ok INIT - 2", "x INIT - 2", "20 30 done assign B x", nil},
		"the close is ignored":               {check.DeadlineIgnored, "1 40 50 x select A ok SELECTED A 1", x, "20 30 done close; 60 70 done edit", nil},
		"the reopening is ignored":           {check.FalseRefusal, xTakesA + yFindsClosed, x, "15 20 done close; 25 30 done edit", nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := withOffice(storm(t, c.requests, c.records), c.steps)
			if c.damage != nil {
				c.damage(s)
			}
			result := check.Storm(cohort, s, selection.English)
			if want := slices.DeleteFunc([]check.Kind{c.want}, func(k check.Kind) bool { return k == "" }); !slices.Equal(kinds(result), want) {
				t.Errorf("want %v, got %+v", want, result.Findings)
			}
		})
	}
}
