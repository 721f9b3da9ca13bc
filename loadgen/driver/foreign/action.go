package foreign

import (
	"context"
	"net/http"
	"time"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/profile"
	"github.com/duoselect/duoselect/selection"
)

const (
	firstPoll = 10 * time.Millisecond
	maxPoll   = 250 * time.Millisecond
)

// An action is one call being carried out, step by step.
type action struct {
	*conn
	call    *driver.Call
	session *session
	// own are the action's captures. They outrank the session's, which another tab may have replaced.
	own map[string]string
}

// Do finishes an action that has begun even if ctx ends, so that its answer is known.
func (c *conn) Do(ctx context.Context, call *driver.Call) driver.Reply {
	ctx, c.reached = context.WithoutCancel(ctx), false
	a := &action{conn: c, call: call, session: c.sessions[call.Student]}
	var reply driver.Reply
	switch call.Op {
	case plan.SignIn:
		reply = a.signIn(ctx)
	case plan.Select:
		reply = a.decide(ctx, c.profile.Select)
	case plan.Withdraw:
		reply = a.decide(ctx, c.profile.Withdraw)
	default:
		reply = failure(history.BadRequest, 0, selection.Errorf("a profile cannot send %s", call.Op))
	}
	if call.Op.Decides() && reply.Code.Unclear() {
		c.unclear.Store(true)
	}
	if reply.Code == history.NoReply || reply.Code == history.NotSent {
		c.Close()
		c.server = (c.server + 1) % len(c.Target)
	}
	return reply
}

// failure is a reply with no usable answer. One that is not worth a retry stops the storm.
func failure(code history.Code, status int, err error) driver.Reply {
	reply := driver.Coded(code)
	reply.Status, reply.Err, reply.Fatal = status, err, !code.Retryable()
	return reply
}

func (a *action) signIn(ctx context.Context) driver.Reply {
	a.session = newSession()
	reply := driver.Coded(history.OK)
	for i := range a.profile.SignIn {
		step := &a.profile.SignIn[i]
		response, failed := a.run(ctx, step)
		if response == nil {
			return failed
		}
		if err := a.accept(step, response); err != nil {
			code := history.Unauthorized
			if response.Status >= http.StatusInternalServerError || response.Status == http.StatusTooManyRequests {
				code = history.Busy
			}
			return failure(code, response.Status, selection.Errorf("the sign-in of student %q failed: %w", a.cohort.StudentID(a.call.Student), err))
		}
		reply.Status = response.Status
	}
	a.sessions[a.call.Student] = a.session
	return reply
}

func (a *action) decide(ctx context.Context, steps []profile.Step) driver.Reply {
	deciding := decidingStep(steps)
	for i := 0; ; i++ {
		if i == deciding && a.call.Ready != nil {
			a.call.Ready()
		}
		response, failed := a.run(ctx, &steps[i])
		if response == nil {
			return failed
		}
		if i == len(steps)-1 {
			return a.conclude(&steps[i], response)
		}
		err := a.accept(&steps[i], response)
		if err == nil {
			continue
		}
		// A system that queues may refuse at once, and give no ticket.
		if rule := a.profile.Answer(response, a); i == deciding && rule != nil && rule.Code != history.OK {
			return a.answer(rule, response)
		}
		return failure(history.Unknown, response.Status, err)
	}
}

// decidingStep finds the step that asks for the change: those before it fetch a form, and those after it poll.
func decidingStep(steps []profile.Step) (deciding int) {
	for i, step := range steps {
		if step.Until == nil && (step.Method != http.MethodGet || steps[deciding].Method == http.MethodGet) {
			deciding = i
		}
	}
	return deciding
}

// conclude reads an action's last reply. A refusal need not meet the step's expectation or have its captures.
func (a *action) conclude(step *profile.Step, response *profile.Response) driver.Reply {
	rule := a.profile.Answer(response, a)
	if rule == nil {
		return failure(history.Unknown, response.Status, a.profile.AnswersAt.Errorf("no rule in answers matches the HTTP %d that %s got", response.Status, a.call.Op))
	}
	if rule.Code == history.OK && step.Expect != nil && !step.Expect.Holds(response, a) {
		return failure(history.Unknown, response.Status, unexpected(step, response))
	}
	for i := range step.Captures {
		if capture := &step.Captures[i]; rule.Code == history.OK || a.sessionCaptures[capture.Name] {
			a.capture(capture, response)
		}
	}
	return a.answer(rule, response)
}

