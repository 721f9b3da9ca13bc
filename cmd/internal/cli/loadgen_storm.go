package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
)

// storm does the work and keeps its evidence in dir, if one is named or the run
// did not pass. There may be both a report and an error, in starting or in cleaning up.
func (o *stormOptions) storm(ctx context.Context, a *app, work stormWork, dir string) (r *report.Report, err error) {
	if err := loadgen.CheckDescriptors(work.connections()); err != nil {
		return nil, err
	}
	defer collectEagerly()()
	job := work.job
	job.Lang, job.Setting.Started = a.lang, time.Now()
	var built *rig.Rig
	if o.site.throwaway() {
		starting := selection.Textf("Starting the %s environment", o.site.env.Kind)
		if built, err = working(a, starting, func() (*rig.Rig, error) { return o.site.build(ctx, work) }); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, built.Close()) }()
		err = o.site.aimAtRig(ctx, &job, work, built)
	} else {
		err = o.site.aimAtTarget(&job)
	}
	if err != nil {
		return nil, err
	}
	judged, err := a.runWatched(ctx, job)
	var logs []string
	if built != nil {
		if crash := built.Crashed(ctx); crash != nil {
			judged.Ending.Unfinished, err = crash.Error(), nil // the crash is the cause, and its log is wanted
		}
		logs = built.Logs()
	}
	r = report.New(judged.Run, judged.Results, o.output.thresholds, a.lang)
	if err != nil {
		return r, err
	}
	return r, a.keepEvidence(dir, r, judged.Run, logs)
}

// connections is the most sockets that the work can have open in this process.
func (w stormWork) connections() int {
	most := 0
	for _, order := range w.job.Orders {
		most = max(most, order.Shape.Connections())
	}
	if slices.Contains(w.faults, rig.DropReplies) {
		return 3 * most // both ends of the proxy are here too
	}
	return most
}

// runWatched runs the job, with a live line on a terminal.
func (a *app) runWatched(ctx context.Context, job loadgen.Job) (loadgen.Judged, error) {
	const clearLine = "\r\x1b[K"
	if a.onTerminal() {
		job.Progress = func(scenario plan.Scenario, p runner.Progress) {
			_, _ = fmt.Fprint(a.Stderr, clearLine, progressLine(ctx, scenario, p).In(a.lang))
		}
		defer func() { _, _ = fmt.Fprint(a.Stderr, clearLine) }()
	}
	return loadgen.Run(ctx, job)
}

func progressLine(ctx context.Context, scenario plan.Scenario, p runner.Progress) selection.Text {
	switch {
	case ctx.Err() != nil:
		return selection.Textf("%s: settling and checking; Ctrl-C again quits at once", scenario)
	case p.Requests == 0:
		return selection.Textf("%s: preparing or checking", scenario)
	}
	return selection.Textf("%s: %.0f%%, %d requests, %.0f a second, %d errors, %.1fs",
		scenario, 100*p.Done, p.Requests, float64(p.Requests)/p.Elapsed.Seconds(), p.Errors, p.Elapsed.Seconds())
}

// collectEagerly keeps the heap near its live size until restored. A history is
// most of that heap and holds no pointers, so collecting more often costs little.
func collectEagerly() (restore func()) {
	before := debug.SetGCPercent(40)
	return func() { debug.SetGCPercent(before) }
}
