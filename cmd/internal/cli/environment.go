package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/selection"
)

// settings are the flags that say how a command works, in any command that has
// them. Flags that say what it does, or to whom, are left out on purpose: a
// variable that someone forgot must not agree to, remove or overwrite anything.
var settings = []string{
	"alert-webhook", "alert-service", "alert-secret", "reconcile-every",
	"smtp", "mail-from", "mail-rate", "public-url", "title", "zone",
	"env", "mysql-image", "redis-image", "mysql-nodes", "servers", "strategy", "rate-limit", "ca-cert",
	"clients", "rate", "duration", "latency", "patience", "threshold",
}

// isSetting reports whether cmd also reads the flag from the environment.
func isSetting(cmd *cobra.Command, flag *pflag.Flag) bool {
	switch {
	case cmd.Root().PersistentFlags().Lookup(flag.Name) == flag:
		return true
	case flag.NoOptDefVal != "": // a switch, such as --yes
		return false
	case cmd.Name() == "edit": // each of its flags is a change to make
		return false
	}
	return cmd.Name() == "select-serve" || slices.Contains(settings, flag.Name)
}

func variableOf(flag *pflag.Flag) string {
	return "DUOSELECT_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// readEnvironment fills the settings that the command line leaves out. It runs
// after parsing, so that --help never shows a password as a default. A flag stays
// unchanged in cobra's eyes, so that a variable conflicts with no other flag.
func (a *app) readEnvironment(cmd *cobra.Command) (err error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		value := a.Getenv(variableOf(flag))
		if value == "" || flag.Changed || !isSetting(cmd, flag) {
			return
		}
		// The cause may quote the value, which may be a secret.
		if flag.Value.Set(value) != nil {
			err = selection.Errorf("%s is not a valid value for --%s", variableOf(flag), flag.Name)
		}
		delete(flag.Annotations, cobra.BashCompOneRequiredFlag)
	})
	return err
}

// nameVariablesInHelp adds each setting's variable to the help of cmd and its subcommands.
func (a *app) nameVariablesInHelp(cmd *cobra.Command) {
	describe := func(flag *pflag.Flag) {
		if isSetting(cmd, flag) && !strings.Contains(flag.Usage, variableOf(flag)) {
			flag.Usage = a.say("%s (or %s) ## a flag's help and its variable", flag.Usage, variableOf(flag))
		}
	}
	cmd.PersistentFlags().VisitAll(describe)
	cmd.Flags().VisitAll(describe)
	for _, sub := range cmd.Commands() {
		a.nameVariablesInHelp(sub)
	}
}
