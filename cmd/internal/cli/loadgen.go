package cli

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/selection"
)

func newLoadgenCommand(a *app) *cobra.Command {
	var opts loadgenOptions
	cmd := &cobra.Command{
		Use:   "loadgen [SCENARIO…]",
		Short: a.say("Storm a throwaway cohort, a rehearsal or another system, and judge its data"),
		Long: a.say(`Storm real servers over HTTP, then hold every answer against the final state.
Without --target it builds a throwaway cohort and servers, and never opens --db.
With no scenario named, it runs them all:

  rush          everyone signs in, reads the list and works down their wishes
  last-seat     many students, one seat
  duplicates    one token, many times at once and again later
  tabs          one student, many tokens, different teachers
  churn         withdrawals, selections and switches crossing on full teachers
  confirm-race  teachers confirm and reject while students leave
  deadline      requests that straddle the close
  ranked        lists are filed, then teachers answer at once
  topics        a rush by topic, against the limits of teachers, quotas and topics
  apply         teachers accept, reject and undo while applicants withdraw and switch
  mixed         a blend with page reads, for --duration
  office        the office changes seats, people and the deadline in mid-rush

Exit status: 0 clean, 1 no verdict, 3 violated, 4 a threshold was missed.`),
		Example: `  duoselect loadgen rush
  duoselect loadgen rush --backups
  duoselect loadgen --strategy naive      # the control, which must be caught
  duoselect loadgen churn --env local --servers 2 --fault all
  duoselect loadgen mixed --rate 5000 --duration 60s --threshold 'p99<50ms' --out storm
  duoselect loadgen --target https://select.example.edu --codes codes.csv
  duoselect loadgen --target http://127.0.0.1:8000 --profile legacy.yaml   # another system`,
		GroupID:   groupTesting,
		Args:      cobra.ArbitraryArgs,
		ValidArgs: namesOf(plan.Scenarios),
		RunE:      func(cmd *cobra.Command, args []string) error { return runLoadgen(cmd, a, &opts, args) },
	}
	opts.addFlags(a, cmd)
	opts.output.addHTMLFlag(a, cmd)
	opts.site.addStrategyFlag(a, cmd)
	opts.site.addTargetFlags(a, cmd, "teachers", "students", "capacity", "topics", "types", "fault")
	cmd.AddCommand(newLoadgenReplayCommand(a), newLoadgenReportCommand(a), newLoadgenCompareCommand(a), newLoadgenProfileCommand(a))
	return cmd
}

// loadgenOptions are those of a run that draws its own plans.
type loadgenOptions struct {
	stormOptions
	people  peopleOptions
	faults  []string
	seed    int64
	backups bool
}

func (o *loadgenOptions) addFlags(a *app, cmd *cobra.Command) {
	o.stormOptions.addFlags(a, cmd)
	o.people.addFlags(a, cmd)
	cmd.Flags().StringSliceVar(&o.faults, "fault", nil,
		a.say("run each scenario once under each `NAME`: %s, or all that can be made here", strings.Join(namesOf(rig.Faults), ", ")))
	cmd.Flags().BoolVar(&o.backups, "backups", false, a.say("send each student's wishes as one decision, not one after another"))
	cmd.Flags().Int64Var(&o.seed, "rand-seed", 0, a.say("the same number gives the same people and plans (default: drawn and printed)"))
}

func runLoadgen(cmd *cobra.Command, a *app, opts *loadgenOptions, args []string) error {
	job, err := opts.prepare(cmd, a, args)
	if err != nil {
		return err
	}
	return opts.execute(cmd.Context(), a, job)
}

// prepare checks the command line and reads its files, before anything is started.
func (o *loadgenOptions) prepare(cmd *cobra.Command, a *app, args []string) (loadgen.Job, error) {
	scenarios, err := pickNamed("scenario", args, plan.Scenarios)
	if err != nil {
		return loadgen.Job{}, err
	}
	faults, err := pickNamed("fault", o.faults, rig.Faults)
	if err != nil {
		return loadgen.Job{}, err
	}
	if !cmd.Flags().Changed("rand-seed") {
		o.seed = rand.Int64N(1e9)
	}
	if len(scenarios) == 0 {
		scenarios = plan.Scenarios
	}
	if o.site.throwaway() && (slices.Contains(scenarios, plan.Topics) || slices.Contains(scenarios, plan.Apply)) {
		o.people.inventLimits(cmd.Flags())
	}
	job, shape, err := o.newJob(cmd, a, o.seed)
	if err != nil {
		return job, err
	}
	if slices.Contains(o.faults, "all") {
		faults = job.PossibleFaults()
	}
	job.Backups = o.backups
	for _, scenario := range scenarios {
		job.Add(loadgen.Order{Scenario: scenario, Shape: shape}, faults...)
	}
	err = o.people.load(a, &job, o.site.throwaway())
	return job, err
}

// stormStrategies are the real strategies and the control.
var stormStrategies = append(slices.Clip(selection.Strategies), selection.Naive)
