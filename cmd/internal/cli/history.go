package cli

import (
	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
)

func newHistoryCommand(a *app) *cobra.Command {
	var role selection.Role
	cmd := &cobra.Command{
		Use:     "history ID",
		GroupID: groupOffice,
		Short:   "Show every decision about a student or teacher, refusals included",
		Long: `Show every decision about a student or teacher, in order and in plain words,
refusals and unpublished results included.`,
		Example: `  duoselect history 2023010101
  duoselect history 1001 --role teacher --lang zh`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withOffice(cmd.Context(), func(o *office.Office) error {
				history, err := working(a, selection.Text{EN: "Reading the journal", ZH: "正在读取日志"}, func() (office.History, error) {
					return o.History(cmd.Context(), role, args[0])
				})
				if err != nil {
					return err
				}
				return showHistory(a, history)
			})
		},
	}
	addRoleFlag(cmd, &role)
	return cmd
}

func showHistory(a *app, history office.History) error {
	type event struct {
		office.Event
		Text string `json:"text"`
	}
	document := struct {
		office.History
		Events []event `json:"events"`
	}{history, make([]event, len(history.Events))}
	for i, e := range history.Events {
		document.Events[i] = event{e, e.What.In(a.lang)}
	}
	return show(a, document, func(out *render.Printer) { out.History(history) })
}
