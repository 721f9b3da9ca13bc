package cli

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/reconcile/repair"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

type reconcileOptions struct {
	repair, evict, dryRun, yes bool
	junit, profile             string
	accept                     acceptOptions
	exports                    exportOptions
	watch                      bool
	watching                   watchOptions
}

var auditing = selection.Textf("Auditing")

func newReconcileCommand(a *app) *cobra.Command {
	var o reconcileOptions
	cmd := &cobra.Command{
		Use:     "reconcile",
		Short:   a.say("Audit the seats, and repair them"),
		GroupID: groupService,
		Long: a.say(`Audit the cohort on one snapshot, which is safe while a round runs.
Nothing changes without --repair or --accept, and nobody loses a seat without --evict.

Exit status: 0 clean, 3 violated, 1 no verdict.`),
		Example: `  duoselect reconcile
  duoselect reconcile --repair --dry-run
  duoselect reconcile --repair --evict
  duoselect reconcile --accept 2023001 --reason "the two teachers agreed to swap"
  duoselect reconcile --teachers teachers.xlsx --selections selections.csv
  duoselect reconcile --profile legacy.yaml
  duoselect reconcile --watch`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd, a) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.repair, "repair", false, a.say("mend what can be mended without taking a seat, then audit again"))
	flags.BoolVar(&o.evict, "evict", false, a.say("with --repair, also take seats back, after asking"))
	flags.BoolVar(&o.dryRun, "dry-run", false, a.say("print the plan of a repair and change nothing"))
	flags.BoolVarP(&o.yes, "yes", "y", false, a.say("evict without asking"))
	flags.StringVar(&o.junit, "junit", "", a.say("also write a JUnit report to `FILE`"))
	flags.BoolVar(&o.watch, "watch", false, a.say("keep healing drift and alerting, as select-serve does, until stopped"))
	flags.StringVar(&o.profile, "profile", "", a.say("audit another system, only reading the database that this YAML `FILE` describes"))
	o.accept.addFlags(a, cmd)
	o.exports.addFlags(a, cmd)
	o.watching.addFlags(a, cmd)
	for _, flag := range []string{"repair", "evict", "dry-run"} {
		forbidTogether(cmd, flag, "teachers", "watch", "accept", "profile")
	}
	forbidTogether(cmd, "junit", "watch", "accept")
	return cmd
}

// reconciled is an audit, with the steps that came before it or would follow it.
type reconciled struct {
	report     audit.Report
	plan, done []repair.Step
}

func (o *reconcileOptions) run(cmd *cobra.Command, a *app) error {
	if o.evict && !o.repair && !o.dryRun {
		return usageErrorf("--evict is part of a repair: add --repair, or --dry-run to see the plan")
	}
	if o.watch {
		return o.watching.runAlone(cmd.Context(), a)
	}
	if slices.ContainsFunc([]string{"reconcile-every", "alert-webhook", "alert-service", "alert-secret"}, cmd.Flags().Changed) {
		return usageErrorf("--reconcile-every and the alert flags need --watch")
	}
	if cmd.Flags().Changed("accept") {
		return o.accept.run(cmd.Context(), a)
	}
	result, err := o.audit(cmd, a)
	if err == nil {
		err = o.print(a, result)
	} else if len(result.done) > 0 {
		printRepairs(a.notes(), result.done)
	}
	if err == nil && !a.json && !result.report.Clean() && cmd.Flags().Changed("db") && !cmd.Flags().Changed("teachers") && o.profile == "" {
		a.notes().Linef("Give the commands above the same --db.")
	}
	if err := errors.Join(err, o.writeJUnit(a, result.report, err)); err != nil || result.report.Clean() {
		return err
	}
	if result.report.Undetermined() {
		return selection.Refusef("no verdict: %s", result.report.Incomplete)
	}
	return errViolated
}

func (o *reconcileOptions) audit(cmd *cobra.Command, a *app) (result reconciled, err error) {
	if cmd.Flags().Changed("profile") {
		result.report, err = auditProfile(cmd.Context(), a, o.profile)
		return result, err
	}
	if cmd.Flags().Changed("teachers") {
		result.report, err = o.exports.audit(a)
		return result, err
	}
	a.onlyReads = o.dryRun || !o.repair
	err = a.withStore(cmd.Context(), func(db *store.Store) error {
		secondary, err := db.ReadsSecondary(cmd.Context())
		if err != nil {
			return err
		}
		if result, err = o.auditCohort(cmd.Context(), a, db); secondary {
			result.report.Warnings = append(result.report.Warnings, audit.Warning{Kind: "secondary", Message: selection.Textf(
				"%s is a secondary or a read-only copy, so this audit may not cover the latest decisions. To audit the primary, give --db all of the group's hosts, or the primary's", db)})
		}
		return err
	})
	return result, err
}

