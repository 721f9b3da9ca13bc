package loadgen

import (
	"slices"

	"github.com/duoselect/duoselect/loadgen/evidence"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/selection"
)

// Recheck judges and reports the history at path again. It keeps evidence only where a directory is named.
func Recheck(path string, out Output) (*report.Report, error) {
	defer collectEagerly()()
	var judged Judged
	err := out.During(selection.Textf("Checking"), func() error {
		run, err := evidence.ReadHistory(path)
		if err == nil {
			judged = Judge(run, out.Lang)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	r := report.New(judged.Run, judged.Results, out.Thresholds, out.Lang)
	if out.Evidence.Dir == "" {
		return r, nil
	}
	return r, out.keep(r, judged.Run, nil)
}

// Replay orders the storms of a recorded run, each in the shape that reshape makes
// of its own. It returns the names of those whose fault cannot be made here.
func (job *Job) Replay(run *history.Run, reshape func(plan.Shape) plan.Shape) (withoutFault []string) {
	job.Recorded = run.Cohort
	job.Rig.Teachers, job.Rig.Students = rig.PeopleOf(run.Cohort)
	job.Rig.Topics = rig.TopicsOf(run.Cohort)
	for _, storm := range run.Storms {
		recorded := storm.Plan // a copy, so that the old requests can be freed
		order := Order{Scenario: recorded.Scenario, Recorded: &recorded, Shape: reshape(storm.Shape)}
		switch {
		case storm.Fault == nil:
		case job.canMake(rig.Fault(storm.Fault.Name)):
			order.Fault = rig.Fault(storm.Fault.Name)
		default:
			withoutFault = append(withoutFault, storm.Name())
		}
		job.Add(order)
	}
	return withoutFault
}

func (job *Job) canMake(fault rig.Fault) bool {
	return job.Driver == nil && slices.Contains(rig.Faults, fault) && job.Rig.CanMake(fault) == nil
}
