package cli

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/store"
)

type seedImportOptions struct {
	teachers, students, topics, quotas string
	capacity                           *int
	dryRun, rehearsal, reset, override bool
	tables                             tableFlags
}

func newSeedImportCommand(a *app) *cobra.Command {
	var opts seedImportOptions
	var capacity int
	cmd := &cobra.Command{
		Use:   "import [--teachers FILE] [--students FILE] [--topics FILE] [--quotas FILE]",
		Short: a.say("Create a cohort from rosters, or update one"),
		Long: a.say(`Create a cohort from rosters, or update one. It opens no round.

A roster is CSV, .xlsx or .xls, with Chinese or English headers. Teachers need
an ID, a name and a capacity, or quotas in its place; students an ID and a name.
Topics have id, teacher_id, title and capacity. Quotas have teacher_id, type and
capacity, or are columns such as 学硕名额 in the teachers' roster. The import is all
or nothing, and lists every problem. Importing again updates and drops nothing.`),
		Example: `  duoselect seed import --teachers 教师名单.xlsx --students 学生名单.xlsx --dry-run
  duoselect seed import --students late.csv --column id=考生号
  duoselect seed import --teachers staff.xlsx --capacity 6 --topics 课题.xlsx`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("capacity") {
				opts.capacity = &capacity
			}
			return runSeedImport(cmd.Context(), a, opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.teachers, "teachers", "", a.say("the teachers' `FILE`"))
	flags.StringVar(&opts.students, "students", "", a.say("the students' `FILE`"))
	flags.StringVar(&opts.topics, "topics", "", a.say("the `FILE` of topics, which are approved as they are imported"))
	flags.StringVar(&opts.quotas, "quotas", "", a.say("the `FILE` of teachers' quotas for each type of student"))
	flags.IntVar(&capacity, "capacity", 0, a.say("the `SEATS` of each teacher who has no capacity in --teachers"))
	flags.BoolVar(&opts.dryRun, "dry-run", false, a.say("show what would be added and changed, and change nothing"))
	flags.BoolVar(&opts.rehearsal, "rehearsal", false, a.say("create a rehearsal, which can be stormed and replaced, rather than a live cohort"))
	flags.BoolVar(&opts.reset, "reset", false, a.say("replace the rehearsal in --db"))
	flags.BoolVar(&opts.override, "override-exceptions", false, a.say("bring back removed people and topics, and overwrite capacities that the office set"))
	opts.tables.register(a, cmd)
	return cmd
}

func runSeedImport(ctx context.Context, a *app, opts seedImportOptions) error {
	switch {
	case opts.teachers+opts.students+opts.topics+opts.quotas == "":
		return usageErrorf("give --teachers, --students, --topics or --quotas")
	case opts.capacity != nil && (opts.teachers == "" || *opts.capacity < 0 || *opts.capacity > selection.MaxCapacity):
		return usageErrorf("--capacity goes with --teachers, and must be from 0 to %d", selection.MaxCapacity)
	}
	files, err := opts.tables.open(rosterInput(roster.Teachers, opts.teachers), rosterInput(roster.Students, opts.students),
		rosterInput(roster.Topics, opts.topics), rosterInput(roster.Quotas, opts.quotas))
	if err != nil {
		return err
	}
	plan, err := working(a, selection.Textf("Importing"), func() (roster.ImportPlan, error) {
		people := roster.Read(roster.Files{Teachers: files[0], Students: files[1], Topics: files[2], Quotas: files[3], Capacity: opts.capacity})
		return importRoster(ctx, a, people, opts)
	})
	if err != nil {
		return a.refuseFiles(err)
	}
	document := struct {
		DryRun      bool              `json:"dry_run"`
		Rehearsal   bool              `json:"rehearsal"`
		Teachers    roster.Tally      `json:"teachers"`
		Students    roster.Tally      `json:"students"`
		Topics      roster.Tally      `json:"topics"`
		Quotas      roster.Tally      `json:"quotas"`
		AddedTopics []query.TopicName `json:"added_topics"`
		Added       []query.Person    `json:"added"`
		Changes     []roster.Change   `json:"changes"`
		Notes       []remark          `json:"notes"`
	}{
		opts.dryRun, plan.Rehearsal, plan.Teachers, plan.Students, plan.Topics, plan.Quotas, append([]query.TopicName{}, plan.AddedTopics...),
		append([]query.Person{}, plan.Added...), append([]roster.Change{}, plan.Changes...), a.remarks(plan.Notes),
	}
	return show(a, document, func(out *render.Printer) { printImport(out, plan, opts.dryRun) })
}

// importRoster updates the cohort in --db, or creates one where there is none or it is to be replaced.
func importRoster(ctx context.Context, a *app, people roster.Roster, opts seedImportOptions) (plan roster.ImportPlan, err error) {
	updated := false
	err = a.withStore(ctx, func(s *store.Store) (err error) {
		if opts.rehearsal || opts.reset {
			if err := s.View(ctx, func(snap *store.Snapshot) error { return refuseLive(s, snap.Cohort) }); err != nil || opts.reset {
				return err
			}
		}
		updated = true
		if o := office.New(s, time.Now).As(a.actor()); opts.dryRun {
			plan, err = o.Registrar().PreviewImport(ctx, people, opts.override)
		} else {
			plan, err = o.Registrar().Import(ctx, people, opts.override, "")
		}
		return err
	})
	if updated || err != nil && !errors.Is(err, store.ErrNoCohort) {
		return plan, err
	}
	kind := selection.Live
	if opts.rehearsal {
		kind = selection.Rehearsal
	}
	if plan, err = roster.PreviewCohort(people, kind); err != nil || opts.dryRun {
		return plan, err
	}
	return plan, a.withNewOffice(ctx, func(o *office.Office) error {
		_, err := o.Registrar().CreateCohort(ctx, people, kind, opts.reset)
		return err
	})
}

func refuseLive(s *store.Store, cohort selection.Cohort) error {
	if cohort.IsRehearsal() {
		return nil
	}
	return selection.Refusef("%s holds a live cohort, which is never replaced or made a rehearsal: leave out --reset and --rehearsal to update it, or give --db another database", s)
}

var roleNames = map[selection.Role]selection.Text{
	selection.RoleTeacher: selection.Textf("teacher"),
	selection.RoleStudent: selection.Textf("student"),
	roster.RoleTopic:      selection.Textf("topic"),
}

func printImport(out *render.Printer, plan roster.ImportPlan, dryRun bool) {
	printChanges(out, plan, dryRun)
	tally := func(people selection.Text, t roster.Tally) []string {
		return []string{people.In(out.Lang), strconv.Itoa(t.Added), strconv.Itoa(t.Changed), strconv.Itoa(t.Unchanged), strconv.Itoa(t.Absent)}
	}
	rows := [][]string{tally(selection.Textf("Teachers"), plan.Teachers), tally(selection.Textf("Students"), plan.Students)}
	if plan.Topics.Any() {
		rows = append(rows, tally(selection.Textf("Topics ## in an import"), plan.Topics))
	}
	if plan.Quotas.Any() {
		rows = append(rows, tally(selection.Textf("Quotas ## in an import"), plan.Quotas))
	}
	out.Table([]selection.Text{{}, selection.Textf("Added"), selection.Textf("Changed"), selection.Textf("Unchanged"), selection.Textf("Not in the file (kept)")}, rows)
	printNotes(out, plan.Notes)
	switch {
	case dryRun:
		out.Line(dryRunNotice)
	case plan.Rehearsal:
		out.Linef("Imported into a rehearsal, not a live cohort.")
	default:
		out.Linef("Imported into the live cohort.")
	}
	if !dryRun && len(plan.Added) > 0 {
		out.Linef("Next: duoselect codes --out FILE gives the new people their access codes.")
	}
}

var dryRunNotice = selection.Textf("This was a dry run: nothing was changed.")

// printChanges lists the first changes and, in a dry run, the first additions.
func printChanges(out *render.Printer, plan roster.ImportPlan, dryRun bool) {
	const mostChanges, mostAdded = 200, 40
	var rows [][]string
	total := len(plan.Changes)
	for _, c := range plan.Changes[:min(total, mostChanges)] {
		change := selection.Textf("%s: %q → %q", c.What(), c.From, c.To)
		rows = append(rows, []string{roleNames[c.Role].In(out.Lang), c.ID, c.Name, change.In(out.Lang)})
	}
	if dryRun {
		total += len(plan.Added) + len(plan.AddedTopics)
		for _, p := range plan.Added[:min(len(plan.Added), mostAdded)] {
			rows = append(rows, []string{roleNames[p.Role].In(out.Lang), p.ID, p.Name, selection.Textf("new").In(out.Lang)})
		}
		for _, t := range plan.AddedTopics[:min(len(plan.AddedTopics), mostAdded)] {
			rows = append(rows, []string{roleNames[roster.RoleTopic].In(out.Lang), string(t.ID), t.Title, selection.Textf("new").In(out.Lang)})
		}
	}
	if len(rows) > 0 {
		out.Table([]selection.Text{selection.Textf("Role"), selection.Textf("ID"), selection.Textf("Name"), selection.Textf("Change")}, rows)
	}
	if total > len(rows) {
		out.Linef("… and %d more; --json lists them all.", total-len(rows))
	}
}
