package cli

import (
	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/selection/office"
)

func newTitleCommand(a *app) *cobra.Command {
	cmd := newPlainStepCommand(a, "title TEXT", "Change what heads the cohort's pages", 1,
		func(args []string) office.Step { return office.SetTitle{Title: args[0]} })
	cmd.GroupID = groupOffice
	return cmd
}

func newNoticeCommand(a *app) *cobra.Command {
	turn := func(on bool) func([]string) office.Step {
		return func([]string) office.Step { return office.SetPublicNotice{On: on} }
	}
	return newGroupCommand("notice", a.say("Turn the public notice (公示) of published results on or off"), groupOffice,
		newPlainStepCommand(a, "on", "Let anyone read the published results at /notice, with masked student numbers", 0, turn(true)),
		newPlainStepCommand(a, "off", "Take the public notice down", 0, turn(false)))
}
