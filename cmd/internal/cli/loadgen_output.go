package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/duoselect/duoselect/cmd/internal/render"
	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/evidence"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
)

// outputOptions say how a run is judged and where its results go.
type outputOptions struct {
	dir, html, junit string
	thresholds       []string
}

func (o *outputOptions) addFlags(a *app, cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.thresholds, "threshold", nil, a.say("exit 4 unless every storm meets this `LIMIT`, such as 'p99<200ms', 'rate>1000' or 'errors<1%%'; repeatable"))
	flags.StringVar(&o.dir, "out", "", a.say("keep the history, reports, final tables and server logs in `DIR`"))
	flags.StringVar(&o.junit, "junit", "", a.say("write a JUnit report to `FILE`"))
}

func (o *outputOptions) addHTMLFlag(a *app, cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.html, "html", "", a.say("write the HTML report to `FILE`"))
}

func (o *outputOptions) parse(a *app) (loadgen.Output, error) {
	out := loadgen.Output{Lang: a.lang, During: a.duringStorm, Evidence: evidence.Keeper{
		Dir:   o.dir,
		JSON:  render.JSON[*report.Report],
		JUnit: func(w io.Writer, r *report.Report) error { return junitOf(r)(w) },
	}}
	for _, text := range o.thresholds {
		threshold, err := report.ParseThreshold(text)
		if err != nil {
			return out, usageError{err}
		}
		out.Thresholds = append(out.Thresholds, threshold)
	}
	return out, nil
}

// reserve finds out, before the storm and not after it, that its results have somewhere to go.
func (o *outputOptions) reserve(keeper evidence.Keeper) error {
	if err := keeper.Reserve(); err != nil {
		return err
	}
	for _, path := range []string{o.html, o.junit} {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return selection.Refusef("%s cannot be written: %w", path, err)
		}
	}
	return nil
}

func junitOf(reports ...*report.Report) func(io.Writer) error {
	return func(w io.Writer) error {
		var suites []render.JUnitSuite
		for _, r := range reports {
			suites = append(suites, render.StormSuite(r))
		}
		return render.JUnit(w, suites...)
	}
}

// finish writes the single files that were asked for, and prints the report if there is one.
func (o *outputOptions) finish(a *app, r *report.Report, failure error) error {
	if r == nil {
		return failure
	}
	shown := show(a, r, func(out *render.Printer) {
		if len(r.Storms) > 0 || failure == nil {
			out.Storms(r)
		}
	})
	return a.conclude(r.Verdict, r.ThresholdsMissed,
		errors.Join(failure, shown, writeReportFile(o.html, r.WriteHTML), writeReportFile(o.junit, junitOf(r))))
}

// conclude chooses how a run ends. A violation outranks a failure in keeping or cleaning up, which is still told.
func (a *app) conclude(verdict check.Verdict, thresholdsMissed int, failure error) error {
	switch {
	case verdict == check.Violated:
		if failure != nil {
			a.complain(selection.Explain(failure, a.lang))
		}
		return errViolated
	case failure != nil:
		return failure
	case verdict != check.Clean:
		return errUndetermined
	case thresholdsMissed > 0:
		return errThreshold
	}
	return nil
}
