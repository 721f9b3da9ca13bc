package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
)

// asException completes the command of one of the office's exceptions.
func asException(a *app, cmd *cobra.Command, step func(args []string, reason string) (office.Step, error)) *cobra.Command {
	var opts stepOptions
	var reason string
	addReasonFlag(a, cmd, &reason)
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, a.say("show what would happen, and change nothing"))
	cmd.GroupID = groupOffice
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		exception, err := step(args, reason)
		if err != nil {
			return err
		}
		return opts.take(cmd.Context(), a, exception)
	}
	return cmd
}

func newAssignCommand(a *app) *cobra.Command {
	var step office.Assign
	cmd := asException(a, &cobra.Command{
		Use:   "assign STUDENT TEACHER [--topic ID] [--add-seat] --reason TEXT",
		Short: a.say("Give a student a confirmed seat with a teacher"),
		Long: a.say(`Give a student a confirmed seat with a teacher, in place of any that they hold.
It overrides majors, types and rejections, with a warning. It never passes a
limit, but --add-seat raises those that are full in the same step, so that
nobody else can take the new seat.`),
		Example: `  duoselect assign 2023010101 T001 --reason "continues last year's project"
  duoselect assign 2023010102 T001 --topic P07 --add-seat --reason "agreed with the dean"`,
		Args: exactArgs(2),
	}, func(args []string, reason string) (office.Step, error) {
		step.Student, step.Teacher, step.Reason = selection.StudentID(args[0]), selection.TeacherID(args[1]), reason
		return step, nil
	})
	cmd.Flags().StringVar((*string)(&step.Topic), "topic", "", a.say("the `ID` of one of that teacher's topics"))
	cmd.Flags().BoolVar(&step.AddSeat, "add-seat", false, a.say("raise the teacher's, the topic's and the quota's seats where they are full"))
	return cmd
}

func newUnassignCommand(a *app) *cobra.Command {
	var bar bool
	cmd := asException(a, &cobra.Command{
		Use:   "unassign STUDENT [--bar] --reason TEXT",
		Short: a.say("Take a student's seat back, confirmed or not"),
		Long: a.say(`Take a student's seat back, confirmed or not. In a running ranked round their list
stays, and they are back in the present pass.`),
		Example: `  duoselect unassign 2023010101 --bar --reason "accepted by mistake"`,
		Args:    exactArgs(1),
	}, func(args []string, reason string) (office.Step, error) {
		return office.Unassign{Student: selection.StudentID(args[0]), Bar: bar, Reason: reason}, nil
	})
	cmd.Flags().BoolVar(&bar, "bar", false, a.say("also record the teacher's rejection, so that the two are not paired again"))
	return cmd
}

func newSwapCommand(a *app) *cobra.Command {
	return asException(a, &cobra.Command{
		Use:     "swap STUDENT STUDENT --reason TEXT",
		Short:   a.say("Give each of two students the other's seat, in one step"),
		Example: `  duoselect swap 2023010101 2023010102 --reason "both teachers agree"`,
		Args:    exactArgs(2),
	}, func(args []string, reason string) (office.Step, error) {
		return office.Swap{Student: selection.StudentID(args[0]), Other: selection.StudentID(args[1]), Reason: reason}, nil
	})
}

func newAllowCommand(a *app) *cobra.Command {
	return asException(a, &cobra.Command{
		Use:     "allow STUDENT TEACHER --reason TEXT",
		Short:   a.say("Lift a teacher's rejections of a student, who may then ask again"),
		Example: `  duoselect allow 2023010101 T001 --reason "declined by mistake"`,
		Args:    exactArgs(2),
	}, func(args []string, reason string) (office.Step, error) {
		return office.Allow{Student: selection.StudentID(args[0]), Teacher: selection.TeacherID(args[1]), Reason: reason}, nil
	})
}

func newRemoveCommand(a *app) *cobra.Command {
	var role selection.Role
	cmd := asException(a, &cobra.Command{
		Use:   "remove ID --reason TEXT",
		Short: a.say("Take out a student who has left, or a teacher who holds nobody"),
		Long: a.say(`Take out a student who has left, which frees their seat, or a teacher who holds
nobody, who then comes off every list. The access code stops working and the
history stays.`),
		Example: `  duoselect remove 2023010101 --reason "left the university"`,
		Args:    exactArgs(1),
	}, func(args []string, reason string) (office.Step, error) {
		return office.Remove{ID: args[0], Role: role, Reason: reason}, nil
	})
	addRoleFlag(a, cmd, &role)
	return cmd
}

func newRestoreCommand(a *app) *cobra.Command {
	var role selection.Role
	cmd := asException(a, &cobra.Command{
		Use:   "restore ID --reason TEXT",
		Short: a.say("Bring a removed student or teacher back"),
		Long: a.say(`Bring a removed student or teacher back. They do not get back the seat, the places
on lists or the access code that they lost.`),
		Example: `  duoselect restore 2023010101 --reason "back from leave"`,
		Args:    exactArgs(1),
	}, func(args []string, reason string) (office.Step, error) {
		return office.Restore{ID: args[0], Role: role, Reason: reason}, nil
	})
	addRoleFlag(a, cmd, &role)
	return cmd
}

func newCapacityCommand(a *app) *cobra.Command {
	var step office.SetCapacity
	cmd := asException(a, &cobra.Command{
		Use:   "capacity TEACHER N [--topic ID | --type TYPE] --reason TEXT",
		Short: a.say("Change the seats of a teacher, a topic or a quota, but never to fewer than are held"),
		Example: `  duoselect capacity T001 8 --reason "agreed with the dean"
  duoselect capacity T001 3 --type 专硕 --reason "a new industry project"`,
		Args: exactArgs(2),
	}, func(args []string, reason string) (office.Step, error) {
		capacity, err := strconv.Atoi(args[1])
		if err != nil {
			return nil, usageErrorf("the capacity must be a whole number from 0 to %d, not %q", selection.MaxCapacity, args[1])
		}
		step.Teacher, step.Capacity, step.Reason = selection.TeacherID(args[0]), capacity, reason
		return step, nil
	})
	cmd.Flags().StringVar((*string)(&step.Topic), "topic", "", a.say("change the teacher's topic with this `ID`"))
	cmd.Flags().StringVar(&step.Type, "type", "", a.say("change, or add, the teacher's quota for this `TYPE` of student"))
	forbidTogether(cmd, "topic", "type")
	return cmd
}
