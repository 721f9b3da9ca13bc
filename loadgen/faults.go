package loadgen

import (
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/selection"
)

// PossibleFaults returns the faults that the job's rig can make, and notes the rest as left out.
func (job *Job) PossibleFaults() (possible []rig.Fault) {
	for _, fault := range rig.Faults {
		if err := job.Rig.CanMake(fault); err != nil {
			job.leftOut = append(job.leftOut, history.LeftOut{Fault: string(fault), Reason: selection.Explain(err, job.Lang)})
		} else {
			possible = append(possible, fault)
		}
	}
	return possible
}
