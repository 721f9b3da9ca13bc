package cli

import (
	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/loadgen/evidence"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

func newLoadgenReplayCommand(a *app) *cobra.Command {
	var opts stormOptions
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: a.say("Send the plans of a recorded storm again"),
		Long: a.say(`Send the plans of a recorded storm again, to a throwaway cohort of the same
people or to a --target that has them. The load is as recorded unless flags
change it; the environment, strategy and servers are as the flags say.`),
		Example: `  duoselect loadgen replay storm/history.jsonl --env local --strategy optimistic
  duoselect loadgen replay storm --target http://127.0.0.1:8080 --codes codes.csv`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runLoadgenReplay(cmd, a, &opts, args[0]) },
	}
	opts.addFlags(a, cmd)
	opts.output.addHTMLFlag(a, cmd)
	opts.site.addStrategyFlag(a, cmd)
	opts.site.addTargetFlags(a, cmd)
	cmd.Flags().Lookup("duration").Usage = a.say("the length of a ramp")
	return cmd
}

func runLoadgenReplay(cmd *cobra.Command, a *app, opts *stormOptions, path string) error {
	run, err := working(a, selection.Textf("Reading"), func() (*history.Run, error) { return evidence.ReadHistory(path) })
	if err != nil {
		return err
	}
	if len(run.Storms) == 0 {
		return selection.Refusef("%s holds no storm to send", path)
	}
	job, asked, err := opts.newJob(cmd, a, run.Setting.Seed)
	if err != nil {
		return err
	}
	job.Setting.Replays = shellescape.Quote(path)
	for _, storm := range job.Replay(run, func(recorded plan.Shape) plan.Shape { return reshape(recorded, asked, cmd.Flags()) }) {
		a.notes().Linef("%s is sent without its fault, which cannot be made here.", storm)
	}
	return opts.execute(cmd.Context(), a, job)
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
