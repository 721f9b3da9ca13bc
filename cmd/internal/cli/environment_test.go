package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/testenv/must"
)

// parsed is the command of a line, after it has read the environment.
func parsed(t *testing.T, getenv func(string) string, line ...string) (*cobra.Command, error) {
	a := &app{Process: Process{Getenv: getenv}}
	cmd, args, err := newRootCommand(a).Find(line)
	must.Succeed(t, err)
	must.Succeed(t, cmd.ParseFlags(args))
	return cmd, a.readEnvironment(cmd)
}

func TestSettingsComeFromTheEnvironmentUnlessTheyAreGiven(t *testing.T) {
	env := map[string]string{
		"DUOSELECT_LISTEN": "127.0.0.1:1", "DUOSELECT_TRUSTED_PROXY": "10.0.0.1,10.0.0.2", "DUOSELECT_TITLE": "信息学院",
		"DUOSELECT_ALERT_SECRET": "SEC1", "DUOSELECT_CLIENTS": "7", "DUOSELECT_ZONE": "Asia/Shanghai", "DUOSELECT_DB": "a.db",
	}
	for _, c := range []struct{ line, flag, want string }{
		{"select-serve", "listen", "127.0.0.1:1"},
		{"select-serve --listen 127.0.0.1:2", "listen", "127.0.0.1:2"},
		{"select-serve", "trusted-proxy", "[10.0.0.1,10.0.0.2]"},
		{"select-serve --trusted-proxy 10.0.0.3", "trusted-proxy", "[10.0.0.3]"},
		{"select-serve", "title", "信息学院"},
		{"alert test", "alert-secret", "SEC1"},
		{"loadgen", "clients", "7"},
		{"round create", "zone", "Asia/Shanghai"},
		{"round edit", "zone", ""},
		{"round edit", "db", "a.db"},
	} {
		cmd, err := parsed(t, func(name string) string { return env[name] }, strings.Fields(c.line)...)
		must.Succeed(t, err)
		if got := cmd.Flag(c.flag).Value.String(); got != c.want {
			t.Errorf("%s: --%s is %q, want %q", c.line, c.flag, got, c.want)
		}
	}
}

func TestNoVariableAgreesToAnythingOrNamesWhatACommandActsOn(t *testing.T) {
	actsOn := strings.Fields("accept reason reissue target codes profile fault out role teachers students choices rankings opens closes mode method")
	var check func(*cobra.Command)
	check = func(each *cobra.Command) {
		// "1" is a valid value of almost every type.
		cmd, _ := parsed(t, func(string) string { return "1" }, strings.Fields(each.CommandPath())[1:]...)
		cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) {
			if (flag.Value.Type() == "bool" || slices.Contains(actsOn, flag.Name)) && flag.Value.String() != flag.DefValue {
				t.Errorf("%s sets --%s of %s", variableOf(flag), flag.Name, cmd.CommandPath())
			}
		})
		for _, sub := range each.Commands() {
			check(sub)
		}
	}
	check(newRootCommand(new(app)))
}

func TestABadVariableIsNamedAndNoValueIsPrinted(t *testing.T) {
	for line, want := range map[string]int{"select-serve": exitUsage, "select-serve --help": exitClean} {
		var output strings.Builder
		getenv := func(name string) string {
			return map[string]string{"DUOSELECT_RATE_LIMIT": "hunter2", "DUOSELECT_ALERT_SECRET": "hunter2"}[name]
		}
		status := Run(t.Context(), Process{Args: strings.Fields(line), Getenv: getenv, Stdout: &output, Stderr: &output})
		if text := output.String(); status != want || !strings.Contains(text, "DUOSELECT_RATE_LIMIT") || strings.Contains(text, "hunter2") {
			t.Errorf("%s exits %d with:\n%s", line, status, text)
		}
	}
}
