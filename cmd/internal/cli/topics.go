package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

func newTopicsCommand(a *app) *cobra.Command {
	return newGroupCommand("topics", a.say("Review teachers' topics, and withdraw them"), groupOffice,
		newTopicsListCommand(a), newTopicsApproveCommand(a), newTopicsDeclineCommand(a), newTopicsWithdrawCommand(a))
}

func newTopicsListCommand(a *app) *cobra.Command {
	var teacher string
	var waiting bool
	cmd := &cobra.Command{
		Use: "list", Short: a.say("List the topics, and where each is in the review"), Args: noArgs,
		Example: `  duoselect topics list --waiting`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withReader(cmd.Context(), func(r *query.Reader) error {
				topics, err := r.ReviewedTopics(cmd.Context(), selection.TeacherID(teacher))
				if err != nil {
					return err
				}
				write := printTopics
				if waiting {
					topics, write = slices.DeleteFunc(topics, func(t api.ReviewedTopic) bool { return !t.Waits() }), printProposals
				}
				return show(a, api.ReviewedTopics{Topics: topics}, func(out *render.Printer) { write(out, topics) })
			})
		},
	}
	cmd.Flags().BoolVar(&waiting, "waiting", false, a.say("only those that wait for review, with their whole texts"))
	cmd.Flags().StringVar(&teacher, "teacher", "", a.say("only those of the teacher with this `ID`"))
	return cmd
}

func printTopics(out *render.Printer, topics []api.ReviewedTopic) {
	if len(topics) == 0 {
		out.Linef("There are no topics.")
		return
	}
	rows := make([][]string, len(topics))
	for i, t := range topics {
		teacher := query.Person{ID: string(t.Teacher), Name: t.TeacherName}.Label()
		rows[i] = []string{string(t.ID), teacher, fmt.Sprintf("%d/%d", t.Held(), t.Capacity), query.TopicStanding(t).In(out.Lang), t.Title}
	}
	out.Table([]selection.Text{
		selection.Textf("Topic ID"), selection.Textf("Teacher"), selection.Textf("Seats held ## of a topic"),
		selection.Textf("Review ## of a topic"), selection.Textf("Title ## of a topic"),
	}, rows)
}

func printProposals(out *render.Printer, topics []api.ReviewedTopic) {
	for _, t := range topics {
		teacher := query.Person{ID: string(t.Teacher), Name: t.TeacherName}.Label()
		out.Linef("%s, by %s. %s", query.TopicName{ID: t.ID, Title: t.Proposal.Title}.Label(), teacher, query.DraftTerms(t.Proposal.TopicDraft))
		if t.Status == selection.TopicApproved {
			out.Linef("Students now see: %s. %s", t.Title, query.DraftTerms(t.TopicDraft))
		}
		if t.Proposal.Description != "" {
			out.Line(selection.Verbatim(t.Proposal.Description))
		}
		out.Blank()
	}
	out.Linef("Topics that wait for review: %d", len(topics))
}

// asReview completes a command that answers the proposals for the topics in its arguments.
func asReview(a *app, cmd *cobra.Command, step func([]selection.TopicID) office.Step) *cobra.Command {
	var opts stepOptions
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, a.say("show what would happen, and change nothing"))
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		topics := make([]selection.TopicID, len(args))
		for i, id := range args {
			topics[i] = selection.TopicID(id)
		}
		return opts.take(cmd.Context(), a, step(topics))
	}
	return cmd
}

func newTopicsApproveCommand(a *app) *cobra.Command {
	var all bool
	cmd := asReview(a, &cobra.Command{
		Use: "approve TOPIC…", Short: a.say("Show students a new topic, or an edit to one"),
		Example: `  duoselect topics approve T001-p1 T001-p2
  duoselect topics approve --all`,
	}, func(topics []selection.TopicID) office.Step { return office.ApproveTopics{Topics: topics, All: all} })
	cmd.Flags().BoolVar(&all, "all", false, a.say("approve everything that waits"))
	return cmd
}

func newTopicsDeclineCommand(a *app) *cobra.Command {
	var reason string
	cmd := asReview(a, &cobra.Command{
		Use: "decline TOPIC…", Short: a.say("Send a new topic or an edit back to its teacher"),
		Example: `  duoselect topics decline T001-p1 --reason "too wide for one term"`,
	}, func(topics []selection.TopicID) office.Step {
		return office.DeclineTopics{Topics: topics, Reason: reason}
	})
	cmd.Flags().StringVar(&reason, "reason", "", a.say("`TEXT` for the teacher to read"))
	return cmd
}

func newTopicsWithdrawCommand(a *app) *cobra.Command {
	cmd := asException(a, &cobra.Command{
		Use: "withdraw TOPIC --reason TEXT", Short: a.say("Take a topic that nobody holds off the list"), Args: exactArgs(1),
	}, func(args []string, reason string) (office.Step, error) {
		return office.WithdrawTopic{Topic: selection.TopicID(args[0]), Reason: reason}, nil
	})
	cmd.GroupID = ""
	return cmd
}
