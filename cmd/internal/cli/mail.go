package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection/notify/mail"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

func newMailCommand(a *app) *cobra.Command {
	return newGroupCommand("mail", a.say("See what mail failed, send it again, and remind people"), groupOffice,
		newMailStatusCommand(a), newMailRemindCommand(a), newMailRetryCommand(a))
}

func newMailStatusCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: a.say("Show what was sent, what waits and what failed"), Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withReader(cmd.Context(), func(r *query.Reader) error {
				status, err := r.MailStatus(cmd.Context())
				if err != nil {
					return err
				}
				return show(a, status, func(out *render.Printer) { out.MailStatus(status) })
			})
		},
	}
}

func newMailRemindCommand(a *app) *cobra.Command {
	var reminders mail.Reminders
	var dryRun bool
	cmd := &cobra.Command{
		Use: "remind", Short: a.say("Remind the students who have not chosen and the teachers who have not answered"), Args: noArgs,
		Long:    a.say("Queue reminders, which a running select-serve with --smtp sends. Nobody is reminded twice within an hour."),
		Example: "  duoselect mail remind --role student --dry-run",
		RunE:    func(cmd *cobra.Command, _ []string) error { return requestMail(cmd.Context(), a, reminders, dryRun) },
	}
	cmd.Flags().StringVar((*string)(&reminders.Role), "role", "", a.say("only student or teacher"))
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, a.say("count who would be reminded, and queue nothing"))
	return cmd
}

func newMailRetryCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "retry", Short: a.say("Queue again the mail that failed, as after mending addresses"), Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return requestMail(cmd.Context(), a, mail.Retry{}, false) },
	}
}

func requestMail(ctx context.Context, a *app, request mail.Request, dryRun bool) error {
	a.onlyReads = dryRun
	return a.withStore(ctx, func(db *store.Store) (err error) {
		desk := mail.Desk{Store: db, Now: time.Now, Actor: a.actor()}
		var plan mail.Plan
		if dryRun {
			plan, err = desk.Preview(ctx, request)
		} else {
			plan, err = desk.Queue(ctx, request, "")
		}
		if err != nil {
			return err
		}
		document := struct {
			Applied bool `json:"applied"`
			mail.Plan
		}{!dryRun, plan}
		return show(a, document, func(out *render.Printer) {
			if out.MailPlan(plan); dryRun {
				out.Line(dryRunNotice)
			}
		})
	})
}
