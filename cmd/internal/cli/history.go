package cli

import (
	"bufio"
	"cmp"
	"iter"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
)

func newHistoryCommand(a *app) *cobra.Command {
	var role selection.Role
	cmd := &cobra.Command{
		Use:     "history ID",
		GroupID: groupOffice,
		Short:   a.say("Show every decision about a student or teacher, refusals included"),
		Long: a.say(`Show every decision about a student or teacher, in order and in plain words,
refusals and unpublished results included.`),
		Example: `  duoselect history 2023010101
  duoselect history 1001 --role teacher --lang zh`,
		Args: exactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withReader(cmd.Context(), func(r *query.Reader) error {
				var events iter.Seq2[query.Event, error]
				history, err := working(a, selection.Textf("Reading the journal"), func() (h query.History, err error) {
					h, events, err = r.WholeHistory(cmd.Context(), role, args[0])
					return h, err
				})
				if err != nil {
					return err
				}
				return showHistory(a, history, events)
			})
		},
	}
	addRoleFlag(a, cmd, &role)
	return cmd
}

func showHistory(a *app, history query.History, events iter.Seq2[query.Event, error]) (err error) {
	out := bufio.NewWriter(a.Stdout)
	if a.json {
		err = render.HistoryJSON(out, a.lang, history, events)
	} else {
		err = render.NewPrinter(out, a.lang).History(history, events)
	}
	return cmp.Or(err, out.Flush())
}
