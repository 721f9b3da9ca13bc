// Package runner sends a plan through a driver and records what happened.
package runner

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A Runner storms one system, one storm at a time.
type Runner struct {
	// Office is needed by a plan with steps of the office's.
	Office Office

	driver  driver.Driver
	cohort  *plan.Cohort
	timeout time.Duration
	lang    selection.Lang

	running atomic.Pointer[storm]
	pending []history.Pending
	spares  []spareToken // the students', then the teachers'
}

// New returns a runner that retries a request for as long as timeout, and words its records in lang.
func New(d driver.Driver, cohort *plan.Cohort, timeout time.Duration, lang selection.Lang) *Runner {
	d.Use(cohort)
	return &Runner{driver: d, cohort: cohort, timeout: timeout, lang: lang, spares: make([]spareToken, len(cohort.Students)+len(cohort.Teachers))}
}

// Cohort is the people that plans for this runner are drawn from.
func (r *Runner) Cohort() *plan.Cohort { return r.cohort }

// Storm empties the seats, runs the plan, settles every token and reads the
// final state. Once the plan has begun there is always a history: if ctx ends or
// the service stays down, it says so. fault may be nil.
func (r *Runner) Storm(ctx context.Context, p plan.Plan, shape plan.Shape, fault *Fault) (*history.Storm, error) {
	s := r.newStorm(p, shape)
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	r.running.Store(s)
	defer r.running.Store(nil)
	s.noteUnfinished(s.run(ctx, fault))
	ctx = context.WithoutCancel(ctx)
	s.settle(ctx)
	s.auditing.Wait()
	if fault != nil {
		clear(r.spares) // those from a skewed clock would expire in the next storm
	}
	s.record.Requests = s.log.drain()
	if reader, ok := r.driver.(driver.ListReader); ok {
		s.record.Listings = reader.Listings()
	}
	if r.foreign() {
		s.finishForeign()
	}
	var err error
	s.record.After, err = r.driver.Audit(ctx)
	if err == nil && s.record.After.Replaced {
		err = selection.Refusef(history.ResetByAnother)
	}
	s.noteUnfinished(err)
	return s.record, nil
}

// noteUnfinished keeps the first reason for which the storm did not finish.
func (s *storm) noteUnfinished(err error) {
	if err != nil && s.record.Unfinished == "" {
		s.record.Unfinished = selection.Explain(err, s.lang)
	}
}

// prepare brings the system to the storm's first moment.
func (s *storm) prepare(ctx context.Context) (err error) {
	if s.record.Before, err = s.driver.Reset(ctx, &s.plan); err != nil {
		return err
	}
	if err := s.signInParticipants(ctx); err != nil {
		return err
	}
	deadline, err := s.driver.Open(ctx, &s.plan)
	if s.start = time.Now(); !deadline.Latest.IsZero() {
		s.record.Closes = history.Span{From: deadline.Earliest.Sub(s.start), To: deadline.Latest.Sub(s.start)}
	}
	return err
}

// signInParticipants signs in whoever the plan needs and is not yet signed in. These requests are not recorded.
func (s *storm) signInParticipants(ctx context.Context) error {
	students, withTeachers := s.plan.Participants()
	var visits []plan.Visit
	for _, student := range students {
		if !s.driver.SignedIn(driver.Person{Student: student, Teacher: plan.Nobody}) {
			visits = append(visits, plan.Visit{{Op: plan.SignIn, Student: student}})
		}
	}
	for i, info := range s.cohort.Teachers {
		if t := plan.Teacher(i); withTeachers && info.SignsIn && !s.driver.SignedIn(driver.Person{Student: plan.Nobody, Teacher: t}) {
			visits = append(visits, plan.Visit{{Op: plan.SignIn, Student: plan.Nobody, Teachers: []plan.Teacher{t}}})
		}
	}
	return s.newStorm(plan.Plan{Setup: visits}, plan.Shape{Clients: s.shape.Clients}).run(ctx, nil)
}

// Progress is how far the running storm has come.
type Progress struct {
	Elapsed          time.Duration
	Requests, Errors int
	// Done is the share of the plan that is finished, from 0 to 1.
	Done float64
}

// Progress may be called at any time. Between storms it is zero.
func (r *Runner) Progress() Progress {
	s := r.running.Load()
	if s == nil {
		return Progress{}
	}
	done := float64(s.visited.Load()) / float64(len(s.plan.Setup)+len(s.plan.Race))
	if s.plan.Duration > 0 {
		done = s.now().Seconds() / s.plan.Duration.Seconds()
	}
	requests, failures := s.log.counts()
	return Progress{Elapsed: s.now(), Requests: requests, Errors: failures, Done: min(done, 1)}
}
