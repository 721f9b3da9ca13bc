package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/driver/native"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/testenv"
)

const maxStormServers = 16

// siteOptions say what is stormed: throwaway servers, or a running target.
type siteOptions struct {
	env                 testenv.Options
	strategy, rateLimit string
	servers             int
	targets             []string
	codes, caCert       string
	profile             profileOptions
}

func (o *siteOptions) addFlags(a *app, cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&o.env.Kind), "env", string(rig.Embedded),
		a.say("embedded (SQLite), local (mysqld and redis-server from PATH) or containers"))
	flags.IntVar(&o.servers, "servers", 1, a.say("how many throwaway servers"))
	flags.StringVar(&o.rateLimit, "rate-limit", "1000/5s", a.say("the throwaway servers' limit for each person; loose, so that it does not shield the engine"))
	addImageFlags(a, cmd, &o.env)
}

func (o *siteOptions) addStrategyFlag(a *app, cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.strategy, "strategy", string(selection.Batch), a.say("one of %s", strings.Join(namesOf(stormStrategies), ", ")))
}

// addTargetFlags adds --target, which cannot go with the flags that build a throwaway site.
func (o *siteOptions) addTargetFlags(a *app, cmd *cobra.Command, alsoThrowaway ...string) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.targets, "target", nil, a.say("storm the rehearsal or other system at `URL`, emptying its seats; repeat it for several servers"))
	flags.StringVar(&o.codes, "codes", "", a.say("the target's access codes, as `FILE` was written by duoselect codes"))
	flags.StringVar(&o.caCert, "ca-cert", "", a.say("trust the certificates in this PEM `FILE` for an https target"))
	o.profile.addFlags(a, cmd)
	for _, flag := range append(alsoThrowaway, "env", "servers", "strategy", "rate-limit", "mysql-image", "redis-image", "mysql-nodes") {
		forbidTogether(cmd, "target", flag)
	}
}

func (o *siteOptions) throwaway() bool { return len(o.targets) == 0 }

func (o *siteOptions) validate() error {
	switch {
	case !slices.Contains(rig.Envs, o.env.Kind):
		return usageErrorf("there is no --env %q: choose from %s", o.env.Kind, strings.Join(namesOf(rig.Envs), ", "))
	case o.strategy != "" && !slices.Contains(stormStrategies, selection.Strategy(o.strategy)):
		return usageErrorf("there is no strategy %q: choose from %s", o.strategy, strings.Join(namesOf(stormStrategies), ", "))
	case o.servers < 1 || o.servers > maxStormServers:
		return usageErrorf("--servers must be from 1 to %d", maxStormServers)
	case o.throwaway() != (o.codes == "" && o.profile.path == ""), o.codes != "" && o.profile.path != "":
		return usageErrorf("--target goes with one of --codes, for a duoselect rehearsal, and --profile, for another system")
	case o.caCert != "" && o.throwaway():
		return usageErrorf("--ca-cert needs --target")
	case !o.throwaway():
		return nil
	}
	return checkMySQLNodes(o.env)
}

// aim gives the job a driver for the target, or the spec of its throwaway servers.
func (o *siteOptions) aim(a *app, job *loadgen.Job) (err error) {
	if err := o.validate(); err != nil {
		return err
	}
	if o.throwaway() {
		job.Rig = rig.Spec{Env: o.env, Strategy: selection.Strategy(o.strategy), Servers: o.servers, RateLimit: o.rateLimit}
		job.Rig.Program, err = os.Executable()
		return err
	}
	target, err := parseTarget(o.targets, o.caCert)
	if err != nil {
		return err
	}
	job.Setting.Env, job.Setting.Servers = "target", len(target)
	if o.profile.path != "" {
		job.Driver, err = o.profile.driver(a, target, job.Timeout)
		return err
	}
	codes, err := readStormCodes(o.codes)
	job.Driver = native.New(target, codes, job.Timeout)
	return err
}

func parseTarget(urls []string, caCert string) (driver.Target, error) {
	roots, err := auth.Authorities(caCert)
	if err != nil {
		return nil, err
	}
	target, err := driver.ParseTarget(urls, roots)
	if err != nil {
		return nil, usageError{err}
	}
	return target, nil
}

func readStormCodes(path string) (native.Codes, error) {
	file, err := openTable(path)
	if err != nil {
		return nil, err
	}
	listed, err := roster.ReadCodes(file)
	codes := make(native.Codes, len(listed))
	for _, code := range listed {
		codes[code.Actor] = code.Code
	}
	return codes, refuseCodes(err)
}
