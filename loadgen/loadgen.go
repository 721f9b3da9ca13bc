// Package loadgen storms a rehearsal and judges what became of its data.
//
// A storm is a plan drawn from a seed (package plan), sent over HTTP (runner,
// client) to a running target or to throwaway servers (rig), recorded (history),
// judged (check) and summarised (report). This package runs those steps in order.
package loadgen

import (
	"context"
	"fmt"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/client"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
)

// maxAttempts bounds how often a storm is repeated because its race did not happen.
const maxAttempts = 4

const progressEvery = 200 * time.Millisecond

// An Order is one storm to run.
type Order struct {
	Scenario plan.Scenario
	Shape    plan.Shape
	Fault    *runner.Fault
	// Recorded, when set, is sent instead of a plan drawn from the seed.
	Recorded *plan.Plan
}

// A Job is a whole run.
type Job struct {
	Target  *client.Target
	Codes   runner.Codes
	Setting history.Setting
	Orders  []Order
	// Renew, when set, replaces the target's cohort with an undamaged one of the same people.
	Renew func(context.Context) (runner.Codes, error)
	// Wishes are real preferences; without them they are invented.
	Wishes []plan.Wish
	// Recorded is the cohort of the orders' recorded plans.
	Recorded *plan.Cohort
	// Duration is the length of the mixed scenario.
	Duration time.Duration
	// Timeout is how long a request is repeated before the run gives up.
	Timeout time.Duration
	Lang    selection.Lang
	// Progress, when set, is told several times a second how the named storm is going.
	Progress func(storm plan.Scenario, progress runner.Progress)
}

// A Judged run has one result for each of its storms.
type Judged struct {
	*history.Run
	Results []check.Result
}

// Judge checks a recorded run.
func Judge(run *history.Run, lang selection.Lang) Judged {
	judged := Judged{Run: run}
	for _, storm := range run.Storms {
		judged.Results = append(judged.Results, check.Storm(run.Cohort, storm, lang))
	}
	return judged
}

// Run carries out the job. Trouble, and the end of ctx, stop the run and are part
// of its record; they are returned as well if no storm could begin.
func Run(ctx context.Context, job Job) (Judged, error) {
	judged := Judged{Run: &history.Run{Setting: job.Setting, Cohort: &plan.Cohort{}}}
	err := job.carryOutAll(ctx, &judged)
	judged.Ending.Requests = job.Target.Sent()
	if err != nil {
		judged.Ending.Unfinished = err.Error()
	}
	if len(judged.Storms) > 0 {
		return judged, nil
	}
	return judged, err
}

func (job Job) carryOutAll(ctx context.Context, judged *Judged) error {
	r, err := job.connect(ctx)
	if err != nil {
		return err
	}
	judged.Cohort = r.Cohort()
	for _, order := range job.Orders {
		if r, err = job.afresh(ctx, r, *judged); err != nil {
			return err
		}
		if err := job.carryOut(ctx, r, order, judged); err != nil {
			return err
		}
	}
	return nil
}

func (job Job) connect(ctx context.Context) (*runner.Runner, error) {
	r, err := runner.Connect(ctx, job.Target, job.Codes, job.Timeout)
	switch {
	case err != nil:
		return nil, err
	case job.Recorded != nil:
		return r, r.Recast(job.Recorded)
	case job.Wishes != nil:
		return r, r.Cohort().SetWishes(job.Wishes)
	}
	return r, nil
}

// afresh returns a runner on an undamaged cohort, where one can be had, so
// that one storm's findings are not laid at the door of the next.
func (job Job) afresh(ctx context.Context, r *runner.Runner, sofar Judged) (_ *runner.Runner, err error) {
	if n := len(sofar.Results); job.Renew == nil || n == 0 || sofar.Results[n-1].Verdict != check.Violated {
		return r, nil
	}
	if job.Codes, err = job.Renew(ctx); err != nil {
		return nil, fmt.Errorf("replace the damaged cohort: %w", err)
	}
	return job.connect(ctx)
}

// carryOut storms until the race has happened, and keeps the last attempt.
func (job Job) carryOut(ctx context.Context, r *runner.Runner, order Order, judged *Judged) error {
	defer job.watch(r, order.Scenario)()
	for attempt := 1; ; attempt++ {
		p, err := job.draw(order, r.Cohort(), attempt)
		if err != nil {
			judged.Ending.LeaveOut(order.Scenario, err.Error())
			return nil
		}
		storm, err := r.Storm(ctx, p, order.Shape, order.Fault)
		if err != nil {
			return fmt.Errorf("%s could not begin: %w", order.Scenario, err)
		}
		storm.Attempt = attempt
		result := check.Storm(r.Cohort(), storm, job.Lang)
		if result.Missed && attempt < maxAttempts && ctx.Err() == nil {
			continue
		}
		judged.Storms, judged.Results = append(judged.Storms, storm), append(judged.Results, result)
		if goesOnAfresh := job.Renew != nil && result.Verdict == check.Violated && ctx.Err() == nil; storm.Unfinished != "" && !goesOnAfresh {
			return fmt.Errorf("%s did not finish", storm.Name())
		}
		return nil
	}
}

func (job Job) draw(order Order, c *plan.Cohort, attempt int) (plan.Plan, error) {
	if order.Recorded != nil {
		return *order.Recorded, nil
	}
	return plan.Draw(order.Scenario, c, plan.Options{Seed: job.Setting.Seed, Attempt: attempt, Duration: job.Duration})
}

// watch reports progress until stop is called.
func (job Job) watch(r *runner.Runner, scenario plan.Scenario) (stop func()) {
	if job.Progress == nil {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(progressEvery); ; {
			select {
			case <-tick:
				job.Progress(scenario, r.Progress())
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}
