package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/roster"
)

func newChoicesCommand(a *app) *cobra.Command {
	return newGroupCommand("choices", a.say("Load ranked lists that were collected elsewhere"), groupOffice, newChoicesImportCommand(a))
}

type choicesImportOptions struct {
	choices, rankings string
	best              roster.Best
	dryRun, replace   bool
	tables            tableFlags
}

func newChoicesImportCommand(a *app) *cobra.Command {
	var opts choicesImportOptions
	cmd := &cobra.Command{
		Use:   "import [--choices FILE] [--rankings FILE]",
		Short: a.say("Load students' choices and teachers' rankings into the current ranked round"),
		Long: a.say(`Load students' choices and teachers' rankings into the current ranked round,
all or nothing, before or after its deadline.

Choices have the columns student_id, teacher_id (or topic_id) and rank. Or they
have a row for each student, as survey tools export them: with a column for each
choice, a column for each teacher or topic, or the whole list in one cell. Names
and titles may stand for IDs. Rankings have teacher_id, student_id and rank, and
decide who gets a contested seat under place --method stable.`),
		Example: `  duoselect choices import --choices 志愿表.xlsx --dry-run
  duoselect choices import --choices choices.csv --rankings rankings.csv`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runChoicesImport(cmd.Context(), a, opts) },
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.choices, "choices", "", a.say("the `FILE` of students' choices"))
	flags.StringVar(&opts.rankings, "rankings", "", a.say("the `FILE` of teachers' rankings"))
	flags.BoolVar(&opts.dryRun, "dry-run", false, a.say("show what would be loaded, and change nothing"))
	flags.BoolVar(&opts.replace, "replace", false, a.say("overwrite lists that are on file"))
	flags.StringVar((*string)(&opts.best), "best", "", a.say("`lowest|highest`: which number is the first choice, where each teacher or topic has a column"))
	opts.tables.register(a, cmd)
	return cmd
}

func runChoicesImport(ctx context.Context, a *app, opts choicesImportOptions) error {
	if opts.choices == "" && opts.rankings == "" {
		return usageErrorf("give --choices, --rankings or both")
	}
	if !opts.best.Known() {
		return usageErrorf("--best must be lowest or highest, not %q", opts.best)
	}
	files, err := opts.tables.open(rosterInput(roster.Choices, opts.choices), rosterInput(roster.Rankings, opts.rankings))
	if err != nil {
		return err
	}
	var plan roster.ListsPlan
	err = a.withOffice(ctx, func(o *office.Office) (err error) {
		plan, err = working(a, selection.Textf("Importing"), func() (roster.ListsPlan, error) {
			lists := roster.ReadLists(files[0], files[1])
			if lists.Best = opts.best; opts.dryRun {
				return o.Registrar().PreviewLists(ctx, lists, opts.replace)
			}
			return o.Registrar().ImportLists(ctx, lists, opts.replace, "")
		})
		return err
	})
	if err != nil {
		return a.refuseFiles(err)
	}
	document := struct {
		DryRun   bool             `json:"dry_run"`
		Round    string           `json:"round"`
		Choices  roster.ListTally `json:"choices"`
		Rankings roster.ListTally `json:"rankings"`
		Samples  []roster.Sample  `json:"samples"`
		Notes    []remark         `json:"notes"`
	}{opts.dryRun, plan.Round, plan.Choices, plan.Rankings, append([]roster.Sample{}, plan.Samples...), a.remarks(plan.Notes)}
	return show(a, document, func(out *render.Printer) { printLists(out, plan, opts.dryRun) })
}

func printLists(out *render.Printer, plan roster.ListsPlan, dryRun bool) {
	tally := func(lists selection.Text, t roster.ListTally) []string {
		return []string{lists.In(out.Lang), strconv.Itoa(t.Added), strconv.Itoa(t.Replaced), strconv.Itoa(t.Unchanged), strconv.Itoa(t.Skipped)}
	}
	out.Table(
		[]selection.Text{{}, selection.Textf("Added"), selection.Textf("Replaced"), selection.Textf("Unchanged"), selection.Textf("Left out")},
		[][]string{
			tally(selection.Textf("Students' lists"), plan.Choices),
			tally(selection.Textf("Teachers' rankings"), plan.Rankings),
		})
	if len(plan.Samples) > 0 {
		out.Linef("The first lists, as they were understood:")
	}
	for _, sample := range plan.Samples {
		out.Linef("  %s: %s", sample.Owner.Label(), sample.Order())
	}
	printNotes(out, plan.Notes)
	if dryRun {
		out.Line(dryRunNotice)
	} else {
		out.Linef("Loaded into the round %q.", plan.Round)
	}
}
