package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/plan"
)

type compareOptions struct {
	loadgenOptions
	strategies []string
}

func newLoadgenCompareCommand(a *app) *cobra.Command {
	var opts compareOptions
	cmd := &cobra.Command{
		Use:   "compare [SCENARIO…]",
		Short: a.say("Run one plan under each strategy, and print them side by side"),
		Long:  a.say("Run one plan under each strategy, each on a fresh cohort, and print them side by side.\nThe scenario is rush unless others are named."),
		Example: `  duoselect loadgen compare --env local
  duoselect loadgen compare last-seat churn --strategy batch,optimistic`,
		Args:      cobra.ArbitraryArgs,
		ValidArgs: namesOf(plan.Scenarios),
		RunE:      func(cmd *cobra.Command, args []string) error { return runLoadgenCompare(cmd, a, &opts, args) },
	}
	opts.addFlags(a, cmd)
	cmd.Flags().StringSliceVar(&opts.strategies, "strategy", nil, a.say("compare only these `NAMES` (default: every real one that --env can run)"))
	return cmd
}

func runLoadgenCompare(cmd *cobra.Command, a *app, opts *compareOptions, args []string) error {
	if slices.Contains(opts.strategies, "all") {
		opts.strategies = nil // the default, which leaves out the control
	}
	strategies, err := pickNamed("strategy", opts.strategies, stormStrategies)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{string(plan.Rush)}
	}
	job, err := opts.prepare(cmd, a, args)
	if err != nil {
		return err
	}
	if err := opts.output.reserve(job.Evidence); err != nil {
		return err
	}
	c, err := loadgen.Compare(cmd.Context(), job, strategies)
	if c == nil {
		return err
	}
	return a.conclude(c.Verdict, c.ThresholdsMissed, errors.Join(err,
		writeReportFile(opts.output.junit, junitOf(c.Reports...)), show(a, c, func(out *render.Printer) { out.Comparison(c) })))
}
