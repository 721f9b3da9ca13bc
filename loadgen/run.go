package loadgen

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
)

// maxAttempts bounds how often a storm is repeated because its race did not happen.
const maxAttempts = 4

const progressEvery = 200 * time.Millisecond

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

// Run sends the job's storms through its driver. An error, or the end of ctx, stops
// the run and is part of its record; it is returned as well if no storm could begin.
func Run(ctx context.Context, job Job) (Judged, error) {
	judged := Judged{Run: &history.Run{Setting: job.Setting, Cohort: &plan.Cohort{}}}
	err := job.runAll(ctx, &judged)
	judged.Ending.Requests = job.Driver.Sent()
	if err != nil {
		judged.Ending.Unfinished = selection.Explain(err, job.Lang)
	}
	if len(judged.Storms) > 0 {
		return judged, nil
	}
	return judged, err
}

func (job *Job) runAll(ctx context.Context, judged *Judged) error {
	r, err := job.connect(ctx)
	if err != nil {
		return err
	}
	judged.Cohort = r.Cohort()
	for _, order := range job.Orders {
		if r, err = job.renewIfDamaged(ctx, r, *judged); err != nil {
			return err
		}
		if err := job.runOrder(ctx, r, order, judged); err != nil {
			return err
		}
	}
	return nil
}

func (job *Job) connect(ctx context.Context) (*runner.Runner, error) {
	cohort, err := job.Driver.Connect(ctx)
	switch {
	case err != nil:
	case job.Recorded != nil:
		cohort, err = cohort.Restrict(job.Recorded)
	case job.Wishes != nil:
		err = cohort.SetWishes(job.Wishes)
	}
	if err != nil {
		return nil, err
	}
	return runner.New(job.Driver, cohort, job.Timeout, job.Lang), nil
}

// renewIfDamaged replaces a throwaway cohort after a violation, so that the next storm does not inherit the findings.
func (job *Job) renewIfDamaged(ctx context.Context, r *runner.Runner, sofar Judged) (*runner.Runner, error) {
	if n := len(sofar.Results); job.throwaway == nil || n == 0 || sofar.Results[n-1].Verdict != check.Violated {
		return r, nil
	}
	codes, err := job.throwaway.Renew(ctx)
	if err != nil {
		return nil, selection.Refusef("replace the damaged cohort: %w", err)
	}
	job.throwaway.driver.SetCodes(codes)
	return job.connect(ctx)
}

// runOrder storms until the race has happened, and keeps the last attempt.
func (job *Job) runOrder(ctx context.Context, r *runner.Runner, order Order, judged *Judged) error {
	defer job.reportProgress(r, order.Scenario)()
	var fault *runner.Fault
	if order.Fault != "" {
		fault = job.throwaway.Fault(order.Fault)
	}
	for attempt := 1; ; attempt++ {
		p, err := job.draw(order, r.Cohort(), attempt)
		if err != nil {
			judged.Ending.LeaveOut(order.Scenario, selection.Explain(err, job.Lang))
			return nil
		}
		storm, err := r.Storm(ctx, p, order.Shape, fault)
		if err != nil {
			return selection.Refusef("%s could not begin: %w", order.Scenario, err)
		}
		storm.Attempt = attempt
		result := check.Storm(r.Cohort(), storm, job.Lang)
		if result.Missed && attempt < maxAttempts && ctx.Err() == nil {
			continue
		}
		judged.Storms, judged.Results = append(judged.Storms, storm), append(judged.Results, result)
		if willRenew := job.throwaway != nil && result.Verdict == check.Violated && ctx.Err() == nil; storm.Unfinished != "" && !willRenew {
			return selection.Refusef("%s did not finish", storm.Name())
		}
		return nil
	}
}

func (job *Job) draw(order Order, c *plan.Cohort, attempt int) (plan.Plan, error) {
	if order.Recorded != nil && c.Foreign != nil {
		return c.Foreign.Adapt(*order.Recorded)
	}
	if order.Recorded != nil {
		return *order.Recorded, nil
	}
	return plan.Draw(order.Scenario, c, plan.Options{Seed: job.Setting.Seed, Attempt: attempt, Duration: job.Duration})
}

// reportProgress calls job.Progress until stop is called.
func (job *Job) reportProgress(r *runner.Runner, scenario plan.Scenario) (stop func()) {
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
	return func() {
		done <- struct{}{}
		job.Progress("", runner.Progress{})
	}
}
