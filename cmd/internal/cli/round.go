package cli

import (
	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

func newRoundCommand(a *app) *cobra.Command {
	return newGroupCommand("round", "Create, follow, close and publish rounds", groupOffice,
		newRoundCreateCommand(a), newRoundStatusCommand(a), newRoundEditCommand(a), newRoundCloseCommand(a),
		newRoundAdvanceCommand(a), newRoundPublishCommand(a), newRoundCancelCommand(a))
}

const timeHelp = `TIME is now, an RFC 3339 time, or a local date and time such as
"2027-03-01 09:00". A local time needs --zone once; the cohort remembers it.
The deadline itself is too late: at --closes 18:00, 17:59:59 still counts.`

func addTimeFlags(cmd *cobra.Command, opens, closes, zone *string) {
	flags := cmd.Flags()
	flags.StringVar(opens, "opens", "", "the `TIME` from which students can choose")
	flags.StringVar(closes, "closes", "", "the students' deadline, a `TIME`")
	flags.StringVar(zone, "zone", "", "the `ZONE` of local times, such as Asia/Shanghai")
}

func checkMaxChoices(cmd *cobra.Command, given int) error {
	if cmd.Flags().Changed("max-choices") && (given < 1 || given > selection.MaxChoices) {
		return usageErrorf("--max-choices must be from 1 to %d", selection.MaxChoices)
	}
	return nil
}

func newRoundCreateCommand(a *app) *cobra.Command {
	var step office.CreateRound
	cmd := &cobra.Command{
		Use:   "create NAME --mode rush|ranked --opens TIME --closes TIME",
		Short: "Start the next round; seats carry over",
		Long: `Start the next round. Seats carry over from earlier rounds, and it warns if
those that are free do not suffice, overall or within a major.

In a rush round students take seats first come, first served. In a ranked round
they file lists until the deadline, and then teachers and the office decide.

` + timeHelp,
		Example: `  duoselect round create 第一轮 --mode ranked --opens "2027-03-01 09:00" --closes "2027-03-05 18:00" --zone Asia/Shanghai
  duoselect round create 补选 --mode rush --opens now --closes "2027-03-12 18:00"`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if step.Mode != selection.Rush && step.Mode != selection.Ranked {
				return usageErrorf("--mode must be rush or ranked, not %q", step.Mode)
			}
			if err := checkMaxChoices(cmd, step.MaxChoices); err != nil {
				return err
			}
			step.Name = args[0]
			return stepOptions{ofRound: true}.take(cmd.Context(), a, step)
		},
	}
	cmd.Flags().StringVar((*string)(&step.Mode), "mode", "", "`rush|ranked`")
	cmd.Flags().IntVar(&step.MaxChoices, "max-choices", office.DefaultMaxChoices, "the most teachers on a list, in a ranked round")
	addTimeFlags(cmd, &step.Opens, &step.Closes, &step.Zone)
	requireFlags(cmd, "mode", "opens", "closes")
	return cmd
}

func newRoundStatusCommand(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show who has not chosen, which teachers have not answered, and demand against seats",
		Example: "  duoselect round status --all",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withReader(cmd.Context(), func(r *query.Reader) error {
				status, err := working(a, selection.Textf("Counting"), func() (query.Status, error) { return r.Status(cmd.Context()) })
				if err != nil {
					return err
				}
				document := struct {
					Warnings []string `json:"warnings"`
					query.Status
				}{a.inLang(status.Warnings), status}
				return show(a, document, func(out *render.Printer) { out.Status(status, all) })
			})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list everyone, not only the first few")
	return cmd
}

func newRoundEditCommand(a *app) *cobra.Command {
	var step office.EditRound
	cmd := &cobra.Command{
		Use:   "edit [--opens TIME] [--closes TIME]",
		Short: "Move the current round's times",
		Long: `Move the current round's times, or change the length of its lists. A later
deadline reopens a closed round, unless lists have been decided on.

` + timeHelp,
		Example: `  duoselect round edit --closes "2027-03-06 12:00"`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkMaxChoices(cmd, step.MaxChoices); err != nil {
				return err
			}
			return stepOptions{ofRound: true}.take(cmd.Context(), a, step)
		},
	}
	cmd.Flags().IntVar(&step.MaxChoices, "max-choices", 0, "the most teachers on a list, in a ranked round")
	addTimeFlags(cmd, &step.Opens, &step.Closes, &step.Zone)
	cmd.MarkFlagsOneRequired("opens", "closes", "zone", "max-choices")
	return cmd
}

func newRoundCloseCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "close",
		Short:   "Move the students' deadline to now",
		Example: "  duoselect round close",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return stepOptions{ofRound: true}.take(cmd.Context(), a, office.CloseRound{})
		},
	}
}

// askingFirst completes the command of a step that shows who is affected and asks.
func askingFirst(a *app, cmd *cobra.Command, step office.Step) *cobra.Command {
	var opts stepOptions
	opts.addAskingFlags(cmd)
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return opts.take(cmd.Context(), a, step) }
	return cmd
}

func newRoundAdvanceCommand(a *app) *cobra.Command {
	return askingFirst(a, &cobra.Command{
		Use:   "advance",
		Short: "Begin a ranked round's next pass: everyone still waiting moves to their next choice",
		Long: `Begin a ranked round's next pass, after its deadline: strike the current choice of
everyone who is still waiting, so that their next teacher can answer. Placement
still uses whole lists, struck choices included.`,
		Example: "  duoselect round advance",
	}, office.AdvanceRound{})
}

func newRoundPublishCommand(a *app) *cobra.Command {
	return askingFirst(a, &cobra.Command{
		Use:   "publish",
		Short: "End the round and show students their results",
		Long: `End the round, after its deadline. Whoever holds a seat is confirmed, lists that
got no seat lapse, and students see their results. It cannot be undone.

The cohort is audited first, as by reconcile. While the audit is violated,
nothing is published and the exit status is 3.`,
		Example: "  duoselect round publish",
	}, office.PublishRound{})
}

func newRoundCancelCommand(a *app) *cobra.Command {
	var step office.CancelRound
	cmd := askingFirst(a, &cobra.Command{
		Use:   "cancel --reason TEXT",
		Short: "Undo an unpublished round's seats and lists, and keep its history",
		Long: `Undo an unpublished round's seats and lists. Its history stays, as do earlier
rounds' seats, the office's assignments and teachers' rejections.`,
		Example: `  duoselect round cancel --reason "wrong roster"`,
	}, &step)
	addReasonFlag(cmd, &step.Reason)
	return cmd
}
