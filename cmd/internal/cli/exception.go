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
	addReasonFlag(cmd, &reason)
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show what would happen, and change nothing")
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
	return asException(a, &cobra.Command{
		Use:   "assign STUDENT TEACHER --reason TEXT",
		Short: "Give a student a confirmed seat with a teacher",
		Long: `Give a student a confirmed seat with a teacher, in place of any that they hold.
It overrides majors and rejections, with a warning, but never capacity.`,
		Example: `  duoselect assign 2023010101 T001 --reason "continues last year's project"`,
		Args:    exactArgs(2),
	}, func(args []string, reason string) (office.Step, error) {
		return office.Assign{Student: selection.StudentID(args[0]), Teacher: selection.TeacherID(args[1]), Reason: reason}, nil
	})
}

func newUnassignCommand(a *app) *cobra.Command {
	return asException(a, &cobra.Command{
		Use:     "unassign STUDENT --reason TEXT",
		Short:   "Take a student's seat back, confirmed or not",
		Example: `  duoselect unassign 2023010101 --reason "changed topic"`,
		Args:    exactArgs(1),
	}, func(args []string, reason string) (office.Step, error) {
		return office.Unassign{Student: selection.StudentID(args[0]), Reason: reason}, nil
	})
}

func newRemoveCommand(a *app) *cobra.Command {
	var role selection.Role
	cmd := asException(a, &cobra.Command{
		Use:   "remove ID --reason TEXT",
		Short: "Take out a student who has left, or a teacher who holds nobody",
		Long: `Take out a student who has left, which frees their seat, or a teacher who holds
nobody, who then comes off every list. The access code stops working and the
history stays.`,
		Example: `  duoselect remove 2023010101 --reason "left the university"`,
		Args:    exactArgs(1),
	}, func(args []string, reason string) (office.Step, error) {
		return office.Remove{ID: args[0], Role: role, Reason: reason}, nil
	})
	addRoleFlag(cmd, &role)
	return cmd
}

func newCapacityCommand(a *app) *cobra.Command {
	return asException(a, &cobra.Command{
		Use:     "capacity TEACHER N --reason TEXT",
		Short:   "Change a teacher's seats, but never to fewer than they hold",
		Example: `  duoselect capacity T001 8 --reason "agreed with the dean"`,
		Args:    exactArgs(2),
	}, func(args []string, reason string) (office.Step, error) {
		capacity, err := strconv.Atoi(args[1])
		if err != nil {
			return nil, usageErrorf("the capacity must be a whole number from 0 to %d, not %q", selection.MaxCapacity, args[1])
		}
		return office.SetCapacity{Teacher: selection.TeacherID(args[0]), Capacity: capacity, Reason: reason}, nil
	})
}
