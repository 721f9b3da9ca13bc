package runner

import (
	"slices"
	"sync"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A call is a step that is ready to be sent, and to be retried.
type call struct {
	driver.Call
	// tokenNumber stands for the token in the history.
	tokenNumber history.Token
	copies      int
}

func newCall(op plan.Op, s plan.Student, t plan.Teacher) call {
	return call{Call: driver.Call{Op: op, Student: s, Teacher: t, From: plan.Nobody}, copies: 1}
}

// plainCall prepares a sign-in or a read.
func plainCall(step plan.Step) call {
	if len(step.Teachers) > 0 {
		return newCall(step.Op, step.Student, step.Teachers[0])
	}
	return newCall(step.Op, step.Student, plan.Nobody)
}

// decision prepares a step, all but its token. There is nothing to send when
// the step is about a seat and the student holds none.
func (s *storm) decision(step plan.Step) (call, bool) {
	held := s.latest[step.Student].choice(s.plan.Apply)
	c := newCall(step.Op, step.Student, held)
	c.copies = max(step.Copies, 1)
	switch {
	case step.Op == plan.Choices:
		c.Teacher, c.List = plan.Nobody, step.Teachers
	case step.Op == plan.Switch:
		other := slices.IndexFunc(step.Teachers, func(t plan.Teacher) bool { return t != held })
		if held == plan.Nobody || other < 0 {
			return c, false
		}
		c.From, c.Teacher = held, step.Teachers[other]
	case len(step.Teachers) > 0:
		if c.Teacher = step.Teachers[0]; step.Backups {
			c.List = step.Teachers[1:wishesSent(step)]
		}
	case held == plan.Nobody:
		return c, false
	case step.Op.ByTeacher():
		c.Teacher = s.cohort.TeacherOf(held)
	}
	return c, s.driver.SignedIn(c.Sender()) // a teacher may have no code
}

// wishesSent is how many of a step's wishes go in one decision.
func wishesSent(step plan.Step) int {
	if step.Backups {
		return min(len(step.Teachers), 1+selection.MaxBackups)
	}
	return 1
}

// latestAnswer is the newest answer that a student has had, which tells them what they hold.
type latestAnswer struct {
	mu     sync.Mutex
	answer history.Answer
}

func (l *latestAnswer) update(answer history.Answer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if answer.State != history.NoState && answer.Version >= l.answer.Version {
		l.answer = answer
	}
}

// choice is the student's seat or, in a round with applications, what they applied for.
func (l *latestAnswer) choice(applications bool) plan.Choice {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.answer.State.HoldsSeat() && (!applications || l.answer.State != history.Selecting) {
		return plan.Nobody
	}
	return l.answer.Held
}