func (a *action) answer(rule *profile.Rule, response *profile.Response) driver.Reply {
	a.watch.note("the rule at line %d matches: %s", rule.Number, rule.Code)
	if !rule.Code.Final() {
		return failure(rule.Code, response.Status, rule.Errorf("this rule reads the HTTP %d that %s got as %s", response.Status, a.call.Op, rule.Code))
	}
	reply := driver.Coded(rule.Code)
	reply.Status = response.Status
	return reply
}

// run sends a step, and repeats it for as long as its until does not match. With no response, the reply says why.
func (a *action) run(ctx context.Context, step *profile.Step) (*profile.Response, driver.Reply) {
	r, err := a.request(step)
	if err != nil {
		return nil, failure(history.BadRequest, 0, err)
	}
	a.watch.begin(a.call.Op.String(), step.Line)
	began := time.Now()
	for pause := firstPoll; ; pause = min(2*pause, maxPoll) {
		response, err := a.fetch(ctx, a.session, r)
		switch expired := time.Since(began) > a.Timeout; {
		case err == nil && (step.Until == nil || step.Until.Holds(response, a)):
			return response, driver.Reply{}
		case !a.reached:
			return nil, failure(history.NotSent, 0, err)
		case err != nil && (step.Until == nil || expired):
			return nil, failure(history.NoReply, 0, step.Errorf("the step got no reply: %w", err))
		case expired:
			return nil, failure(history.Unknown, response.Status, step.Until.Errorf("until did not match within %s; the last reply was HTTP %d", a.Timeout, response.Status))
		}
		time.Sleep(pause)
	}
}

func (a *action) request(step *profile.Step) (_ *request, err error) {
	r := &request{method: step.Method, header: make(http.Header, len(step.Headers)+1), follow: step.Follow}
	if r.target, err = step.Target.Expand(a); err != nil {
		return nil, err
	}
	if r.target = a.Target[a.server].Path + r.target; step.ContentType != "" {
		r.header.Set("Content-Type", step.ContentType)
	}
	for _, header := range step.Headers {
		value, err := header.Value.Expand(a)
		if err != nil {
			return nil, err
		}
		r.header.Set(header.Name, value)
	}
	r.body, err = step.Body.Expand(a)
	return r, err
}

// accept checks the reply to a step that others depend on, and takes its captures.
func (a *action) accept(step *profile.Step, response *profile.Response) error {
	if step.Expect == nil && response.Status >= http.StatusBadRequest {
		return step.Errorf("the step got HTTP %d", response.Status)
	}
	if step.Expect != nil && !step.Expect.Holds(response, a) {
		return unexpected(step, response)
	}
	for i := range step.Captures {
		if capture := &step.Captures[i]; !a.capture(capture, response) {
			return capture.Errorf("the capture %s finds nothing in the reply (HTTP %d)", capture.Name, response.Status)
		}
	}
	return nil
}

func unexpected(step *profile.Step, response *profile.Response) error {
	return step.Expect.Errorf("the reply (HTTP %d) does not match expect", response.Status)
}

func (a *action) capture(capture *profile.Capture, response *profile.Response) bool {
	value := capture.From(response)
	if value == "" {
		return false
	}
	if a.own == nil {
		a.own = map[string]string{}
	}
	a.own[capture.Name] = value
	a.session.set(a.keyOf(capture.Name), value)
	a.watch.captured(capture.Name, value)
	return true
}

func (a *action) keyOf(name string) captureKey {
	if a.sessionCaptures[name] {
		return captureKey{name, plan.Nobody}
	}
	return captureKey{name, a.call.Teacher}
}

// Value implements profile.Values.
func (a *action) Value(p profile.Placeholder) string {
	switch p.Source {
	case profile.FromStudent:
		return a.students[a.cohort.StudentID(a.call.Student)][p.Name]
	case profile.FromTeacher:
		return a.teachers[a.cohort.TeacherID(a.call.Teacher)][p.Name]
	case profile.FromEnv:
		return a.profile.Env(p.Name)
	}
	if value, ok := a.own[p.Name]; ok {
		return value
	}
	return a.session.get(a.keyOf(p.Name))
}
