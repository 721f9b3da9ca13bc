package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

func newRoundCommand(a *app) *cobra.Command {
	return newGroupCommand("round", a.say("Create, follow, close and publish rounds"), groupOffice,
		newRoundCreateCommand(a), newRoundStatusCommand(a), newRoundEditCommand(a), newRoundCloseCommand(a),
		newRoundAdvanceCommand(a), newRoundPublishCommand(a), newRoundCancelCommand(a))
}

const timeHelp selection.Phrase = `TIME is now, an RFC 3339 time, or a local date and time such as
"2027-03-01 09:00". A local time needs --zone once; the cohort remembers it.
The deadline itself is too late: at --closes 18:00, 17:59:59 still counts.`

func addTimeFlags(a *app, cmd *cobra.Command, opens, closes, zone *string) {
	flags := cmd.Flags()
	flags.StringVar(opens, "opens", "", a.say("the `TIME` from which students can choose"))
	flags.StringVar(closes, "closes", "", a.say("the students' deadline, a `TIME`"))
	flags.StringVar(zone, "zone", "", a.say("the `ZONE` of local times, such as Asia/Shanghai"))
}

func addRuleFlags(a *app, cmd *cobra.Command, minChoices, maxPerTeacher *int, hideGrades *bool) {
	flags := cmd.Flags()
	flags.IntVar(minChoices, "min-choices", 0, a.say("a shorter list is incomplete, and is placed after the complete ones; 0 for none"))
	flags.IntVar(maxPerTeacher, "max-per-teacher", 0, a.say("the most of one teacher's topics on a list; 0 for no limit"))
	flags.BoolVar(hideGrades, "hide-grades", false, a.say("keep students' grades from teachers"))
}

// ifGiven is nil unless the flag was given.
func ifGiven[Value any](cmd *cobra.Command, flag string, value *Value) *Value {
	if cmd.Flags().Changed(flag) {
		return value
	}
	return nil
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
		Use:   "create NAME --mode rush|ranked|apply --opens TIME --closes TIME",
		Short: a.say("Start the next round; seats carry over"),
		Long: a.say(`Start the next round. Seats carry over from earlier rounds, and it warns if
those that are free do not suffice, overall or within a major.

In a rush round students take seats first come, first served. In a ranked round
they file lists until the deadline, and then teachers and the office decide. In
an apply round each has one application at a time, which its teacher answers.`) + "\n\n" + a.say(timeHelp),
		Example: `  duoselect round create 第一轮 --mode ranked --opens "2027-03-01 09:00" --closes "2027-03-05 18:00" --zone Asia/Shanghai
  duoselect round create 补选 --mode rush --opens now --closes "2027-03-12 18:00"`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if step.Mode != selection.Rush && step.Mode != selection.Ranked && step.Mode != selection.Apply {
				return usageErrorf("--mode must be rush, ranked or apply, not %q", step.Mode)
			}
			if step.By != "" && step.By != "teacher" && step.By != "topic" {
				return usageErrorf("--by must be teacher or topic, not %q", step.By)
			}
			if err := checkMaxChoices(cmd, step.MaxChoices); err != nil {
				return err
			}
			step.Name = args[0]
			return stepOptions{ofRound: true}.take(cmd.Context(), a, step)
		},
	}
	cmd.Flags().StringVar((*string)(&step.Mode), "mode", "", "`rush|ranked|apply`")
	cmd.Flags().StringVar(&step.By, "by", "", a.say("what students choose, `teacher|topic`; topics if the cohort has approved ones"))
	addRuleFlags(a, cmd, &step.MinChoices, &step.MaxPerTeacher, &step.HideGrades)
	cmd.Flags().IntVar(&step.MaxChoices, "max-choices", office.DefaultMaxChoices, a.say("the most choices on a list, in a ranked round"))
	addTimeFlags(a, cmd, &step.Opens, &step.Closes, &step.Zone)
	requireFlags(cmd, "mode", "opens", "closes")
	return cmd
}

