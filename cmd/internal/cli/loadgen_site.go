package cli

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/client"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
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
}

func (o *siteOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&o.env.Kind), "env", string(rig.Embedded),
		"embedded (SQLite), local (mysqld and redis-server from PATH) or containers")
	flags.IntVar(&o.servers, "servers", 1, "how many throwaway servers")
	flags.StringVar(&o.rateLimit, "rate-limit", "1000/5s", "the throwaway servers' limit for each person; loose, so that it does not shield the engine")
	addImageFlags(cmd, &o.env)
}

func (o *siteOptions) addStrategyFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.strategy, "strategy", string(selection.Batch), "one of "+strings.Join(namesOf(stormStrategies), ", "))
}

// addTargetFlags adds --target, which cannot go with the flags that build a throwaway site.
func (o *siteOptions) addTargetFlags(cmd *cobra.Command, alsoThrowaway ...string) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.targets, "target", nil, "storm the rehearsal at `URL`, emptying its seats; repeat it for several servers")
	flags.StringVar(&o.codes, "codes", "", "the target's access codes, as `FILE` was written by duoselect codes")
	flags.StringVar(&o.caCert, "ca-cert", "", "trust the certificates in this PEM `FILE` for an https target")
	cmd.MarkFlagsRequiredTogether("target", "codes")
	for _, flag := range append(alsoThrowaway, "env", "servers", "strategy", "rate-limit", "mysql-image", "redis-image") {
		cmd.MarkFlagsMutuallyExclusive("target", flag)
	}
}

func (o *siteOptions) throwaway() bool { return len(o.targets) == 0 && o.codes == "" }

func (o *siteOptions) validate() error {
	switch {
	case !slices.Contains(rig.Envs, o.env.Kind):
		return usageErrorf("there is no --env %q: choose from %s", o.env.Kind, strings.Join(namesOf(rig.Envs), ", "))
	case o.strategy != "" && !slices.Contains(stormStrategies, selection.Strategy(o.strategy)):
		return usageErrorf("there is no strategy %q: choose from %s", o.strategy, strings.Join(namesOf(stormStrategies), ", "))
	case o.servers < 1 || o.servers > maxStormServers:
		return usageErrorf("--servers must be from 1 to %d", maxStormServers)
	case o.caCert != "" && o.throwaway():
		return usageErrorf("--ca-cert needs --target")
	}
	return nil
}

func (o *siteOptions) spec(work stormWork) rig.Spec {
	return rig.Spec{
		Env: o.env, Strategy: work.strategy, Servers: o.servers, RateLimit: o.rateLimit,
		Faults: work.faults, Teachers: work.teachers, Students: work.students,
	}
}

func (o *siteOptions) build(ctx context.Context, work stormWork) (_ *rig.Rig, err error) {
	spec := o.spec(work)
	if spec.Program, err = os.Executable(); err != nil {
		return nil, err
	}
	return rig.Start(ctx, spec)
}

func (o *siteOptions) aimAtRig(ctx context.Context, job *loadgen.Job, work stormWork, built *rig.Rig) error {
	versions, err := built.Versions(ctx)
	if err != nil {
		return err
	}
	maps.Copy(versions, job.Setting.Versions)
	job.Setting.Env, job.Setting.Strategy, job.Setting.Servers = string(o.env.Kind), string(work.strategy), o.servers
	job.Setting.Versions, job.Codes, job.Orders = versions, built.Codes(), slices.Clone(job.Orders)
	job.Renew = built.Renew
	for i, fault := range work.faults {
		if fault != "" {
			job.Orders[i].Fault = built.Fault(fault)
		}
	}
	job.Target, err = client.NewTarget(built.URLs(), nil)
	return err
}

func (o *siteOptions) aimAtTarget(job *loadgen.Job) error {
	roots, err := auth.Authorities(o.caCert)
	if err != nil {
		return err
	}
	if job.Target, err = client.NewTarget(o.targets, roots); err != nil {
		return usageError{err}
	}
	job.Setting.Env, job.Setting.Servers = "target", len(o.targets)
	file, err := openTable(o.codes)
	if err != nil {
		return err
	}
	codes, err := seeds.ReadCodes(file)
	job.Codes = make(runner.Codes, len(codes))
	for _, code := range codes {
		job.Codes[code.Actor] = code.Code
	}
	return err
}
