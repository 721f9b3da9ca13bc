// Package runner sends a plan to a rehearsal over HTTP and records what happened.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/duoselect/duoselect/loadgen/client"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

const (
	requestTimeout = 10 * time.Second
	// openEnded is the window of a round that should outlast its storm.
	openEnded = 24 * time.Hour
)

// Codes are access codes by person.
type Codes map[selection.Actor]string

// A Runner storms one rehearsal, one storm at a time.
type Runner struct {
	office
	codes  Codes
	cohort *plan.Cohort
	index  plan.Index
	// Sessions outlast resets, so people sign in once unless a plan says otherwise.
	studentSessions, teacherSessions []string

	running atomic.Pointer[storm]
}

// Connect checks that the target is a rehearsal, signs in as its office and
// learns who can take part. A request is repeated for as long as patience.
func Connect(ctx context.Context, target *client.Target, codes Codes, patience time.Duration) (*Runner, error) {
	r := &Runner{office: office{target: target, patience: patience}, codes: codes}
	if _, err := r.readClock(); err != nil {
		return nil, err
	}
	code, ok := codes[selection.Office]
	if !ok {
		return nil, errors.New("the codes file has no office account, which empties and audits the rehearsal; give the whole file that `duoselect codes` wrote")
	}
	if err := r.signIn(ctx, selection.Office.ID, code); err != nil {
		return nil, err
	}
	audit, err := r.audit(ctx)
	if err != nil {
		return nil, err
	}
	r.use(r.peopleIn(audit))
	if len(r.cohort.Students) == 0 {
		return nil, errors.New("the codes file has no code for any student of the target; give the whole file that `duoselect codes` wrote")
	}
	return r, nil
}

func (r *Runner) peopleIn(audit *history.Audit) *plan.Cohort {
	c := &plan.Cohort{}
	for _, t := range audit.Teachers {
		signsIn := r.codes[selection.Actor{Role: selection.RoleTeacher, ID: t.ID}] != ""
		c.Teachers = append(c.Teachers, plan.Post{ID: t.ID, Capacity: t.Capacity, Majors: t.Majors, SignsIn: signsIn})
		if len(t.Majors) > 0 && c.Majors == nil {
			c.Majors = map[string]string{}
		}
	}
	for _, record := range audit.Records {
		if r.codes[selection.Actor{Role: selection.RoleStudent, ID: record.StudentID}] != "" {
			c.Students = append(c.Students, record.StudentID)
		}
		if c.Majors != nil {
			c.Majors[record.StudentID] = record.Major
		}
	}
	c.Sort()
	return c
}

func (r *Runner) use(c *plan.Cohort) {
	r.cohort, r.index = c, c.Index()
	r.studentSessions, r.teacherSessions = make([]string, len(c.Students)), make([]string, len(c.Teachers))
}

// Cohort is the people that plans for this runner are drawn from.
func (r *Runner) Cohort() *plan.Cohort { return r.cohort }

// Recast narrows the runner to the people of a recorded run, so that its plans can be sent again.
func (r *Runner) Recast(recorded *plan.Cohort) error {
	for _, id := range recorded.Students {
		if r.index.Student(id) == plan.Nobody {
			return fmt.Errorf("the history's student %q is not in the target or has no code; replay it with --env instead", id)
		}
	}
	c := &plan.Cohort{Students: recorded.Students, Majors: r.cohort.Majors}
	for _, post := range recorded.Teachers {
		t := r.index.Teacher(post.ID)
		if t == plan.Nobody {
			return fmt.Errorf("the history's teacher %q is not in the target; replay it with --env instead", post.ID)
		}
		c.Teachers = append(c.Teachers, r.cohort.Teachers[t])
	}
	r.use(c)
	return nil
}

// Storm empties the rehearsal, runs the plan, settles every token and reads the
// final state. Once the plan has begun there is always a history: if ctx ends or
// the service stays down, it says so. fault may be nil.
func (r *Runner) Storm(ctx context.Context, p plan.Plan, shape plan.Shape, fault *Fault) (*history.Storm, error) {
	if err := r.signInCast(ctx, p, shape); err != nil {
		return nil, err
	}
	s := r.newStorm(p, shape)
	if err := s.openRound(ctx); err != nil {
		return nil, err
	}
	r.running.Store(s)
	defer r.running.Store(nil)
	if err := s.blow(ctx, fault); err != nil {
		s.record.Unfinished = err.Error()
	}
	ctx = context.WithoutCancel(ctx)
	s.settle(ctx)
	s.auditing.Wait()
	s.record.Requests = s.log.drain()
	var err error
	if s.record.After, err = r.audit(ctx); err != nil && s.record.Unfinished == "" {
		s.record.Unfinished = err.Error()
	}
	return s.record, nil
}

// signInCast signs in, off the record, whoever the plan needs and is not yet signed in.
func (r *Runner) signInCast(ctx context.Context, p plan.Plan, shape plan.Shape) error {
	students, withTeachers := p.Cast()
	var visits []plan.Visit
	for _, s := range slices.DeleteFunc(students, func(s plan.Student) bool { return r.studentSessions[s] != "" }) {
		visits = append(visits, plan.Visit{{Op: plan.SignIn, Student: s}})
	}
	for t, post := range r.cohort.Teachers {
		if withTeachers && post.SignsIn && r.teacherSessions[t] == "" {
			visits = append(visits, plan.Visit{{Op: plan.SignIn, Student: plan.Nobody, Teachers: []plan.Teacher{plan.Teacher(t)}}})
		}
	}
	return r.newStorm(plan.Plan{Setup: visits}, plan.Shape{Clients: shape.Clients}).blow(ctx, nil)
}

// openRound starts the storm from empty seats. A deadline is set by a second
// reset, so that emptying and auditing a large cohort do not use up the window.
func (s *storm) openRound(ctx context.Context) error {
	mode := selection.Rush
	if s.plan.Ranked {
		mode = selection.Ranked
	}
	ahead, err := s.readClock()
	if err != nil {
		return err
	}
	closes, err := s.reset(ctx, mode, time.Now().Add(ahead.most+openEnded))
	if err != nil {
		return err
	}
	if s.record.Before, err = s.audit(ctx); err != nil {
		return err
	}
	if s.plan.Window > 0 {
		if closes, err = s.reset(ctx, mode, time.Now().Add(ahead.most+s.plan.Window)); err != nil {
			return err
		}
	}
	s.start = time.Now()
	// Clocks round, and run apart by up to 200 parts in a million.
	window := closes.Sub(s.start)
	slack := time.Millisecond + window/5000
	s.record.Closes = history.Span{From: window - ahead.most - slack, To: window - ahead.least + slack}
	return nil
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
