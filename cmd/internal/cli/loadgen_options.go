package cli

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/selection"
)

const (
	maxStormClients = 50_000
	maxStormRate    = 10_000_000
)

// stormOptions are those of every command that sends a storm.
type stormOptions struct {
	site               siteOptions
	output             outputOptions
	clients            int
	rate               string
	latency            time.Duration
	duration, patience time.Duration
}

func (o *stormOptions) addFlags(cmd *cobra.Command) {
	o.site.addFlags(cmd)
	o.output.addFlags(cmd)
	flags := cmd.Flags()
	flags.IntVar(&o.clients, "clients", 500, "connections in use at once")
	flags.StringVar(&o.rate, "rate", "", "send `N` requests a second whatever the answers, or FROM..TO to ramp over --duration")
	flags.DurationVar(&o.duration, "duration", 5*time.Second, "the length of mixed, and of a ramp")
	flags.DurationVar(&o.latency, "latency", 0, "add this to every round trip, such as 3ms")
	flags.DurationVar(&o.patience, "patience", 30*time.Second, "give up when a request has had no final answer for this long")
}

// stormWork is a run that is ready but for its servers.
type stormWork struct {
	job   loadgen.Job
	shape plan.Shape
	// faults are the orders', one each; "" is none.
	faults   []rig.Fault
	strategy selection.Strategy
	teachers []selection.Teacher
	students []selection.Student
}

// order adds a storm, or one under each fault.
func (w *stormWork) order(order loadgen.Order, faults ...rig.Fault) {
	if len(faults) == 0 {
		faults = []rig.Fault{""}
	}
	for _, fault := range faults {
		w.job.Orders, w.faults = append(w.job.Orders, order), append(w.faults, fault)
	}
}

func (o *stormOptions) newWork(cmd *cobra.Command, seed int64) (stormWork, error) {
	work := stormWork{strategy: selection.Strategy(o.site.strategy), shape: plan.Shape{Clients: o.clients, Latency: o.latency}}
	switch {
	case o.clients < 1 || o.clients > maxStormClients:
		return work, usageErrorf("--clients must be from 1 to %d", maxStormClients)
	case o.duration <= 0 || o.patience <= 0 || o.latency < 0:
		return work, usageErrorf("--duration and --patience must be above zero, and --latency not below it")
	}
	var err error
	if work.shape.Pace, err = parsePace(o.rate, o.duration); err != nil {
		return work, err
	}
	work.job = loadgen.Job{Duration: o.duration, Timeout: o.patience, Setting: history.Setting{
		Seed: seed, Flags: repeatFlags(cmd.Flags(), seed),
		Versions: map[string]string{"duoselect": programVersion(), "go": runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH},
	}}
	if err := o.site.validate(); err != nil {
		return work, err
	}
	return work, o.output.parseThresholds()
}

func parsePace(text string, ramp time.Duration) (plan.Pace, error) {
	if text == "" {
		return plan.Pace{}, nil
	}
	first, last, ramps := strings.Cut(strings.TrimSuffix(text, "/s"), "..")
	if !ramps {
		last, ramp = first, 0
	}
	from, badFrom := strconv.ParseFloat(first, 64)
	to, badTo := strconv.ParseFloat(last, 64)
	if inRange := from >= 0 && to >= 1 && max(from, to) <= maxStormRate; badFrom != nil || badTo != nil || !inRange {
		return plan.Pace{}, usageErrorf("--rate is requests a second, such as 5000, or a ramp such as 100..5000; not %q", text)
	}
	return plan.Pace{From: from, To: to, Ramp: ramp}, nil
}

// repeatFlags are the flags that were given and shape the storm, less the strategy,
// which has a field of its own. --db and --redis shape nothing and may hold passwords.
func repeatFlags(flags *pflag.FlagSet, seed int64) []string {
	var kept []string
	flags.Visit(func(flag *pflag.Flag) {
		if slices.Contains([]string{"db", "redis", "json", "lang", "out", "html", "junit", "rand-seed", "strategy"}, flag.Name) {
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
