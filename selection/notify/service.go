package notify

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Service is the kind of webhook.
type Service string

// The services that alerts can go to.
const (
	DingTalk Service = "dingtalk"
	WeCom    Service = "wecom"
	Feishu   Service = "feishu"
	Slack    Service = "slack"
	JSON     Service = "json"
)

var serviceOfHost = map[string]Service{
	"oapi.dingtalk.com":   DingTalk,
	"qyapi.weixin.qq.com": WeCom,
	"open.feishu.cn":      Feishu,
	"open.larksuite.com":  Feishu,
	"hooks.slack.com":     Slack,
}

// protocol is all that differs between services.
type protocol struct {
	// gap is the least time between two calls. It uses at most half of the
	// service's rate, because other servers of the cohort share the robot.
	gap time.Duration
	// maxText leaves room, where the limit is on the whole body, for JSON's escapes.
	maxText int
	signs   bool
	encode  func(draft) (call, error)
	// refusal reads the body of an answer. It is nil where the status says all.
	refusal func(body []byte) error
}

var protocols = map[Service]protocol{
	DingTalk: {gap: 6 * time.Second, maxText: 9000, signs: true, encode: encodeDingTalk, refusal: errcodeRefusal},
	WeCom:    {gap: 6 * time.Second, maxText: 2048, encode: encodeWeCom, refusal: errcodeRefusal},
	Feishu:   {gap: 2 * time.Second, maxText: 9000, signs: true, encode: encodeFeishu, refusal: feishuRefusal},
	Slack:    {gap: 2 * time.Second, maxText: 4000, encode: encodeSlack},
	JSON:     {gap: time.Second, maxText: 9000, signs: true, encode: encodeJSON},
}

// draft is a message about to be encoded.
type draft struct {
	Message
	text   string
	secret string
	now    time.Time
}

// call is a body, and what a signature adds to the request.
type call struct {
	body   []byte
	query  url.Values
	header http.Header
}

func sign(key, message string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return mac.Sum(nil)
}

func encodeWeCom(d draft) (call, error) {
	type text struct {
		Content string `json:"content"`
	}
	body, err := json.Marshal(struct {
		Type string `json:"msgtype"`
		Text text   `json:"text"`
	}{"text", text{d.text}})
	return call{body: body}, err
}

func encodeDingTalk(d draft) (call, error) {
	c, err := encodeWeCom(d) // the bodies are alike
	if d.secret != "" {
		ms := strconv.FormatInt(d.now.UnixMilli(), 10)
		signature := base64.StdEncoding.EncodeToString(sign(d.secret, ms+"\n"+d.secret))
		c.query = url.Values{"timestamp": {ms}, "sign": {signature}}
	}
	return c, err
}

func encodeFeishu(d draft) (call, error) {
	var message struct {
		Timestamp string `json:"timestamp,omitempty"`
		Sign      string `json:"sign,omitempty"`
		Type      string `json:"msg_type"`
		Content   struct {
			Text string `json:"text"`
		} `json:"content"`
	}
	message.Type, message.Content.Text = "text", d.text
	if d.secret != "" {
		message.Timestamp = strconv.FormatInt(d.now.Unix(), 10)
		message.Sign = base64.StdEncoding.EncodeToString(sign(message.Timestamp+"\n"+d.secret, ""))
	}
	body, err := json.Marshal(message)
	return call{body: body}, err
}

func encodeSlack(d draft) (call, error) {
	body, err := json.Marshal(struct {
		Text        string `json:"text"`
		Markdown    bool   `json:"mrkdwn"`
		UnfurlLinks bool   `json:"unfurl_links"`
		UnfurlMedia bool   `json:"unfurl_media"`
	}{Text: d.text})
	return call{body: body}, err
}

func encodeJSON(d draft) (call, error) {
	alerts := make([]Alert, len(d.Alerts))
	for i, a := range d.Alerts {
		alerts[i] = a.shortened(maxLines)
	}
	body, err := json.Marshal(struct {
		Source string    `json:"source"`
		Time   time.Time `json:"time"`
		Text   string    `json:"text"`
		Alerts []Alert   `json:"alerts"`
	}{d.Source, d.now.UTC().Truncate(time.Second), d.text, alerts})
	c := call{body: body}
	if d.secret != "" {
		c.header = http.Header{"X-Duoselect-Signature": {"sha256=" + hex.EncodeToString(sign(d.secret, string(body)))}}
	}
	return c, err
}

func errcodeRefusal(body []byte) error {
	var answer struct {
		Code    *int   `json:"errcode"`
		Message string `json:"errmsg"`
	}
	if json.Unmarshal(body, &answer) != nil {
		return errNoCode
	}
	return codeRefusal(answer.Code, answer.Message)
}

func feishuRefusal(body []byte) error {
	var answer struct {
		Code    *int   `json:"code"`
		Message string `json:"msg"`
	}
	if json.Unmarshal(body, &answer) != nil {
		return errNoCode
	}
	return codeRefusal(answer.Code, answer.Message)
}

var errNoCode = selection.Errorf("the answer has no result code, so it is not from this service")

// codeRefusal demands an explicit zero: these services refuse with HTTP 200,
// and so does a campus network's sign-in page.
func codeRefusal(code *int, message string) error {
	switch {
	case code == nil:
		return errNoCode
	case *code != 0:
		return selection.Errorf("code %d: %s", *code, message)
	}
	return nil
}
