package cli

import (
	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
)

func newStaffCommand(a *app) *cobra.Command {
	return newGroupCommand("staff", a.say("Add, list and remove the office's named accounts"), groupOffice,
		newStaffAddCommand(a), newStaffListCommand(a),
		newPlainStepCommand(a, "remove ID", "End a staff account, its code and its sessions", 1,
			func(args []string) office.Step { return office.RemoveStaff{ID: args[0]} }),
		newPlainStepCommand(a, "link ID CAMPUS_ID", "Let campus sign-on reach a staff account under one campus ID", 2,
			func(args []string) office.Step { return office.LinkStaff{ID: args[0], CampusID: args[1]} }),
		newPlainStepCommand(a, "unlink ID", "Stop campus sign-on from reaching a staff account", 1,
			func(args []string) office.Step { return office.LinkStaff{ID: args[0]} }))
}

func newStaffAddCommand(a *app) *cobra.Command {
	var step office.AddStaff
	cmd := &cobra.Command{
		Use:   "add ID --name NAME",
		Short: a.say("Add a staff account, and print its access code once"),
		Long: a.say(`Add a staff account, and print its access code once. It signs in with the role
office, can do all that the office does, and is named in the log.`),
		Example: `  duoselect staff add wang --name 王芳
  duoselect staff add li --name 李强 --campus-id 2009012`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			step.ID = args[0]
			return a.withOffice(cmd.Context(), func(o *office.Office) error {
				plan, signIn, err := o.AddStaff(cmd.Context(), step, "")
				if err != nil {
					return err
				}
				return show(a, signIn, func(out *render.Printer) {
					out.Line(plan.Done)
					out.Plan(plan, true)
					printOfficeSignIn(out, signIn)
				})
			})
		},
	}
	cmd.Flags().StringVar(&step.Name, "name", "", a.say("the person's `NAME`, for the log"))
	cmd.Flags().StringVar(&step.CampusID, "campus-id", "", a.say("let campus sign-on reach the account under this `ID`"))
	requireFlags(cmd, "name")
	return cmd
}

func newStaffListCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: a.say("List the accounts that can sign in as the office"), Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withReader(cmd.Context(), func(r *query.Reader) error {
				members, err := r.Staff(cmd.Context())
				if err != nil {
					return err
				}
				document := struct {
					Staff []selection.StaffMember `json:"staff"`
				}{members}
				return show(a, document, func(out *render.Printer) { printStaff(out, members) })
			})
		},
	}
}

var officeLacksCode = selection.Textf(
	"The office cannot sign in yet. Run `duoselect staff add ID --name NAME`, or `duoselect codes --role office --out office.csv`.")

func printStaff(out *render.Printer, members []selection.StaffMember) {
	if len(members) == 0 {
		out.Line(officeLacksCode)
		return
	}
	rows := make([][]string, len(members))
	for i, m := range members {
		rows[i] = []string{m.ID, m.Name, m.CampusID}
	}
	out.Table([]selection.Text{selection.Textf("ID"), selection.Textf("Name"), selection.Textf("Campus ID")}, rows)
}
