// Package notifytest imitates the chat services' robots for tests. It shares
// no code with package alert, so that a wrong signature cannot pass both.
package notifytest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

// Token is the secret part of every robot's URL.
const Token = "0f3c9a7d51b84e26"

// Robot checks a call's token, signature, size and rate as its service does,
// and answers with that service's errors.
type Robot struct {
	// Service is dingtalk, wecom, feishu, slack or json.
	Service string
	Secret  string

	mu       sync.Mutex
	down     bool
	calls    []time.Time
	texts    []string
	refusals int
}

// Listen serves the robot on loopback until the test ends, and returns its URL.
func (r *Robot) Listen(t testing.TB) string {
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	return server.URL + "/robot/send?access_token=" + Token
}

// Texts returns the messages that the robot accepted.
func (r *Robot) Texts() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.texts)
}

// Refusals counts the calls that the robot did not accept.
func (r *Robot) Refusals() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.refusals
}

// SetDown makes the robot answer with its service's internal error.
func (r *Robot) SetDown(down bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = down
}

type outcome int

const (
	accepted outcome = iota
	broken
	badToken
	badSignature
	badBody
	tooFast
)

type answer struct {
	status int
	body   string
}

type rules struct {
	calls    int
	window   time.Duration
	maxBytes int
	answers  map[outcome]answer
}

var services = map[string]rules{
	"dingtalk": {20, time.Minute, 20000, map[outcome]answer{
		accepted:     {200, `{"errcode":0,"errmsg":"ok"}`},
		broken:       {200, `{"errcode":-1,"errmsg":"系统繁忙"}`},
		badToken:     {200, `{"errcode":300005,"errmsg":"token is not exist"}`},
		badSignature: {200, `{"errcode":310000,"errmsg":"sign not match"}`},
		badBody:      {200, `{"errcode":40035,"errmsg":"缺少参数 json"}`},
		tooFast:      {200, `{"errcode":410100,"errmsg":"send too fast"}`},
	}},
	"wecom": {20, time.Minute, 2048, map[outcome]answer{
		accepted: {200, `{"errcode":0,"errmsg":"ok"}`},
		broken:   {200, `{"errcode":-1,"errmsg":"system busy"}`},
		badToken: {200, `{"errcode":93000,"errmsg":"invalid webhook url"}`},
		badBody:  {200, `{"errcode":40058,"errmsg":"text.content exceed max length"}`},
		tooFast:  {200, `{"errcode":45009,"errmsg":"api freq out of limit"}`},
	}},
	"feishu": {100, time.Minute, 20000, map[outcome]answer{
		accepted:     {200, `{"code":0,"msg":"success"}`},
		broken:       {200, `{"code":2200,"msg":"internal error"}`},
		badToken:     {200, `{"code":19001,"msg":"param invalid: incoming webhook access token invalid"}`},
		badSignature: {200, `{"code":19021,"msg":"sign match fail"}`},
		badBody:      {400, `{"code":9499,"msg":"Bad Request"}`},
		tooFast:      {200, `{"code":11232,"msg":"frequency limited"}`},
	}},
	"slack": {1, time.Second, 40000, map[outcome]answer{
		accepted: {200, "ok"},
		broken:   {500, "rollup_error"},
		badToken: {403, "invalid_token"},
		badBody:  {400, "invalid_payload"},
		tooFast:  {429, "rate_limited"},
	}},
	"json": {1000, time.Minute, 1 << 20, map[outcome]answer{
		accepted:     {status: 204},
		broken:       {status: 503},
		badToken:     {status: 404},
		badSignature: {status: 401},
		badBody:      {status: 400},
		tooFast:      {status: 429},
	}},
}

func (r *Robot) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	text, result := r.judge(request)
	if result == accepted {
		r.texts = append(r.texts, text)
	} else {
		r.refusals++
	}
	reply := services[r.Service].answers[result]
	w.WriteHeader(reply.status)
	_, _ = io.WriteString(w, reply.body)
}

func (r *Robot) judge(request *http.Request) (string, outcome) {
	limits := services[r.Service]
	r.calls = slices.DeleteFunc(append(r.calls, time.Now()), func(at time.Time) bool { return time.Since(at) >= limits.window })
	body, _ := io.ReadAll(request.Body)
	text, signed := r.read(request, body)
	size := len(body)
	if r.Service == "wecom" {
		size = len(text)
	}
	switch {
	case r.down:
		return "", broken
	case request.URL.Query().Get("access_token") != Token:
		return "", badToken
	case len(r.calls) > limits.calls:
		return "", tooFast
	case r.Secret != "" && !signed:
		return "", badSignature
	case request.Method != http.MethodPost || text == "" || size > limits.maxBytes:
		return "", badBody
	}
	return text, accepted
}

// read returns a call's text, empty if the body has the wrong shape, and
// whether its signature is right and recent.
func (r *Robot) read(request *http.Request, body []byte) (text string, signed bool) {
	switch r.Service {
	case "dingtalk", "wecom":
		var m struct {
			Msgtype string
			Text    struct{ Content string }
		}
		if json.Unmarshal(body, &m) != nil || m.Msgtype != "text" {
			return "", false
		}
		stamp := request.URL.Query().Get("timestamp")
		want := base64.StdEncoding.EncodeToString(mac(r.Secret, stamp+"\n"+r.Secret))
		return m.Text.Content, recent(stamp, time.Millisecond) && request.URL.Query().Get("sign") == want
	case "feishu":
		var m struct {
			Type            string `json:"msg_type"`
			Timestamp, Sign string
			Content         struct{ Text string }
		}
		if json.Unmarshal(body, &m) != nil || m.Type != "text" {
			return "", false
		}
		want := base64.StdEncoding.EncodeToString(mac(m.Timestamp+"\n"+r.Secret, ""))
		return m.Content.Text, recent(m.Timestamp, time.Second) && m.Sign == want
	default:
		var m struct{ Text string }
		if json.Unmarshal(body, &m) != nil {
			return "", false
		}
		return m.Text, request.Header.Get("X-Duoselect-Signature") == fmt.Sprintf("sha256=%x", mac(r.Secret, string(body)))
	}
}

func mac(key, message string) []byte {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(message))
	return h.Sum(nil)
}

func recent(stamp string, unit time.Duration) bool {
	n, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && time.Since(time.Unix(0, n*int64(unit))).Abs() < time.Hour
}
