// Package cli is the command line: one file for each command, and the only
// place where the product's packages are wired together.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/selection"
)

// version is set by the release build.
var version string

// Process is all that the program gets from outside.
type Process struct {
	Args           []string // without the program's name
	Getenv         func(string) string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Main runs the program in this process and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for an orderly end. A second one quits at once.
	context.AfterFunc(ctx, stop)
	deferSuspension()
	return Run(ctx, Process{os.Args[1:], os.Getenv, os.Stdin, os.Stdout, os.Stderr})
}

// Run runs one command line and returns its exit status.
func Run(ctx context.Context, process Process) int {
	a := &app{Process: process, began: time.Now()}
	a.peek()
	root := newRootCommand(a)
	root.SetArgs(process.Args)
	root.SetIn(process.Stdin)
	root.SetOut(process.Stdout)
	root.SetErr(process.Stderr)
	a.wordCobrasHelp(root) // the completion command keeps the output that it finds
	cmd, err := root.ExecuteContextC(ctx)
	if _, _, unknown := root.Find(process.Args); err != nil && unknown != nil {
		err = unknownCommand(root, a.firstWord)
	}
	return a.exit(ctx, cmd, err)
}

// The groups of the help text.
const (
	groupOffice  = "office"
	groupService = "service"
	groupTesting = "testing"
)

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "duoselect",
		Short: a.say("Run thesis-advisor selection rounds (导师双选), and prove them correct under load"),
		Example: `  duoselect loadgen rush           # seed, serve, storm and audit a throwaway cohort
  duoselect select-serve --demo    # play a round in a browser`,
		Version:           programVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.start(cmd) },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.db, "db", "duoselect.db", a.say("a SQLite path, or mysql://user:password@host:port/name, with commas between a group's hosts"))
	flags.StringVar(&a.redis, "redis", "", a.say("redis://… or rediss://…, shared by several servers"))
	flags.BoolVar(&a.json, "json", false, a.say("print one JSON document"))
	flags.StringVar((*string)(&a.lang), "lang", "", a.say("en or zh; by default from the locale or the browser"))
	root.AddGroup(
		&cobra.Group{ID: groupOffice, Title: a.say("The office's round:")},
		&cobra.Group{ID: groupService, Title: a.say("Serving and auditing:")},
		&cobra.Group{ID: groupTesting, Title: a.say("Testing:")},
	)
	root.AddCommand(
		newInitCommand(a), newStaffCommand(a), newLogCommand(a), newTitleCommand(a), newNoticeCommand(a), newMailCommand(a), newPrintCommand(a),
		newSeedCommand(a), newCodesCommand(a), newRoundCommand(a), newTopicsCommand(a), newChoicesCommand(a), newPlaceCommand(a),
		newAssignCommand(a), newUnassignCommand(a), newSwapCommand(a), newAllowCommand(a), newRemoveCommand(a), newRestoreCommand(a),
		newCapacityCommand(a), newHistoryCommand(a), newExportCommand(a),
		newServeCommand(a), newStrategyCommand(a), newReconcileCommand(a), newAlertCommand(a), newUpgradeCommand(a),
		newLoadgenCommand(a), newTestenvCommand(a),
	)
	a.nameVariablesInHelp(root)
	return root
}

// start completes the flags. An error before its end is one of usage.
func (a *app) start(cmd *cobra.Command) error {
	if err := a.readEnvironment(cmd); err != nil {
		return err
	}
	switch a.langGiven = a.lang != ""; {
	case !a.langGiven:
		a.lang = a.localeLang()
	case !a.lang.Known():
		return selection.Errorf("--lang must be one of %s, not %q", selection.Languages(), a.lang)
	}
	if err := checkRequiredFlags(cmd); err != nil {
		return err
	}
	if err := checkFlagPairs(cmd); err != nil {
		return err
	}
	a.onlyReads, _ = cmd.Flags().GetBool("dry-run") // false where there is no such flag
	a.started = true
	return nil
}

func (a *app) localeLang() selection.Lang {
	for _, name := range []string{"LC_ALL", "LC_MESSAGES", "LANG"} {
		if locale := a.Getenv(name); locale != "" {
			tag, _, _ := strings.Cut(locale, ".")
			return selection.MatchLang(strings.ReplaceAll(tag, "_", "-"))
		}
	}
	return selection.English
}

func programVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

// newGroupCommand returns a command that only holds others.
func newGroupCommand(use, short, group string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, GroupID: group, Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return errors.Join(cmd.Help(), usageErrorf("%s needs one of its commands", cmd.Name()))
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}
