package runner

import (
	"net/http"
	"slices"
	"sync"

	"github.com/goccy/go-json"

	"github.com/duoselect/duoselect/loadgen/client"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

const sessionsRoute = "sessions"

// An errand is a request ready to be sent, as often as it takes.
type errand struct {
	call    client.Call
	request history.Request // as it will be recorded, less times and answer
	copies  int
	list    []plan.Teacher
}

func newErrand(op plan.Op, s plan.Student, t plan.Teacher) errand {
	return errand{request: history.Request{
		Op: op, Student: s, Teacher: t, From: plan.Nobody, Answer: history.Answer{Held: plan.Nobody},
	}}
}

func post[Body api.SignIn | api.Reset | api.Decision](route string, body Body) client.Call {
	encoded, _ := json.Marshal(&body) // these types hold only strings and numbers
	return client.Call{Method: http.MethodPost, Route: route, Body: encoded}
}

func signInCall(role selection.Role, id, code string) client.Call {
	return post(sessionsRoute, api.SignIn{Role: role, ID: id, Code: code})
}

// sender is who signs in or fetches a token: the student if there is one, else the teacher.
func (r *Runner) sender(request *history.Request) (selection.Actor, *string) {
	if request.Student == plan.Nobody || request.Op.ByTeacher() {
		return selection.Actor{Role: selection.RoleTeacher, ID: r.cohort.TeacherID(request.Teacher)}, &r.teacherSessions[request.Teacher]
	}
	return selection.Actor{Role: selection.RoleStudent, ID: r.cohort.StudentID(request.Student)}, &r.studentSessions[request.Student]
}

// lookUp prepares a sign-in or a read.
func (l *lane) lookUp(step plan.Step) errand {
	e := newErrand(step.Op, step.Student, plan.Nobody)
	if len(step.Teachers) > 0 {
		e.request.Teacher = step.Teachers[0]
	}
	who, session := l.sender(&e.request)
	if step.Op == plan.SignIn {
		e.call = signInCall(who.Role, who.ID, l.codes[who])
		l.etag = "" // a newcomer's browser has nothing cached
		return e
	}
	e.call = client.Call{Method: http.MethodGet, Route: step.Op.String(), Session: *session}
	if step.Op == plan.ReadTeachers {
		e.call.Skim, e.call.ETag = true, l.etag
	}
	return e
}

// A belief is the newest answer that a student has had, which tells them what they hold.
type belief struct {
	mu     sync.Mutex
	newest history.Answer
}

func (b *belief) learn(answer history.Answer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if answer.Version >= b.newest.Version {
		b.newest = answer
	}
}

func (b *belief) seat() plan.Teacher {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.newest.State.HoldsSeat() {
		return plan.Nobody
	}
	return b.newest.Held
}

// decision prepares a step, all but its token. There is nothing to send when
// the step is about a seat and the student holds none.
func (s *storm) decision(step plan.Step) (errand, bool) {
	held := s.beliefs[step.Student].seat()
	e := newErrand(step.Op, step.Student, held)
	e.copies = max(step.Copies, 1)
	switch {
	case step.Op == plan.Choices:
		e.request.Teacher, e.list = plan.Nobody, step.Teachers
	case step.Op == plan.Switch:
		other := slices.IndexFunc(step.Teachers, func(t plan.Teacher) bool { return t != held })
		if held == plan.Nobody || other < 0 {
			return e, false
		}
		e.request.From, e.request.Teacher = held, step.Teachers[other]
	case len(step.Teachers) > 0:
		e.request.Teacher = step.Teachers[0]
	case held == plan.Nobody:
		return e, false
	}
	_, session := s.sender(&e.request)
	e.call = post(step.Op.String(), s.body(&e))
	e.call.Session = *session
	return e, *session != "" // a teacher may have no code
}

func (s *storm) body(e *errand) api.Decision {
	id := func(t plan.Teacher) selection.TeacherID { return selection.TeacherID(s.cohort.TeacherID(t)) }
	switch r := &e.request; {
	case r.Op == plan.Choices:
		var list []selection.TeacherID
		for _, t := range e.list {
			list = append(list, id(t))
		}
		return api.Decision{Teachers: list}
	case r.Op == plan.Switch:
		return api.Decision{From: id(r.From), To: id(r.Teacher)}
	case r.Op.ByTeacher():
		return api.Decision{Student: selection.StudentID(s.cohort.StudentID(r.Student))}
	default:
		return api.Decision{Teacher: id(r.Teacher)}
	}
}
