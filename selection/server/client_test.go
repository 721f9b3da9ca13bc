package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

var (
	transport = &http.Transport{MaxIdleConnsPerHost: 256, TLSClientConfig: trustCertificate()}
	spec      = sync.OnceValues(func() (*openapi3.T, error) { return openapi3.NewLoader().LoadFromData(api.OpenAPI) })
)

// reply is an answer. It has status 0 and no code if none came.
type reply struct {
	api.Outcome
	status int
	header http.Header
	body   []byte
}

func (r reply) replayed() bool { return r.header.Get(api.HeaderReplayed) == "true" }

func decode[Document any](t *testing.T, r reply) (document Document) {
	t.Helper()
	if err := json.Unmarshal(r.body, &document); err != nil || r.status != http.StatusOK {
		t.Errorf("status %d, %s: %v", r.status, r.body, err)
	}
	return document
}

// send makes one request, with headers as name and value in turn, and holds its answer against the OpenAPI file.
func (n *node) send(method, path string, body any, headers ...string) (r reply) {
	t := n.site.t
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, _ := json.Marshal(body)
		text = string(encoded)
	}
	if !strings.HasPrefix(path, "/") {
		path = api.Prefix + path
	}
	request, _ := http.NewRequestWithContext(t.Context(), method, n.url+path, strings.NewReader(text))
	request.GetBody = nil // or net/http would resend it unseen
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return r
	}
	defer response.Body.Close()
	if r.body, err = io.ReadAll(response.Body); err != nil {
		return reply{}
	}
	r.status, r.header = response.StatusCode, response.Header
	_ = json.Unmarshal(r.body, &r.Outcome) // not every answer is an outcome
	if err := conform(request, r); err != nil {
		t.Errorf("%s %s answered %d %s, against the OpenAPI file: %v", method, path, r.status, r.body, err)
	}
	return r
}

func conform(request *http.Request, r reply) error {
	described, err := spec()
	if err != nil {
		return err
	}
	item := described.Paths.Value(request.URL.Path)
	if item == nil || item.GetOperation(request.Method) == nil || r.status == http.StatusRequestHeaderFieldsTooLarge {
		return nil
	}
	route := &routers.Route{Spec: described, PathItem: item, Operation: item.GetOperation(request.Method)}
	return openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 r.status, Header: r.header, Body: io.NopCloser(bytes.NewReader(r.body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: r.header.Get("Content-Encoding") != ""},
	})
}

// user is someone signed in, and the server that they talk to.
type user struct {
	*node
	actor   selection.Actor
	session string
}

func (n *node) trySignIn(actor selection.Actor, code string, headers ...string) reply {
	return n.send(http.MethodPost, "sessions", api.SignIn{Role: actor.Role, ID: actor.ID, Code: code}, headers...)
}

func (n *node) signIn(actor selection.Actor) user {
	r := persist(func() reply { return n.trySignIn(actor, n.site.codes[actor]) })
	return user{n, actor, decode[api.Session](n.site.t, r).Session}
}

func (n *node) student(i int) user { return n.signIn(studentActor(i)) }
func (n *node) teacher(i int) user { return n.signIn(teacherActor(i)) }

func (u user) on(n *node) user { u.node = n; return u }

func (u user) call(method, path string, body any, headers ...string) reply {
	return u.send(method, path, body, append(headers, "Authorization", "Bearer "+u.session)...)
}

func (u user) get(path string, headers ...string) reply {
	return u.call(http.MethodGet, path, nil, headers...)
}

func (u user) token() string {
	return decode[api.Token](u.site.t, persist(func() reply { return u.call(http.MethodPost, "tokens", nil) })).Token
}

// intent is one decision with its token, which can be sent many times.
type intent struct {
	user
	action selection.Action
	body   any
	token  string
}

func (u user) intend(action selection.Action, body any) intent {
	return intent{u, action, body, u.token()}
}

func (u user) selects(teacher int) intent {
	return u.intend(selection.Select, api.Decision{Teacher: storetest.Teacher(teacher)})
}

func (u user) withdraws(teacher int) intent {
	return u.intend(selection.Withdraw, api.Decision{Teacher: storetest.Teacher(teacher)})
}

func (u user) judges(action selection.Action, student int) intent {
	return u.intend(action, api.Decision{Student: storetest.Student(student)})
}

func (i intent) on(n *node) intent { i.node = n; return i }

func (i intent) once() reply {
	return i.call(http.MethodPost, string(i.action), i.body, api.HeaderToken, i.token)
}

// settle sends until the answer is not "send it again".
func (i intent) settle() reply { return persist(i.once) }

func persist(send func() reply) reply {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if r := send(); (r.status != 0 && !r.Code.Retryable()) || time.Now().After(deadline) {
			return r
		}
	}
}

func (i intent) expect(code selection.Code) reply {
	i.site.t.Helper()
	return expect(i.site.t, i.settle(), code)
}

func expect(t *testing.T, r reply, code selection.Code) reply {
	t.Helper()
	if r.Code != code {
		t.Errorf("got %d %s, want %s", r.status, r.body, code)
	}
	return r
}

// race sends the intents at the same moment, and counts their final codes.
func race(intents ...intent) map[selection.Code]int {
	codes := map[selection.Code]int{}
	for _, r := range atOnce(len(intents), func(i int) reply { return intents[i].settle() }) {
		codes[r.Code]++
	}
	return codes
}
