package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
)

func printOfficeSignIn(out *render.Printer, s office.SignIn) {
	out.Linef("Sign in as the office with the ID %s and this access code, which is shown only once:", s.ID)
	out.Line(selection.Verbatim("  " + s.Code))
}

func newInitCommand(a *app) *cobra.Command {
	cohort, rehearsal := office.EmptyCohort{Kind: selection.Live}, false
	cmd := &cobra.Command{
		Use:   "init",
		Short: a.say("Create an empty cohort, and print the office's first sign-in"),
		Long: a.say(`Create an empty cohort, and print the office's first sign-in. The office does the
rest in its browser: rosters, access codes, staff and rounds.`),
		Example: `  duoselect init --zone Asia/Shanghai --title 计算机学院导师双选`,
		GroupID: groupOffice,
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if rehearsal {
				cohort.Kind = selection.Rehearsal
			}
			return runInit(cmd.Context(), a, cohort)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&cohort.Zone, "zone", "", a.say("the IANA zone of the cohort's times, such as Asia/Shanghai"))
	flags.StringVar(&cohort.Title, "title", "", a.say("what heads every page, such as the faculty's name"))
	flags.BoolVar(&rehearsal, "rehearsal", false, a.say("create a rehearsal, which can be stormed and replaced, rather than a live cohort"))
	return cmd
}

func runInit(ctx context.Context, a *app, cohort office.EmptyCohort) error {
	if err := cohort.Validate(); err != nil {
		return err
	}
	err := a.readOnly().withStore(ctx, func(s *store.Store) error {
		return selection.Refusef("%s already holds a cohort, and nothing was changed. For a way into it, run `duoselect staff add ID --name NAME`; for a new cohort, give --db another database", s)
	})
	if !errors.Is(err, store.ErrNoCohort) {
		return err
	}
	signIn := office.SignIn{ID: selection.Office.ID}
	err = a.withNewOffice(ctx, func(o *office.Office) (err error) {
		signIn.Code, err = o.CreateEmptyCohort(ctx, cohort)
		return err
	})
	if err != nil {
		return err
	}
	return show(a, signIn, func(out *render.Printer) {
		if cohort.Kind == selection.Live {
			out.Linef("Created an empty live cohort.")
		} else {
			out.Linef("Created an empty rehearsal.")
		}
		printOfficeSignIn(out, signIn)
		out.Linef("Next: duoselect select-serve, and give the office its address and this code.")
	})
}
