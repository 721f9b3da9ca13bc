package cli

import (
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/selection"
)

func newLoadgenReplayCommand(a *app) *cobra.Command {
	var opts stormOptions
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Send the plans of a recorded storm again",
		Long: `Send the plans of a recorded storm again, to a throwaway cohort of the same
people or to a --target that has them. The load is as recorded unless flags
change it; the environment, strategy and servers are as the flags say.`,
		Example: `  duoselect loadgen replay storm/history.jsonl --env local --strategy optimistic
  duoselect loadgen replay storm --target http://127.0.0.1:8080 --codes codes.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runLoadgenReplay(cmd, a, &opts, args[0]) },
	}
	opts.addFlags(cmd)
	opts.output.addHTMLFlag(cmd)
	opts.site.addStrategyFlag(cmd)
	opts.site.addTargetFlags(cmd)
	cmd.Flags().Lookup("duration").Usage = "the length of a ramp"
	return cmd
}

func runLoadgenReplay(cmd *cobra.Command, a *app, opts *stormOptions, path string) error {
	run, err := working(a, selection.Textf("Reading"), func() (*history.Run, error) { return readHistory(path) })
	if err != nil {
		return err
	}
	if len(run.Storms) == 0 {
		return selection.Refusef("%s holds no storm to send", path)
	}
	work, err := opts.newWork(cmd, run.Setting.Seed)
	if err != nil {
		return err
	}
	work.job.Recorded, work.job.Setting.Replays = run.Cohort, shellescape.Quote(path)
	work.teachers, work.students = rig.PeopleOf(run.Cohort)
	for _, storm := range run.Storms {
		recorded := storm.Plan // a copy, so that the old requests can be freed
		order := loadgen.Order{Scenario: recorded.Scenario, Recorded: &recorded, Shape: reshape(storm.Shape, work.shape, cmd.Flags())}
		work.order(order, opts.site.faultToRepeat(a, work, storm)...)
	}
	return opts.stormAndShow(cmd.Context(), a, work)
}

// reshape changes in a recorded shape what the flags name.
func reshape(shape, asked plan.Shape, flags *pflag.FlagSet) plan.Shape {
	if flags.Changed("clients") || shape.Clients < 1 {
		shape.Clients = asked.Clients
	}
	if flags.Changed("rate") {
		shape.Pace = asked.Pace
	}
	if flags.Changed("latency") {
		shape.Latency = asked.Latency
	}
	return shape
}

// faultToRepeat gives the storm's fault if this site can make it, and otherwise says that it cannot.
func (o *siteOptions) faultToRepeat(a *app, work stormWork, storm *history.Storm) []rig.Fault {
	if storm.Fault == nil {
		return nil
	}
	work.faults = []rig.Fault{rig.Fault(storm.Fault.Name)}
	if o.throwaway() && slices.Contains(rig.Faults, work.faults[0]) && o.spec(work).Validate() == nil {
		return work.faults
	}
	a.notes().Linef("%s is sent without its fault, which cannot be made here.", storm.Name())
	return nil
}
