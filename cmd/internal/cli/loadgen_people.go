package cli

import (
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/selection/sheet"
)

// peopleOptions say who a storm's people are and what they wish for.
type peopleOptions struct {
	seeds.Spec
	from   string
	tables tableFlags
}

func (o *peopleOptions) addFlags(a *app, cmd *cobra.Command) {
	addSizeFlags(a, cmd, &o.Spec)
	cmd.Flags().StringVar(&o.from, "from", "", a.say("take people and wishes from teachers.csv, students.csv and choices.csv in `DIR`, with topics.csv and quotas.csv if it has them"))
	for _, name := range []string{"topics", "types"} {
		cmd.Flags().Lookup(name).Usage += a.say(" (default: some, if the topics or apply scenario runs)")
	}
	o.tables.register(a, cmd)
	for _, invented := range []string{"teachers", "students", "capacity", "topics", "types"} {
		forbidTogether(cmd, "from", invented)
	}
}

// inventLimits gives an invented cohort topics and types, unless flags say otherwise.
// It sets the flags, so that the command that repeats any one storm has the same cohort.
func (o *peopleOptions) inventLimits(flags *pflag.FlagSet) {
	const topicsEach, types = 3, 2
	for name, value := range map[string]int{"topics": min(topicsEach*o.Teachers, sheet.MaxRows), "types": types} {
		if o.from == "" && !flags.Changed(name) {
			_ = flags.Set(name, strconv.Itoa(value)) // any number parses
		}
	}
}

// load gives the job its wishes and, for a throwaway cohort, its people.
func (o *peopleOptions) load(a *app, job *loadgen.Job, throwaway bool) error {
	switch {
	case o.from != "":
		return o.read(a, job, throwaway)
	case !throwaway:
		return nil
	}
	if err := checkSize(o.Spec, 1); err != nil {
		return err
	}
	o.Seed = job.Setting.Seed
	job.Rig.Teachers, job.Rig.Students = seeds.Generate(o.Spec)
	job.Rig.Topics = seeds.Topics(o.Spec, job.Rig.Teachers)
	return nil
}

func (o *peopleOptions) read(a *app, job *loadgen.Job, throwaway bool) error {
	path := func(kind roster.Kind) string { return filepath.Join(o.from, string(kind)+".csv") }
	has := func(kind roster.Kind) bool {
		_, err := os.Stat(path(kind))
		return throwaway && !os.IsNotExist(err)
	}
	input := func(kind roster.Kind, needed bool) tableInput {
		if !needed {
			return rosterInput(kind, "")
		}
		return rosterInput(kind, path(kind))
	}
	files, err := o.tables.open(input(roster.Teachers, throwaway), input(roster.Students, throwaway), input(roster.Choices, true),
		input(roster.Topics, has(roster.Topics)), input(roster.Quotas, has(roster.Quotas)))
	if err != nil {
		return err
	}
	people := roster.Read(roster.Files{Teachers: files[0], Students: files[1], Topics: files[3], Quotas: files[4]})
	lists := roster.ReadLists(files[2], nil).Among(people)
	people.Problems.Add(lists.Problems...)
	cohort, err := roster.FreshCohort(people)
	if err != nil {
		return err
	}
	printNotes(a.notes(), append(people.Notes, lists.Notes...))
	job.Rig.Teachers, job.Rig.Students, job.Rig.Topics = cohort.Teachers, cohort.Students, cohort.Topics
	job.Wishes = make([]plan.Wish, len(lists.Choices))
	for i, list := range lists.Choices {
		if job.Wishes[i].StudentID = list.Owner.ID; lists.ByTopic {
			job.Wishes[i].TopicIDs = roster.ListedIDs[string](list)
		} else {
			job.Wishes[i].TeacherIDs = roster.ListedIDs[string](list)
		}
	}
	return nil
}
