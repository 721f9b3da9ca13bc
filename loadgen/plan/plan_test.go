package plan_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/plan"
)

func cohort(students, teachers, capacity int) *plan.Cohort {
	c := &plan.Cohort{}
	for i := range students {
		c.Students = append(c.Students, fmt.Sprint("S", i))
	}
	for i := range teachers {
		c.Teachers = append(c.Teachers, plan.TeacherInfo{ID: fmt.Sprint("T", i), Capacity: capacity, SignsIn: true})
		c.Topics = append(c.Topics, plan.TopicInfo{ID: fmt.Sprint("P", i), Teacher: plan.Teacher(i), Capacity: capacity})
	}
	return c
}

func options(seed int64) plan.Options {
	return plan.Options{Seed: seed, Attempt: 1, Duration: time.Second}
}

func TestTheSeedDecidesThePlan(t *testing.T) {
	c := cohort(500, 30, 5)
	for _, scenario := range plan.Scenarios {
		first, err := plan.Draw(scenario, c, options(1))
		if err != nil {
			t.Fatal(scenario, err)
		}
		again, _ := plan.Draw(scenario, c, options(1))
		other, _ := plan.Draw(scenario, c, options(2))
		if !reflect.DeepEqual(first, again) || reflect.DeepEqual(first, other) {
			t.Errorf("%s: one seed must give one plan, and another seed another", scenario)
		}
	}
}

func TestEverySmallCohortGivesASoundPlanOrAReason(t *testing.T) {
	for _, scenario := range plan.Scenarios {
		for size := range 9 * 5 * 4 {
			c := cohort(size%9, size/9%5, size/45)
			p, err := plan.Draw(scenario, c, options(3))
			if err != nil {
				continue
			}
			if err := p.Validate(c); err != nil || len(p.Race) == 0 {
				t.Errorf("%s on %+v: %d visits, %v", scenario, c, len(p.Race), err)
			}
		}
	}
}

func TestScenariosThatCannotBeSupportedSayWhy(t *testing.T) {
	roomy := cohort(100, 3, 1000)
	roomy.Topics = nil
	for i := range roomy.Teachers {
		roomy.Teachers[i].SignsIn = false
	}
	for scenario, reason := range map[plan.Scenario]string{
		plan.LastSeat: "too few students", plan.Churn: "too few students",
		plan.Topics: "approved topics", plan.Apply: "teachers' access codes",
		plan.ConfirmRace: "teachers' access codes", plan.Ranked: "teachers' access codes",
	} {
		if _, err := plan.Draw(scenario, roomy, options(1)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want %q", scenario, err, reason)
		}
	}
}

func TestRushGivesEveryoneFiveSkewedWishes(t *testing.T) {
	p, _ := plan.Draw(plan.Rush, cohort(5000, 300, 17), options(1))
	firsts := make([]int, 300)
	for _, visit := range p.Race {
		wishes := visit[len(visit)-1].Teachers
		if len(slices.Compact(slices.Sorted(slices.Values(wishes)))) != 5 {
			t.Fatalf("wishes %v are not five different teachers", wishes)
		}
		firsts[wishes[0]]++
	}
	if top := slices.Max(firsts); len(p.Race) != 5000 || top < 800 || top > 1200 {
		t.Errorf("%d visits, and %d first wishes for the most wanted teacher; want 5000 and about a fifth", len(p.Race), top)
	}
}

func TestRealWishesAreUsedInOrder(t *testing.T) {
	c := cohort(1, 3, 1)
	if err := c.SetWishes([]plan.Wish{{StudentID: "S0", TeacherIDs: []string{"T2", "T0"}}}); err != nil {
		t.Fatal(err)
	}
	p, _ := plan.Draw(plan.Rush, c, options(1))
	if got := p.Race[0][2].Teachers; !slices.Equal(got, []plan.Teacher{2, 0}) {
		t.Errorf("wishes %v, want [2 0]", got)
	}
	if err := c.SetWishes([]plan.Wish{{StudentID: "S0", TeacherIDs: []string{"T9"}}}); err == nil {
		t.Error("an unknown teacher was accepted")
	}
}

func TestLastSeatLeavesExactlyOne(t *testing.T) {
	p, _ := plan.Draw(plan.LastSeat, cohort(5000, 300, 17), options(1))
	if len(p.Setup) != 16*len(p.Race) || p.Race[0].Width() != 250 {
		t.Errorf("%d seated for %d races of %d", len(p.Setup), len(p.Race), p.Race[0].Width())
	}
}

func TestStudentsAskOnlyTeachersOfTheirMajor(t *testing.T) {
	c := cohort(600, 30, 5)
	c.Majors = map[string]string{}
	for i, id := range c.Students {
		c.Majors[id] = fmt.Sprint("major", i%4) // nobody takes the fourth
	}
	for i := range c.Teachers {
		c.Teachers[i].Majors = []string{fmt.Sprint("major", i%3)}
	}
	for _, scenario := range plan.Scenarios {
		p, err := plan.Draw(scenario, c, options(1))
		if err != nil || len(p.Race) == 0 {
			t.Fatal(scenario, err)
		}
		for _, step := range slices.Concat(slices.Concat(p.Setup, p.Race)...) {
			if slices.ContainsFunc(step.Teachers, func(teacher plan.Teacher) bool { return !c.Eligible(step.Student, teacher) }) {
				t.Fatalf("%s: %+v asks a teacher of another major", scenario, step)
			}
		}
	}
}

func TestPace(t *testing.T) {
	for _, c := range []struct {
		pace plan.Pace
		n    int64
		want time.Duration
	}{
		{plan.Pace{From: 100, To: 100}, 0, 0},
		{plan.Pace{From: 100, To: 100}, 250, 2500 * time.Millisecond},
		{plan.Pace{From: 100, To: 100, Ramp: 5 * time.Second}, 100, time.Second},
		{plan.Pace{To: 100, Ramp: 10 * time.Second}, 125, 5 * time.Second},
		{plan.Pace{To: 100, Ramp: 10 * time.Second}, 600, 11 * time.Second},
		{plan.Pace{From: 300, To: 100, Ramp: 2 * time.Second}, 250, time.Second},
	} {
		if got := c.pace.At(c.n); (got - c.want).Abs() > time.Microsecond {
			t.Errorf("%+v: request %d is due at %s, want %s", c.pace, c.n, got, c.want)
		}
	}
}
