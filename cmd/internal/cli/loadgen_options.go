package cli

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

const maxStormClients = 50_000

// stormOptions are those of every command that sends a storm.
type stormOptions struct {
	site              siteOptions
	output            outputOptions
	clients           int
	rate              string
	latency           time.Duration
	duration, timeout time.Duration
}

func (o *stormOptions) addFlags(a *app, cmd *cobra.Command) {
	o.site.addFlags(a, cmd)
	o.output.addFlags(a, cmd)
	flags := cmd.Flags()
	flags.IntVar(&o.clients, "clients", 500, a.say("connections in use at once"))
	flags.StringVar(&o.rate, "rate", "", a.say("send `N` requests a second whatever the answers, or FROM..TO to ramp over --duration"))
	flags.DurationVar(&o.duration, "duration", 5*time.Second, a.say("the length of mixed, and of a ramp"))
	flags.DurationVar(&o.latency, "latency", 0, a.say("add this to every round trip, such as 3ms"))
	flags.DurationVar(&o.timeout, "patience", 30*time.Second, a.say("give up when a request has had no final answer for this long"))
}

// newJob checks the flags, and returns a job that still lacks its orders and people, and the load that the flags ask for.
func (o *stormOptions) newJob(cmd *cobra.Command, a *app, seed int64) (job loadgen.Job, shape plan.Shape, err error) {
	switch {
	case o.clients < 1 || o.clients > maxStormClients:
		return job, shape, usageErrorf("--clients must be from 1 to %d", maxStormClients)
	case o.duration <= 0 || o.timeout <= 0 || o.latency < 0:
		return job, shape, usageErrorf("--duration and --patience must be above zero, and --latency not below it")
	}
	shape = plan.Shape{Clients: o.clients, Latency: o.latency}
	if shape.Pace, err = plan.ParsePace(o.rate, o.duration); err != nil {
		return job, shape, usageError{err}
	}
	job = loadgen.Job{Duration: o.duration, Timeout: o.timeout, Progress: a.stormProgress(cmd.Context()), Setting: history.Setting{
		Seed: seed, Flags: repeatFlags(cmd.Flags(), seed),
		Versions: map[string]string{"duoselect": programVersion(), "go": runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH},
	}}
	if job.Output, err = o.output.parse(a); err != nil {
		return job, shape, err
	}
	err = o.site.aim(a, &job)
	return job, shape, err
}

// execute runs the job and prints its report.
func (o *stormOptions) execute(ctx context.Context, a *app, job loadgen.Job) error {
	if err := o.output.reserve(job.Evidence); err != nil {
		return err
	}
	r, err := loadgen.Execute(ctx, job)
	return o.output.finish(a, r, err)
}

// repeatFlags are the flags that were given and shape the storm, less the strategy,
// which has a field of its own. --db and --redis shape nothing and may hold passwords.
func repeatFlags(flags *pflag.FlagSet, seed int64) []string {
	var kept []string
	flags.Visit(func(flag *pflag.Flag) {
		if slices.Contains([]string{"db", "redis", "json", "lang", "out", "html", "junit", "rand-seed", "strategy", "yes"}, flag.Name) {
			return
		}
		if flag.NoOptDefVal != "" { // a value after a space would be read as a scenario
			kept = append(kept, "--"+flag.Name+"="+flag.Value.String())
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			kept = append(kept, "--"+flag.Name+" "+shellescape.Quote(value))
		}
	})
	if flags.Lookup("rand-seed") != nil {
		kept = append(kept, fmt.Sprint("--rand-seed ", seed))
	}
	return kept
}