func (o *reconcileOptions) auditCohort(ctx context.Context, a *app, db *store.Store) (reconciled, error) {
	result, err := working(a, auditing, func() (reconciled, error) { return o.inspect(ctx, db, o.repair || o.dryRun) })
	if err != nil || o.dryRun || len(result.plan) == 0 {
		return result, err
	}
	if err := o.confirmEvictions(ctx, a, result.plan); err != nil {
		return result, err
	}
	return working(a, selection.Textf("Repairing"), func() (_ reconciled, err error) {
		if result.done, err = repair.Apply(ctx, db, a.actor(), result.plan); err != nil {
			return result, err
		}
		second, err := o.inspect(ctx, db, false)
		if err != nil {
			return result, selection.Refusef("the repair is done (steps: %d), but the audit after it failed: %w", len(result.done), err)
		}
		result.report = second.report
		return result, nil
	})
}

// inspect audits the cohort and, if asked, plans the repair of what it finds.
func (o *reconcileOptions) inspect(ctx context.Context, db *store.Store, withPlan bool) (result reconciled, _ error) {
	snapshot, err := audit.Read(ctx, db)
	if err != nil {
		return result, err
	}
	if len(snapshot.Teachers)+len(snapshot.Students)+len(snapshot.Records) == 0 {
		return result, selection.Refusef("%s holds no teachers and no students, so there is nothing to audit: check --db", db)
	}
	if result.report = audit.Audit(snapshot); withPlan && !result.report.Clean() {
		result.plan = repair.Plan(snapshot, o.evict)
	}
	return result, nil
}

func (o *reconcileOptions) confirmEvictions(ctx context.Context, a *app, plan []repair.Step) error {
	evictions := slices.DeleteFunc(slices.Clone(plan), func(step repair.Step) bool { return !step.Takes })
	if o.yes || len(evictions) == 0 {
		return nil
	}
	a.notes().Steps(evictions)
	return a.confirm(ctx, selection.Textf("Take these seats back (%d)?", len(evictions)))
}

func (o *reconcileOptions) print(a *app, result reconciled) error {
	document := render.NewAuditDocument(result.report, a.lang)
	if o.dryRun {
		document.Plan = render.StepDocuments(result.plan)
	} else if o.repair {
		document.Repairs = render.StepDocuments(result.done)
	}
	return show(a, document, func(out *render.Printer) {
		switch {
		case len(result.done) > 0:
			printRepairs(out, result.done)
		case o.dryRun && len(result.plan) > 0:
			out.Linef("Plan (nothing was changed):")
			out.Steps(result.plan)
		case len(result.plan) == 0 && (o.repair || o.dryRun) && !o.evict && slices.ContainsFunc(result.report.Findings, needsEviction):
			out.Linef("Nothing can be repaired without taking a seat.")
		}
		out.Audit(result.report)
	})
}

func needsEviction(f audit.Finding) bool { return f.Fix == audit.EvictFix }

func printRepairs(out *render.Printer, done []repair.Step) {
	out.Linef("Repaired, and written to the journal:")
	out.Steps(done)
}

// writeJUnit reports a failed audit too, so that CI never reads an earlier run's pass.
func (o *reconcileOptions) writeJUnit(a *app, report audit.Report, failure error) error {
	if o.junit == "" {
		return nil
	}
	suite := render.AuditSuite(report, a.lang)
	if failure != nil {
		suite.Cases = []render.JUnitCase{{Name: "audit", Status: render.JUnitErrored, Message: "the audit reached no verdict; see its error output"}}
	}
	var xml bytes.Buffer
	if err := render.JUnit(&xml, suite); err != nil {
		return err
	}
	if err := os.WriteFile(o.junit, xml.Bytes(), 0o600); err != nil {
		return selection.Refusef("cannot write --junit: %w", err)
	}
	return nil
}
