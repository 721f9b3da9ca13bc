package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/selection"
)

type compareOptions struct {
	loadgenOptions
	strategies []string
}

func newLoadgenCompareCommand(a *app) *cobra.Command {
	var opts compareOptions
	cmd := &cobra.Command{
		Use:   "compare [SCENARIO…]",
		Short: "Run one plan under each strategy, and print them side by side",
		Long:  "Run one plan under each strategy, each on a fresh cohort, and print them side by side.\nThe scenario is rush unless others are named.",
		Example: `  duoselect loadgen compare --env local
  duoselect loadgen compare last-seat churn --strategy batch,optimistic`,
		Args:      cobra.ArbitraryArgs,
		ValidArgs: namesOf(plan.Scenarios),
		RunE:      func(cmd *cobra.Command, args []string) error { return runLoadgenCompare(cmd, a, &opts, args) },
	}
	opts.addFlags(cmd)
	cmd.Flags().StringSliceVar(&opts.strategies, "strategy", nil, "compare only these `NAMES` (default: every real one that --env can run)")
	return cmd
}

func runLoadgenCompare(cmd *cobra.Command, a *app, opts *compareOptions, args []string) error {
	strategies, leftOut, err := opts.pickStrategies()
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{string(plan.Rush)}
	}
	work, err := opts.prepare(cmd, a, args)
	if err != nil {
		return err
	}
	for _, work.strategy = range strategies {
		if err := errors.Join(opts.site.spec(work).Validate(), opts.output.reserve(opts.dirOf(work.strategy))); err != nil {
			return err
		}
	}
	reports, err := opts.stormEach(cmd.Context(), a, work, strategies)
	if len(reports) == 0 {
		return err
	}
	c := report.Compare(reports, leftOut)
	if len(reports) < len(strategies) {
		c.Verdict = c.Verdict.Worse(check.Undetermined)
	}
	return a.conclude(c.Verdict, c.ThresholdsMissed, errors.Join(err,
		writeReportFile(opts.output.junit, junitOf(reports...)), show(a, c, func(out *render.Printer) { out.Comparison(c) })))
}

func (o *compareOptions) pickStrategies() (picked, leftOut []selection.Strategy, err error) {
	if len(o.strategies) > 0 && !slices.Contains(o.strategies, "all") {
		picked, err = pickNamed("strategy", o.strategies, stormStrategies)
		return picked, nil, err
	}
	for _, strategy := range selection.Strategies {
		if strategy.NeedsRedis() && o.site.env.Kind == rig.Embedded {
			leftOut = append(leftOut, strategy)
		} else {
			picked = append(picked, strategy)
		}
	}
	return picked, leftOut, nil
}

func (o *compareOptions) stormEach(ctx context.Context, a *app, work stormWork, strategies []selection.Strategy) ([]*report.Report, error) {
	var reports []*report.Report
	for _, work.strategy = range strategies {
		r, err := o.storm(ctx, a, work, o.dirOf(work.strategy))
		if r != nil {
			reports = append(reports, r)
		}
		if err != nil || ctx.Err() != nil {
			return reports, err
		}
	}
	return reports, nil
}

func (o *compareOptions) dirOf(strategy selection.Strategy) string {
	if o.output.dir == "" {
		return ""
	}
	return filepath.Join(o.output.dir, string(strategy))
}
