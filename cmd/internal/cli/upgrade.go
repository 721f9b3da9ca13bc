package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection/store"
)

func newUpgradeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "upgrade",
		Short:   a.say("Bring an older release's database to this release's format"),
		GroupID: groupService,
		Long: a.say(`Bring an older release's database to this release's format, and do nothing else.
The older release cannot open it afterwards, so stop its servers and back up first.
If the upgrade is interrupted, run it again.

select-serve and every command that writes also upgrade. On MySQL the account
needs CREATE, ALTER and INDEX.`),
		Example: "  duoselect upgrade",
		Args:    noArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runUpgrade(cmd.Context(), a) },
	}
}

func runUpgrade(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(s *store.Store) error {
		document := struct {
			Upgraded bool `json:"upgraded"`
			Format   int  `json:"format"`
		}{s.Upgraded(), store.Format}
		return show(a, document, func(out *render.Printer) {
			if !s.Upgraded() {
				out.Linef("%s is already in format %d.", s.String(), store.Format)
			}
		})
	})
}

// noteUpgrade tells of an upgrade, since any command that writes may have caused it.
func (a *app) noteUpgrade(s *store.Store) {
	if s.Upgraded() {
		a.notes().Linef("Upgraded %s to format %d, which older releases cannot open.", s.String(), store.Format)
	}
}
