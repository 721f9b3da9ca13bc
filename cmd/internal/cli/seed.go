package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/sheet"
)

type seedOptions struct {
	seeds.Spec
	reset bool
}

func newSeedCommand(a *app) *cobra.Command {
	var opts seedOptions
	cmd := &cobra.Command{
		Use:   "seed",
		Short: a.say("Invent a rehearsal cohort, or import the real one"),
		Long: a.say(`Invent a rehearsal cohort with one open rush round. Every teacher takes every
major, and nobody has an access code yet. With --topics the round is by topic,
and with --types most teachers have a quota for each type of student.
For real people, see seed import.`),
		Example: `  duoselect seed
  duoselect seed --teachers 20 --students 200 --capacity 12 --reset
  duoselect seed --topics 900 --types 2 --reset
  duoselect seed import --teachers teachers.xlsx --students students.xlsx`,
		GroupID: groupOffice,
		Args:    noArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runSeed(cmd.Context(), a, opts) },
	}
	flags := cmd.Flags()
	addSizeFlags(a, cmd, &opts.Spec)
	flags.Int64Var(&opts.Seed, "rand-seed", 1, a.say("the same number gives the same people"))
	flags.BoolVar(&opts.reset, "reset", false, a.say("replace the rehearsal in --db"))
	cmd.AddCommand(newSeedImportCommand(a), newSeedTemplateCommand(a))
	return cmd
}

func runSeed(ctx context.Context, a *app, opts seedOptions) error {
	if err := checkSize(opts.Spec, 0); err != nil {
		return err
	}
	cohort, err := working(a, selection.Textf("Seeding"), func() (cohort selection.Cohort, err error) {
		teachers, students := seeds.Generate(opts.Spec)
		err = a.withNewOffice(ctx, func(o *office.Office) (err error) {
			cohort, err = o.CreateRehearsal(ctx, office.Rehearsal{Teachers: teachers, Students: students, Topics: seeds.Topics(opts.Spec, teachers), Replace: opts.reset})
			return err
		})
		return cohort, err
	})
	if err != nil {
		return err
	}
	document := struct {
		Teachers int       `json:"teachers"`
		Students int       `json:"students"`
		Topics   int       `json:"topics,omitempty"`
		Seats    int       `json:"seats"`
		Seed     int64     `json:"rand_seed"`
		Round    string    `json:"round"`
		Closes   time.Time `json:"closes"`
	}{opts.Teachers, opts.Students, opts.Topics, opts.Teachers * opts.Capacity, opts.Seed, cohort.Round.Name, cohort.Round.Closes}
	return show(a, document, func(out *render.Printer) {
		out.Linef("Invented a rehearsal from seed %d: teachers %d, students %d, seats %d.",
			opts.Seed, opts.Teachers, opts.Students, document.Seats)
		if opts.Topics > 0 {
			out.Linef("Students choose among %d topics.", opts.Topics)
		}
		out.Linef("The rush round %q is open until %s.", document.Round, query.Clock{Now: time.Now()}.Describe(document.Closes))
		out.Linef("Next: duoselect codes --out codes.csv")
	})
}

func addSizeFlags(a *app, cmd *cobra.Command, spec *seeds.Spec) {
	flags := cmd.Flags()
	flags.IntVar(&spec.Teachers, "teachers", 300, a.say("how many teachers to invent"))
	flags.IntVar(&spec.Students, "students", 5000, a.say("how many students to invent"))
	flags.IntVar(&spec.Capacity, "capacity", 17, a.say("each invented teacher's seats"))
	flags.IntVar(&spec.Topics, "topics", 0, a.say("how many topics to invent, shared among the teachers"))
	flags.IntVar(&spec.Types, "types", 0, a.say("how many types of student to invent, with quotas for them"))
}

func checkSize(spec seeds.Spec, leastCapacity int) error {
	switch {
	case min(spec.Teachers, spec.Students) < 1 || max(spec.Teachers, spec.Students) > sheet.MaxRows:
		return usageErrorf("--teachers and --students must be from 1 to %d", sheet.MaxRows)
	case spec.Capacity < leastCapacity || spec.Capacity > selection.MaxCapacity:
		return usageErrorf("--capacity must be from %d to %d", leastCapacity, selection.MaxCapacity)
	case spec.Topics < 0 || spec.Topics > sheet.MaxRows:
		return usageErrorf("--topics must be from 0 to %d", sheet.MaxRows)
	case spec.Types < 0 || spec.Types > len(seeds.Types):
		return usageErrorf("--types must be from 0 to %d", len(seeds.Types))
	}
	return nil
}
