package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// pagesOptions are select-serve's flags for its pages.
type pagesOptions struct {
	title   string
	demo    bool
	signIns []demoSignIn
}

func (o *pagesOptions) addFlags(a *app, cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.title, "title", "", a.say("what heads every page, such as the faculty's name"))
	cmd.Flags().BoolVar(&o.demo, "demo", false, a.say("serve a throwaway rehearsal instead of --db, and print three sign-ins"))
}

func auditForPages(ctx context.Context, s *store.Store) (findings []selection.Text, err error) {
	snapshot, err := audit.Read(ctx, s)
	if err != nil {
		return nil, err
	}
	for _, finding := range audit.Audit(snapshot).Findings {
		findings = append(findings, finding.Message())
	}
	return findings, nil
}
