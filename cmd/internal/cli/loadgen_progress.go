package cli

import (
	"context"
	"fmt"

	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
)

const clearLine = "\r\x1b[K"

// duringStorm shows a spinner during one of a run's slow steps.
func (a *app) duringStorm(doing selection.Text, step func() error) error {
	_, err := working(a, doing, func() (struct{}, error) { return struct{}{}, step() })
	return err
}

// stormProgress keeps a live line on a terminal. Elsewhere it is nil.
func (a *app) stormProgress(ctx context.Context) func(plan.Scenario, runner.Progress) {
	if !a.onTerminal() {
		return nil
	}
	return func(scenario plan.Scenario, p runner.Progress) {
		if _, _ = fmt.Fprint(a.Stderr, clearLine); scenario != "" {
			_, _ = fmt.Fprint(a.Stderr, progressLine(ctx, scenario, p).In(a.lang))
		}
	}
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
