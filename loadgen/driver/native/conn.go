package native

import (
	"bytes"
	"context"
	"net/http"

	"github.com/goccy/go-json"

	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

const sessionsRoute = "sessions"

// A conn turns a storm's calls into requests of the API, and reads the answers.
type conn struct {
	*httpConn
	etag   string         // of the list of teachers or topics, whichever the storm reads
	list   history.Answer // what that list showed
	fields replyFields
	// asked and body are reused, so that a decision leaves no garbage.
	asked api.Decision
	body  bytes.Buffer
}

// replyFields are those of every reply that a storm reads. Messages and times
// are left out: decoding them would cost more than all the rest.
type replyFields struct {
	Code    string `json:"code"`
	State   string `json:"state"`
	Teacher string `json:"teacher_id"`
	Topic   string `json:"topic_id"`
	Limit   string `json:"limit"`
	Version int64  `json:"version"`
	Session string `json:"session"`
	Token   string `json:"token"`
	ID      string `json:"id"`
	Role    string `json:"role"`
	Phase   string `json:"phase"`
}

// Conn implements driver.Driver.
func (d *Driver) Conn(n int) driver.Conn { return &conn{httpConn: d.httpConn(n, requestTimeout)} }

func (c *conn) Do(_ context.Context, call *driver.Call) driver.Reply {
	r := c.request(call)
	response, err := c.roundTrip(&r)
	if err != nil {
		c.failOver()
		reply := driver.Coded(history.NoReply)
		reply.Err = err
		return reply
	}
	defer response.release()
	reply := c.read(call, response)
	reply.Status, reply.Replayed = response.StatusCode(), string(response.Header.Peek(api.HeaderReplayed)) == "true"
	if call.Op != plan.FetchToken {
		reply.Token = string(response.Header.Peek(api.HeaderNextToken))
	}
	if turnedAway(call.Op, reply.Code) {
		reply.Err, reply.Fatal = c.explain(call, reply), true
	}
	return reply
}

func (c *conn) request(call *driver.Call) (r request) {
	switch call.Op {
	case plan.SignIn:
		c.etag = "" // a newcomer's browser has nothing cached
		who := c.actor(call.Sender())
		return signInRequest(who, c.codes[who])
	case plan.FetchToken:
		r = request{method: http.MethodPost, route: "tokens"}
	case plan.ReadTeachers, plan.ReadTopics:
		r = request{method: http.MethodGet, route: call.Op.String(), acceptGzip: true, etag: c.etag}
	case plan.ReadMe, plan.ReadRound:
		r = request{method: http.MethodGet, route: call.Op.String()}
	default:
		c.asked = c.decision(call)
		c.asked.Round = c.round
		c.body.Reset()
		_ = json.NewEncoder(&c.body).Encode(&c.asked) // it holds only strings
		r = request{method: http.MethodPost, route: call.Op.String(), body: c.body.Bytes()}
	}
	r.session, r.token = *c.session(call.Sender()), call.Token
	return r
}

func post[Body api.SignIn | api.Reset](route string, body Body) request {
	encoded, _ := json.Marshal(&body) // these types hold only strings and numbers
	return request{method: http.MethodPost, route: route, body: encoded}
}

func signInRequest(who selection.Actor, code string) request {
	return post(sessionsRoute, api.SignIn{Role: who.Role, ID: who.ID, Code: code})
}

func (c *conn) decision(call *driver.Call) api.Decision {
	id := func(choice plan.Choice) selection.TeacherID { return selection.TeacherID(c.cohort.ChoiceID(choice)) }
	switch {
	case call.Op == plan.Choices:
		var list []selection.TeacherID
		for _, t := range call.List {
			list = append(list, id(t))
		}
		return api.Decision{Teachers: list}
	case call.Op == plan.Switch:
		return api.Decision{From: id(call.From), To: id(call.Teacher)}
	case call.Op.ByTeacher():
		return api.Decision{Student: selection.StudentID(c.cohort.StudentID(call.Student))}
	}
	decision := api.Decision{Topic: selection.TopicID(c.cohort.TopicID(call.Teacher))}
	if decision.Topic == "" {
		decision.Teacher = id(call.Teacher)
	}
	for _, backup := range call.List {
		decision.Backups = append(decision.Backups, c.cohort.ChoiceID(backup))
	}
	return decision
}

// read takes from a response what the storm needs.
func (c *conn) read(call *driver.Call, response response) driver.Reply {
	reply, succeeded := driver.Coded(history.OK), response.StatusCode() == http.StatusOK
	if call.Op.Reads() && (succeeded || response.StatusCode() == http.StatusNotModified) {
		reply.Answer = c.shown(call, response)
		return reply
	}
	c.fields = replyFields{}
	if json.Unmarshal(response.Body(), &c.fields) != nil {
		return driver.Coded(history.BadReply)
	}
	switch {
	case succeeded && call.Op == plan.SignIn && c.fields.Session != "":
		*c.session(call.Sender()) = c.fields.Session
		return reply
	case succeeded && call.Op == plan.FetchToken && c.fields.Token != "":
		reply.Token = c.fields.Token
		return reply
	}
	code, badCode := history.ParseCode(c.fields.Code)
	state, badState := history.ParseState(c.fields.State)
	limit, badLimit := history.ParseLimit(c.fields.Limit)
	if badCode != nil || badLimit != nil || badState != nil || succeeded != (code == history.OK) {
		return driver.Coded(history.BadReply)
	}
	if reply.Code, reply.Limit = code, limit; call.Op.Decides() && state != history.NoState {
		reply.State, reply.Held, reply.Version = state, c.index.Choice(c.fields.Teacher, c.fields.Topic), c.fields.Version
	}
	return reply
}

// turnedAway reports whether a well-formed request got an answer that no retry will change.
func turnedAway(op plan.Op, code history.Code) bool {
	if code.Retryable() {
		return op == plan.SignIn && code == history.RateLimited // only failed sign-ins are limited
	}
	return !code.Final() || code == history.Stale || !op.Decides() && code != history.OK
}

func (c *conn) explain(call *driver.Call, reply driver.Reply) error {
	who := c.actor(call.Sender())
	if reply.Code == history.Unauthorized || reply.Code == history.RateLimited {
		return selection.Refusef("%s did not accept %s %q: the codes are from another cohort or were reissued, or the URLs serve different cohorts",
			c.target[c.server], who.Role, who.ID)
	}
	return selection.Refusef("a %s request by %s %q got %s (HTTP %d)", call.Op, who.Role, who.ID, reply.Code, reply.Status)
}
