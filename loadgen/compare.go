package loadgen

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/selection"
)

// Compare executes the job under each strategy, each on a fresh cohort. With none
// named it takes every real one that the environment can run. There may be both a comparison and an error.
func Compare(ctx context.Context, job Job, strategies []selection.Strategy) (_ *report.Comparison, err error) {
	var leftOut []selection.Strategy
	if len(strategies) == 0 {
		strategies, leftOut = runnableStrategies(job.Rig)
	}
	for _, strategy := range strategies {
		each := job.under(strategy)
		if err := errors.Join(each.rigSpec().Validate(), each.Evidence.Reserve()); err != nil {
			return nil, err
		}
	}
	var reports []*report.Report
	for _, strategy := range strategies {
		var r *report.Report
		if r, err = Execute(ctx, job.under(strategy)); r != nil {
			reports = append(reports, r)
		}
		if err != nil || ctx.Err() != nil {
			break
		}
	}
	if len(reports) == 0 {
		return nil, err
	}
	c := report.Compare(reports, leftOut)
	if len(reports) < len(strategies) {
		c.Verdict = c.Verdict.Worse(check.Undetermined)
	}
	return c, err
}

func runnableStrategies(spec rig.Spec) (runnable, leftOut []selection.Strategy) {
	for _, strategy := range selection.Strategies {
		if strategy.NeedsRedis() && spec.Env.Kind == rig.Embedded {
			leftOut = append(leftOut, strategy)
		} else {
			runnable = append(runnable, strategy)
		}
	}
	return runnable, leftOut
}

// under returns the job for one strategy, whose evidence goes in a directory of its own.
func (job *Job) under(strategy selection.Strategy) Job {
	each := *job
	if each.Rig.Strategy = strategy; each.Evidence.Dir != "" {
		each.Evidence.Dir = filepath.Join(each.Evidence.Dir, string(strategy))
	}
	return each
}
