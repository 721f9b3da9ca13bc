package cli

import (
	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/roster"
)

type placeOptions struct {
	step       office.PlaceStudents
	rankings   string
	apply, all bool
	tables     tableFlags
}

func newPlaceCommand(a *app) *cobra.Command {
	var opts placeOptions
	cmd := &cobra.Command{
		Use:     "place --method stable|optimal [--fill] [--apply]",
		GroupID: groupOffice,
		Short:   a.say("Preview or apply a placement of the students without a seat"),
		Long: a.say(`After the students' deadline, place those without a seat by their lists. Nothing
changes without --apply, and the same data always gives the same placement.

  stable   no student and teacher would both rather have each other. A contested
           seat goes by the teacher's ranking, then grade average, then lottery
  optimal  the most students are placed, and then the sum of ranks is least

--fill then gives the remaining eligible seats to students whose lists ran out,
and after them to students who never chose.`),
		Example: `  duoselect place --method stable --rankings rankings.csv
  duoselect place --method optimal --fill --apply`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return opts.run(cmd, a) },
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&opts.step.Method), "method", "", "`stable|optimal`")
	flags.BoolVar(&opts.step.Fill, "fill", false, a.say("give the seats that remain to the students who remain"))
	flags.Int64Var(&opts.step.LotterySeed, "lottery-seed", 0, a.say("a positive `NUMBER` for the lottery, such as one drawn in public; by default the round's own"))
	flags.StringVar(&opts.rankings, "rankings", "", a.say("a `FILE` of teachers' rankings, in place of those on file for the same teachers"))
	flags.BoolVar(&opts.apply, "apply", false, a.say("make the placement, in one transaction"))
	flags.BoolVar(&opts.all, "all", false, a.say("list everyone placed and everyone left"))
	opts.tables.register(a, cmd)
	requireFlags(cmd, "method")
	return cmd
}

func (o placeOptions) run(cmd *cobra.Command, a *app) error {
	if o.step.Method != selection.FromStable && o.step.Method != selection.FromOptimal {
		return usageErrorf("--method must be stable or optimal, not %q", o.step.Method)
	}
	if cmd.Flags().Changed("lottery-seed") && o.step.LotterySeed < 1 {
		return usageErrorf("--lottery-seed must be 1 or more")
	}
	files, err := o.tables.open(rosterInput(roster.Rankings, o.rankings))
	if err != nil {
		return err
	}
	o.step.Rankings, _ = working(a, selection.Textf("Reading"), func() (roster.Lists, error) {
		return roster.ReadLists(nil, files[0]), nil
	})
	return stepOptions{dryRun: !o.apply, all: o.all}.take(cmd.Context(), a, o.step)
}
