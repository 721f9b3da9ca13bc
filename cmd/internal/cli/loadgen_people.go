package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/roster"
)

// peopleOptions say who a storm's people are and what they wish for.
type peopleOptions struct {
	seeds.Spec
	from   string
	tables tableFlags
}

func (o *peopleOptions) addFlags(cmd *cobra.Command) {
	addSizeFlags(cmd, &o.Spec)
	cmd.Flags().StringVar(&o.from, "from", "", "take people and wishes from teachers.csv, students.csv and choices.csv in `DIR`")
	o.tables.register(cmd)
	for _, invented := range []string{"teachers", "students", "capacity"} {
		cmd.MarkFlagsMutuallyExclusive("from", invented)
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
	return nil
}

func (o *peopleOptions) read(a *app, job *loadgen.Job, throwaway bool) error {
	input := func(kind roster.Kind, needed bool) tableInput {
		if !needed {
			return rosterInput(kind, "")
		}
		return rosterInput(kind, filepath.Join(o.from, string(kind)+".csv"))
	}
	files, err := o.tables.open(input(roster.Teachers, throwaway), input(roster.Students, throwaway), input(roster.Choices, true))
	if err != nil {
		return err
	}
	people := roster.Read(roster.Files{Teachers: files[0], Students: files[1]})
	lists := roster.ReadLists(files[2], nil).Among(people)
	people.Problems.Add(lists.Problems...)
	if _, err := roster.PreviewCohort(people, selection.Rehearsal); err != nil {
		return err
	}
	printNotes(a.notes(), append(people.Notes, lists.Notes...))
	job.Rig.Teachers, job.Rig.Students = people.People()
	job.Wishes = make([]plan.Wish, len(lists.Choices))
	for i, list := range lists.Choices {
		job.Wishes[i] = plan.Wish{StudentID: list.Owner.ID, TeacherIDs: roster.ListedIDs[string](list)}
	}
	return nil
}
