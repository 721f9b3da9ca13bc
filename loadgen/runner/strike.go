package runner

import (
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// A Strike is a fault's view of the storm that it falls on.
type Strike struct{ storm *storm }

// Hold keeps up damage that is already in place for d, and records the injection.
func (s Strike) Hold(d time.Duration, injection history.Injection) {
	s.HoldWhile(func() bool { time.Sleep(d); return true }, injection)
}

// HoldWhile records the injection for as long as wait runs, if wait finds that it was felt.
func (s Strike) HoldWhile(wait func() (felt bool), injection history.Injection) {
	injection.From = s.storm.now()
	if felt := wait(); felt {
		injection.To = s.storm.now()
		s.storm.record.Fault.Injections = append(s.storm.record.Fault.Injections, injection)
	}
}

// Wanted returns a few people whom the storm will need during the fault: the most
// asked teacher, and the first student and teacher of three visits in its middle third.
func (s Strike) Wanted() (teachers, students []string) {
	const visits = 3
	p, cohort := s.storm.plan, s.storm.cohort
	asked := make([]int, len(cohort.Teachers))
	for _, step := range slices.Concat(slices.Concat(p.Setup, p.Race)...) {
		if len(step.Teachers) > 0 {
			asked[cohort.TeacherOf(step.Teachers[0])]++
		}
	}
	teachers = append(teachers, cohort.TeacherID(plan.Teacher(slices.Index(asked, slices.Max(asked)))))
	for i := range min(visits, len(p.Race)) {
		visit := p.Race[len(p.Race)*(visits+i)/(3*visits)]
		students = append(students, cohort.StudentID(visit[0].Student))
		if asks := slices.IndexFunc(visit, func(step plan.Step) bool { return len(step.Teachers) > 0 }); asks >= 0 {
			teachers = append(teachers, cohort.TeacherID(visit[asks].Teachers[0]))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(teachers))), slices.Compact(slices.Sorted(slices.Values(students)))
}