func newRoundStatusCommand(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   a.say("Show who has not chosen, which teachers have not answered, and demand against seats"),
		Example: "  duoselect round status --all",
		Args:    noArgs,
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
	cmd.Flags().BoolVar(&all, "all", false, a.say("list everyone, not only the first few"))
	return cmd
}

func newRoundEditCommand(a *app) *cobra.Command {
	step := office.EditRound{MinChoices: new(0), MaxPerTeacher: new(0), HideGrades: new(false)}
	cmd := &cobra.Command{
		Use:   "edit [--opens TIME] [--closes TIME]",
		Short: a.say("Change the current round's times or rules"),
		Long: a.say(`Move the current round's times, or change its rules. A later deadline reopens a
closed round, unless lists have been decided on. To change the mode, or what
students choose, cancel the round and create another.`) + "\n\n" + a.say(timeHelp),
		Example: `  duoselect round edit --closes "2027-03-06 12:00"`,
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !slices.ContainsFunc([]string{"opens", "closes", "zone", "max-choices", "min-choices", "max-per-teacher", "hide-grades"}, cmd.Flags().Changed) {
				return usageErrorf("give at least one time or rule to change, such as --closes")
			}
			if err := checkMaxChoices(cmd, step.MaxChoices); err != nil {
				return err
			}
			step.MinChoices = ifGiven(cmd, "min-choices", step.MinChoices)
			step.MaxPerTeacher = ifGiven(cmd, "max-per-teacher", step.MaxPerTeacher)
			step.HideGrades = ifGiven(cmd, "hide-grades", step.HideGrades)
			return stepOptions{ofRound: true}.take(cmd.Context(), a, step)
		},
	}
	cmd.Flags().IntVar(&step.MaxChoices, "max-choices", 0, a.say("the most choices on a list, in a ranked round"))
	addTimeFlags(a, cmd, &step.Opens, &step.Closes, &step.Zone)
	addRuleFlags(a, cmd, step.MinChoices, step.MaxPerTeacher, step.HideGrades)
	return cmd
}

func newRoundCloseCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "close",
		Short:   a.say("Move the students' deadline to now"),
		Example: "  duoselect round close",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return stepOptions{ofRound: true}.take(cmd.Context(), a, office.CloseRound{})
		},
	}
}

// askingFirst completes the command of a step that shows who is affected and asks.
func askingFirst(a *app, cmd *cobra.Command, step office.Step) *cobra.Command {
	var opts stepOptions
	opts.addAskingFlags(a, cmd)
	cmd.Args = noArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return opts.take(cmd.Context(), a, step) }
	return cmd
}

func newRoundAdvanceCommand(a *app) *cobra.Command {
	return askingFirst(a, &cobra.Command{
		Use:   "advance",
		Short: a.say("Begin a ranked round's next pass: everyone without a seat moves on by one choice"),
		Long: a.say(`Begin a ranked round's next pass, after its deadline. In pass k a teacher answers
only the students whose k-th choice they are, and a rejected student waits for
the next pass. Placement still uses whole lists, less the rejections.`),
		Example: "  duoselect round advance",
	}, office.AdvanceRound{})
}

func newRoundPublishCommand(a *app) *cobra.Command {
	return askingFirst(a, &cobra.Command{
		Use:   "publish",
		Short: a.say("End the round and show students their results"),
		Long: a.say(`End the round, after its deadline. Whoever holds a seat is confirmed, lists that
got no seat lapse, and students see their results. It cannot be undone.

The cohort is audited first, as by reconcile. While the audit is violated,
nothing is published and the exit status is 3.`),
		Example: "  duoselect round publish",
	}, office.PublishRound{})
}

func newRoundCancelCommand(a *app) *cobra.Command {
	var step office.CancelRound
	cmd := askingFirst(a, &cobra.Command{
		Use:   "cancel --reason TEXT",
		Short: a.say("Undo an unpublished round's seats and lists, and keep its history"),
		Long: a.say(`Undo an unpublished round's seats, lists and rejections. Its history stays, as do
earlier rounds' seats and rejections, and the office's assignments.`),
		Example: `  duoselect round cancel --reason "wrong roster"`,
	}, &step)
	addReasonFlag(a, cmd, &step.Reason)
	return cmd
}
