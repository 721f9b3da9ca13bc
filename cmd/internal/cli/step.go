package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
)

// stepOptions say how one of the office's steps is taken and shown.
type stepOptions struct {
	// ofRound is a step on the round as a whole, which is shown with its times.
	ofRound bool
	// asks is a step that cannot be undone.
	asks             bool
	yes, dryRun, all bool
}

func (o *stepOptions) addAskingFlags(a *app, cmd *cobra.Command) {
	o.ofRound, o.asks = true, true
	flags := cmd.Flags()
	flags.BoolVarP(&o.yes, "yes", "y", false, a.say("go on without being asked"))
	flags.BoolVar(&o.dryRun, "dry-run", false, a.say("show who is affected, and change nothing"))
	flags.BoolVar(&o.all, "all", false, a.say("list everyone affected, not only the first few"))
}

// take previews, confirms and does a step, as far as the options say.
func (o stepOptions) take(ctx context.Context, a *app, step office.Step) error {
	a.onlyReads = o.dryRun
	return a.withOffice(ctx, func(desk *office.Office) (err error) {
		var plan office.Plan
		asking := o.asks && !o.yes && !o.dryRun
		if asking || o.dryRun {
			plan, err = working(a, selection.Textf("Previewing"), func() (office.Plan, error) { return desk.Preview(ctx, step) })
			if err != nil {
				return a.refuseStep(err)
			}
		}
		if asking {
			o.printPlan(a.notes(), plan)
			if err := a.confirm(ctx, plan.Question); err != nil {
				return err
			}
		}
		if !o.dryRun {
			plan, err = working(a, selection.Textf("Applying"), func() (office.Plan, error) { return desk.Do(ctx, step, plan.Stamp) })
			if err != nil {
				return a.refuseStep(err)
			}
		}
		return o.show(a, plan, asking)
	})
}

// refuseStep prints the audit that stopped a step, or the problems in its files.
func (a *app) refuseStep(err error) error {
	violated, ok := errors.AsType[*audit.ViolatedError](err)
	if !ok {
		return a.refuseFiles(err)
	}
	document := struct {
		Applied bool                 `json:"applied"`
		Audit   render.AuditDocument `json:"audit"`
	}{Audit: render.NewAuditDocument(violated.Report, a.lang)}
	err = show(a, document, func(out *render.Printer) { out.Audit(violated.Report) })
	a.complain(violated.Summary().In(a.lang))
	return errors.Join(errViolated, err)
}

func (o stepOptions) printPlan(out *render.Printer, plan office.Plan) {
	if o.asks && len(plan.Moves) > 0 {
		out.Moves(plan.Moves, o.all)
		out.Blank()
	}
	out.Plan(plan, o.all)
}

func (o stepOptions) show(a *app, plan office.Plan, alreadySeen bool) error {
	document := struct {
		Applied  bool     `json:"applied"`
		Warnings []string `json:"warnings"`
		office.Plan
	}{!o.dryRun, a.inLang(plan.Warnings), plan}
	return show(a, document, func(out *render.Printer) {
		if !o.dryRun {
			out.Line(plan.Done)
		} else if plan.Placement == nil {
			out.Line(plan.Question)
		}
		if !o.dryRun && o.ofRound {
			out.Round(plan.Round)
		}
		if !alreadySeen {
			o.printPlan(out, plan)
		}
		switch {
		case o.dryRun && plan.Placement != nil:
			out.Linef("This was a preview: --apply makes the same placement, as long as the data stays the same.")
		case o.dryRun:
			out.Line(dryRunNotice)
		}
	})
}

// newPlainStepCommand returns the command of a step that has arguments and no flags.
func newPlainStepCommand(a *app, use string, short selection.Phrase, arguments int, step func(args []string) office.Step) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: a.say(short), Args: exactArgs(arguments),
		RunE: func(cmd *cobra.Command, args []string) error { return stepOptions{}.take(cmd.Context(), a, step(args)) },
	}
}
