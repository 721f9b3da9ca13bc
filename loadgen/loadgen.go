// Package loadgen storms a selection system and judges what became of its data.
//
// A storm is a plan drawn from a seed (package plan), sent (runner, driver) to a
// running target or to throwaway servers (rig), recorded (history), judged
// (check), summarised (report) and kept (evidence). This package runs those steps in order.
package loadgen

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/driver/native"
	"github.com/duoselect/duoselect/loadgen/evidence"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
)

// An Order is one storm to run.
type Order struct {
	Scenario plan.Scenario
	Shape    plan.Shape
	// Fault is empty for none. Only throwaway servers can be given one.
	Fault rig.Fault
	// Recorded, when set, is sent instead of a plan drawn from the seed.
	Recorded *plan.Plan
}

// A Job is a whole run.
type Job struct {
	// Driver speaks to a running target. Without one, the job builds the throwaway servers of Rig.
	Driver  driver.Driver
	Rig     rig.Spec
	Setting history.Setting
	Orders  []Order
	// Wishes are real preferences; without them they are invented.
	Wishes []plan.Wish
	// Backups has students send all their wishes as one decision.
	Backups bool
	// Recorded is the cohort of the orders' recorded plans.
	Recorded *plan.Cohort
	// Duration is the length of the mixed scenario.
	Duration time.Duration
	// Timeout is how long a request is retried before the run gives up.
	Timeout time.Duration
	Output
	// Progress, when set, is told several times a second how the named storm is going, and with no name when it is over.
	Progress func(storm plan.Scenario, progress runner.Progress)

	throwaway *throwaway
	leftOut   []history.LeftOut
}

// Output says how a run is reported and kept.
type Output struct {
	Lang       selection.Lang
	Thresholds []report.Threshold
	Evidence   evidence.Keeper
	// During runs a slow step, and may tell the user what it is.
	During func(doing selection.Text, step func() error) error
}

// Add orders a storm, or one under each fault.
func (job *Job) Add(order Order, faults ...rig.Fault) {
	if len(faults) == 0 {
		job.Orders = append(job.Orders, order)
	}
	for _, order.Fault = range faults {
		job.Orders = append(job.Orders, order)
	}
}

// Execute runs the job, reports on it and keeps its evidence. There may be both
// a report and an error, in starting or in cleaning up.
func Execute(ctx context.Context, job Job) (r *report.Report, err error) {
	if err := checkDescriptors(job.connections()); err != nil {
		return nil, err
	}
	defer collectEagerly()()
	defer runtime.KeepAlive(make([]byte, ballast))
	job.Setting.Started = time.Now()
	if job.Driver == nil {
		if err := job.startRig(ctx); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, job.throwaway.Close()) }()
	}
	judged, err := Run(ctx, job)
	var logs []string
	if job.throwaway != nil {
		if crash := job.throwaway.Crashed(ctx); crash != nil {
			// The crash is the cause of any other error, and its log must be kept.
			judged.Ending.Unfinished, err = selection.Explain(crash, job.Lang), nil
		}
		logs = job.throwaway.Logs()
	}
	r = report.New(judged.Run, judged.Results, job.Thresholds, job.Lang)
	if err != nil {
		return r, err
	}
	return r, job.keep(r, judged.Run, logs)
}

func (o Output) keep(r *report.Report, run *history.Run, logs []string) error {
	return o.During(selection.Textf("Writing the evidence"), func() error { return o.Evidence.Keep(r, run, logs) })
}

// throwaway is a running rig and the driver that is aimed at it.
type throwaway struct {
	*rig.Rig
	driver *native.Driver
}

// rigSpec is the job's rig, prepared for the faults of its orders.
func (job *Job) rigSpec() rig.Spec {
	spec := job.Rig
	for _, order := range job.Orders {
		spec.Faults = append(slices.Clip(spec.Faults), order.Fault)
	}
	return spec
}

func (job *Job) startRig(ctx context.Context) error {
	var built *rig.Rig
	err := job.During(selection.Textf("Starting the %s environment", job.Rig.Env.Kind), func() (err error) {
		built, err = rig.Start(ctx, job.rigSpec())
		return err
	})
	if err != nil {
		return err
	}
	versions, noVersions := built.Versions(ctx)
	target, noTarget := driver.ParseTarget(built.URLs(), nil)
	if noVersions != nil || noTarget != nil {
		return errors.Join(noVersions, noTarget, built.Close())
	}
	maps.Copy(versions, job.Setting.Versions)
	job.Setting.Env, job.Setting.Strategy = string(job.Rig.Env.Kind), string(job.Rig.Strategy)
	job.Setting.Servers, job.Setting.Versions = job.Rig.Servers, versions
	job.throwaway = &throwaway{built, native.New(target, built.Codes(), job.Timeout)}
	job.Driver = job.throwaway.driver
	return nil
}

// connections is the most sockets that the job can have open in this process.
func (job *Job) connections() int {
	most := 0
	for _, order := range job.Orders {
		most = max(most, order.Shape.Connections())
	}
	if slices.Contains(job.rigSpec().Faults, rig.DropReplies) {
		return 3 * most // both ends of the proxy are here too
	}
	return most
}

// ballast spaces out the collections of a storm whose history is still small, when the
// heap is mostly pointers. It is never touched, so it takes no memory itself.
const ballast = 96 << 20

// collectEagerly keeps the heap near its live size until restored. A history is
// most of that heap and holds no pointers, so collecting more often costs little.
func collectEagerly() (restore func()) {
	before := debug.SetGCPercent(40)
	return func() { debug.SetGCPercent(before) }
}
