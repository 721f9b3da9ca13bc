package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// acceptOptions are the flags of `reconcile --accept`.
type acceptOptions struct{ student, reason string }

func (o *acceptOptions) addFlags(a *app, cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.student, "accept", "", a.say("keep the record of student `ID` as it is, though the journal disagrees, and put that on record"))
	cmd.Flags().StringVar(&o.reason, "reason", "", a.say("with --accept, why; it is kept in the history"))
	requireTogether(cmd, "accept", "reason")
}

// acceptDocument is what `reconcile --accept --json` prints. It gives no verdict.
type acceptDocument struct {
	Student selection.StudentID `json:"student_id"`
	Message string              `json:"accepted"`
}

func (o *acceptOptions) run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(db *store.Store) error {
		var who query.Person
		err := db.Inspect(ctx, func(snap *store.Snapshot) (err error) {
			who, _, err = query.FindPerson(snap, selection.RoleStudent, o.student)
			return err
		})
		if err != nil {
			return err
		}
		id := selection.StudentID(who.ID)
		finding, err := repair.Accept(ctx, db, a.actor(), id, o.reason)
		if err != nil {
			return err
		}
		return show(a, acceptDocument{id, finding.Message().In(a.lang)}, func(out *render.Printer) {
			out.Linef("Accepted, and written to the journal: %s", finding.Message())
			out.Linef("Run `duoselect reconcile` for the verdict.")
		})
	})
}
