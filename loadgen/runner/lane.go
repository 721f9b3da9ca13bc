package runner

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"syscall"
	"time"

	"github.com/goccy/go-json"

	"github.com/duoselect/duoselect/loadgen/client"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

// Storms come back sooner than Retry-After asks, to keep the pressure on.
const (
	firstBackoff    = 10 * time.Millisecond
	inFlightBackoff = 200 * time.Millisecond
	maxBackoff      = time.Second
)

// overloadTimeout is how many times longer a request is repeated while others
// are being decided: an overloaded service is slow, not gone.
const overloadTimeout = 10

// A lane is one connection of one client.
type lane struct {
	*storm
	conn  *client.Conn
	etag  string
	reply replyFields
}

// replyFields are those of every reply that a storm reads. Messages and times
// are left out: decoding them would cost more than all the rest.
type replyFields struct {
	Code    string `json:"code"`
	State   string `json:"state"`
	Teacher string `json:"teacher_id"`
	Version int64  `json:"version"`
	Session string `json:"session"`
	Token   string `json:"token"`
}

// fetchToken gives the decision a token, unless the storm is stopping.
func (l *lane) fetchToken(ctx context.Context, decision *errand, due time.Duration) {
	fetch := newErrand(plan.FetchToken, decision.request.Student, plan.Nobody)
	if decision.request.Op.ByTeacher() {
		fetch = newErrand(plan.FetchToken, plan.Nobody, decision.request.Teacher)
	}
	fetch.call = client.Call{Method: http.MethodPost, Route: "tokens", Session: decision.call.Session}
	if l.pursue(ctx, fetch, due) != history.OK {
		return
	}
	decision.call.Token, decision.request.Token = l.reply.Token, history.Token(l.tokens.Add(1))
	if decision.list != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.record.Lists[decision.request.Token] = decision.list
	}
}

// pursue sends the errand until it has an answer. A decision that is given up on is left to be settled.
func (l *lane) pursue(ctx context.Context, e errand, due time.Duration) history.Code {
	if ctx.Err() != nil {
		return history.NoReply
	}
	r, err := l.send(&e, due)
	began := r.Sent
	for pause := firstBackoff; r.Code.Retryable(); pause = min(2*pause, maxBackoff) {
		l.abortIfHopeless(&r, err, began)
		if !sleep(ctx, backoff(r.Code, pause)) {
			l.leaveUnsettled(e)
			return r.Code
		}
		r, err = l.send(&e, unscheduled)
	}
	if !r.Code.Final() || !r.Op.Decides() && r.Code != history.OK {
		l.abort(l.turnedAway(&r))
	}
	return r.Code
}

// backoff suits the pause to the answer, and spreads the clients out.
func backoff(code history.Code, pause time.Duration) time.Duration {
	switch code {
	case history.RateLimited:
		pause = maxBackoff
	case history.InFlight:
		pause = min(pause, inFlightBackoff)
	}
	return pause/2 + rand.N(pause/2)
}

func (l *lane) abortIfHopeless(r *history.Request, err error, began time.Duration) {
	waited, stalled := (r.Answered - began).Round(time.Millisecond), r.Answered-time.Duration(l.lastDecided.Load())
	switch {
	case errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE):
		l.abort(errors.New("too few file descriptors: raise `ulimit -n`, or lower --clients"))
	case r.Op == plan.SignIn && r.Code == history.RateLimited:
		l.abort(l.turnedAway(r)) // only failed sign-ins are limited
	case waited < l.patience:
	case stalled < l.patience && waited < overloadTimeout*l.patience:
	case err != nil:
		l.abort(fmt.Errorf("a %s request had no answer for %s: %w", r.Op, waited, err))
	default:
		l.abort(fmt.Errorf("a %s request still got %s (HTTP %d) after %s", r.Op, r.Code, r.Status, waited))
	}
}

func (l *lane) turnedAway(r *history.Request) error {
	who, _ := l.sender(r)
	if r.Code == history.Unauthorized || r.Code == history.RateLimited {
		return fmt.Errorf("%s did not accept %s %q: the codes are from another cohort or were reissued, or the URLs serve different cohorts",
			l.target.URL(int(r.Server)), who.Role, who.ID)
	}
	return fmt.Errorf("a %s request by %s %q got %s (HTTP %d)", r.Op, who.Role, who.ID, r.Code, r.Status)
}

func (l *lane) leaveUnsettled(e errand) {
	if e.request.Op.Decides() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.unsettled = append(l.unsettled, e)
	}
}

// send makes one request and records it.
func (l *lane) send(e *errand, due time.Duration) (history.Request, error) {
	r := e.request
	r.Server, r.Sent = uint8(l.conn.Server()), l.now()
	if r.Scheduled = min(due, r.Sent); due == unscheduled {
		r.Scheduled = r.Sent
	}
	time.Sleep(l.shape.Latency / 2)
	reply, err := l.conn.Do(&e.call)
	time.Sleep(l.shape.Latency / 2)
	r.Answered = l.now()
	if err != nil {
		r.Code = history.NoReply
		l.conn.FailOver()
	} else {
		r.Status, r.Replayed = uint16(reply.Status), reply.Replayed
		r.Code = l.read(&r, reply)
	}
	if r.Op.Decides() && r.Code.Final() {
		l.lastDecided.Store(int64(r.Answered))
	}
	l.log.add(&r)
	return r, err
}

// read takes from a reply what the storm needs. The bodies of reads are not needed.
func (l *lane) read(r *history.Request, reply client.Reply) history.Code {
	succeeded := reply.Status == http.StatusOK
	if r.Op == plan.ReadTeachers && succeeded {
		l.etag = string(reply.ETag)
	}
	if isRead := r.Op >= plan.ReadTeachers && r.Op <= plan.ReadRound; isRead && (succeeded || reply.Status == http.StatusNotModified) {
		return history.OK
	}
	l.reply = replyFields{}
	if json.Unmarshal(reply.Body, &l.reply) != nil {
		return history.BadReply
	}
	switch {
	case succeeded && r.Op == plan.SignIn && l.reply.Session != "":
		_, session := l.sender(r)
		*session = l.reply.Session
		return history.OK
	case succeeded && r.Op == plan.FetchToken && l.reply.Token != "":
		return history.OK
	}
	code, badCode := history.ParseCode(l.reply.Code)
	state, badState := history.ParseState(l.reply.State)
	if badCode != nil || badState != nil || succeeded != (code == history.OK) {
		return history.BadReply
	}
	if r.Op.Decides() && state != history.Untold {
		r.State, r.Held, r.Version = state, l.index.Teacher(l.reply.Teacher), l.reply.Version
		l.beliefs[r.Student].learn(r.Answer)
	}
	return code
}
