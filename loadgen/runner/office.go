package runner

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// officePause lets the students meet each step's result before the next.
const officePause = 150 * time.Millisecond

// An Office takes a step. After an error the step may or may not have been taken, and is safe to repeat.
type Office func(context.Context, *plan.Cohort, plan.OfficeStep) (history.Outcome, error)

// runOffice takes the plan's steps. Under a fault they are spread over it, and the last waits for its end.
func (s *storm) runOffice(ctx context.Context, j *injector) {
	pause := officePause
	if j != nil {
		pause = max(pause, j.fault.Lasts/time.Duration(len(s.plan.Office)))
	}
	for i, step := range s.plan.Office {
		if j != nil && i == len(s.plan.Office)-1 {
			<-j.over
		}
		if !driver.Sleep(ctx, pause) {
			return
		}
		s.record.Office = append(s.record.Office, s.takeStep(ctx, step))
	}
	driver.Sleep(ctx, officePause)
}

func (s *storm) takeStep(ctx context.Context, step plan.OfficeStep) history.OfficeStep {
	taken := history.OfficeStep{OfficeStep: step, Span: history.Span{From: s.now()}}
	for {
		// An interrupted command would leave its outcome unknown.
		try, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(s.timeout, time.Minute))
		outcome, err := s.Office(try, s.cohort, step)
		cancel()
		if taken.To, taken.Outcome = s.now(), outcome; err == nil {
			return taken
		}
		if taken.To-taken.From > s.timeout {
			s.abort(selection.Refusef("the office's %s kept failing: %w", step.Act, err))
		}
		if !driver.Sleep(ctx, officePause) {
			taken.Outcome = history.Unsettled
			return taken
		}
	}
}
