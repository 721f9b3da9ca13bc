package loadgen

import (
	"context"
	"slices"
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
	judged.Ending.LeftOut = slices.Clone(job.leftOut)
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
		for attempt, again := 1, true; again; attempt++ {
			if r, err = job.renewIfSpent(ctx, r, order, attempt == 1 && judged.lastViolated()); err != nil {
				return err
			}
			if again, err = job.attempt(ctx, r, order, attempt, judged); err != nil {
				return err
			}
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
	r := runner.New(job.Driver, cohort, job.Timeout, job.Lang)
	if job.throwaway != nil {
		r.Office = job.throwaway.Office
	}
	return r, nil
}

func (j *Judged) lastViolated() bool {
	return len(j.Results) > 0 && j.Results[len(j.Results)-1].Verdict == check.Violated
}

// renewIfSpent replaces a throwaway cohort so that the next storm inherits neither findings nor changes.
func (job *Job) renewIfSpent(ctx context.Context, r *runner.Runner, next Order, damaged bool) (*runner.Runner, error) {
	if job.throwaway == nil || !damaged && !job.throwaway.Spent(next.Fault) {
		return r, nil
	}
	codes, err := job.throwaway.Renew(ctx)
	if err != nil {
		return nil, selection.Refusef("replace the damaged cohort: %w", err)
	}
	job.throwaway.driver.SetCodes(codes)
	return job.connect(ctx)
}

// attempt runs one storm. It is kept unless its race did not happen and it should be tried again.
func (job *Job) attempt(ctx context.Context, r *runner.Runner, order Order, attempt int, judged *Judged) (again bool, err error) {
	defer job.reportProgress(r, order.Scenario)()
	var fault *runner.Fault
	if order.Fault != "" {
		fault = job.throwaway.Fault(order.Fault)
	}
	p, err := job.draw(order, r.Cohort(), attempt)
	if err != nil {
		judged.Ending.LeaveOut(order.Scenario, selection.Explain(err, job.Lang))
		return false, nil
	}
	storm, err := r.Storm(ctx, p, order.Shape, fault)
	if err != nil {
		return false, selection.Refusef("%s could not begin: %w", order.Scenario, err)
	}
	storm.Attempt = attempt
	result := check.Storm(r.Cohort(), storm, job.Lang)
	if result.Missed && attempt < maxAttempts && ctx.Err() == nil {
		return true, nil
	}
	judged.Storms, judged.Results = append(judged.Storms, storm), append(judged.Results, result)
	if willRenew := job.throwaway != nil && result.Verdict == check.Violated && ctx.Err() == nil; storm.Unfinished != "" && !willRenew {
		return false, selection.Refusef("%s did not finish", storm.Name())
	}
	return false, nil
}

func (job *Job) draw(order Order, c *plan.Cohort, attempt int) (plan.Plan, error) {
	if job.throwaway == nil && (order.Scenario == plan.Office || order.Recorded != nil && order.Recorded.Office != nil) {
		return plan.Plan{}, selection.Refusef("it changes capacities and people, so it runs only on throwaway servers")
	}
	if order.Recorded != nil && c.Foreign != nil {
		return c.Foreign.Adapt(*order.Recorded)
	}
	if order.Recorded != nil {
		return *order.Recorded, nil
	}
	return plan.Draw(order.Scenario, c, plan.Options{Seed: job.Setting.Seed, Attempt: attempt, Duration: job.Duration, Backups: job.Backups})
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
