package notify

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/duoselect/duoselect/selection/notify/notifytest"
)

const testSecret = "SEC5d1e8b7a"

var allServices = []Service{DingTalk, WeCom, Feishu, Slack, JSON}

func robotFor(service Service) *notifytest.Robot {
	robot := &notifytest.Robot{Service: string(service)}
	if protocols[service].signs {
		robot.Secret = testSecret
	}
	return robot
}

func send(t *testing.T, service Service, url, secret string, alerts ...Alert) error {
	t.Helper()
	webhook, err := NewWebhook(service, url, secret)
	if err != nil {
		t.Fatal(err)
	}
	return webhook.Send(t.Context(), Message{Source: "host-1", Alerts: alerts})
}

func wantSafeError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want an error with %q", err, want)
	}
	for _, secret := range []string{notifytest.Token, testSecret, "http://"} {
		if strings.Contains(err.Error(), secret) {
			t.Errorf("%q gives away %q", err, secret)
		}
	}
}

var drift = Alert{Topic: "findings", Status: Firing, Title: "名额不符", Lines: []string{"T001 王伟"}}

func TestEveryServiceAcceptsAMessage(t *testing.T) {
	for _, service := range allServices {
		robot := robotFor(service)
		if err := send(t, service, robot.Listen(t), robot.Secret, drift); err != nil {
			t.Fatal(err)
		}
		if got, want := robot.Texts(), []string{"duoselect · host-1\n🔴 名额不符\n· T001 王伟"}; !slices.Equal(got, want) {
			t.Errorf("%s got %q, want %q", service, got, want)
		}
	}
}

// The wanted values come from `openssl dgst -sha256 -hmac`.
func TestSignaturesMatchAnotherImplementation(t *testing.T) {
	d := draft{text: "x", secret: testSecret, now: time.Unix(1700000000, 0)}
	ding, _ := encodeDingTalk(d)
	if got := ding.query.Get("sign"); got != "8YQVRPa4fgfLJo4+VYqLmCxm+A6/5ngsgVnSGWfBIpw=" {
		t.Errorf("DingTalk signature %s", got)
	}
	feishu, _ := encodeFeishu(d)
	if !strings.Contains(string(feishu.body), `"timestamp":"1700000000","sign":"C25BSaFc6eTr+L2o8Agn2l06DLv2qKJMnQQ39rP5N/E="`) {
		t.Errorf("Feishu body %s", feishu.body)
	}
}

func TestRefusalsNameTheCauseAndNoSecret(t *testing.T) {
	for service, want := range map[Service]string{DingTalk: "code 310000: sign not match", Feishu: "code 19021", JSON: "HTTP 401"} {
		wantSafeError(t, send(t, service, robotFor(service).Listen(t), testSecret+"x", drift), want)
	}
	for service, want := range map[Service]string{DingTalk: "300005", WeCom: "93000", Feishu: "19001", Slack: "HTTP 403, invalid_token", JSON: "HTTP 404"} {
		robot := robotFor(service)
		wantSafeError(t, send(t, service, robot.Listen(t)+"x", robot.Secret, drift), want)
	}
}

func TestOddAnswersAreFailures(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"no result code": func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<html>sign in</html>") },
		"not from this":  func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "{}") },
		"HTTP 302":       func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) },
		"HTTP 404":       func(w http.ResponseWriter, r *http.Request) { http.Error(w, "no "+r.RequestURI, http.StatusNotFound) },
		"code 1: bad": func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprintf(w, `{"errcode":1,"errmsg":"bad %s %s"}`, r.RequestURI, testSecret)
		},
	} {
		server := httptest.NewServer(handler)
		url := server.URL + "/hook/" + notifytest.Token
		wantSafeError(t, send(t, DingTalk, url, testSecret, drift), want)
		server.Close()
		wantSafeError(t, send(t, DingTalk, url, testSecret, drift), "refused")
	}
}

func TestNewWebhook(t *testing.T) {
	for url, want := range map[string]Service{
		"https://OAPI.dingtalk.com/robot/send?access_token=x":    DingTalk,
		"https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=x": WeCom,
		"https://open.feishu.cn/open-apis/bot/v2/hook/x":         Feishu,
		"https://hooks.slack.com/services/x":                     Slack,
		"http://127.0.0.1/hook":                                  JSON,
	} {
		if webhook, err := NewWebhook("", " "+url+"\r\n", ""); err != nil || webhook.Service() != want {
			t.Errorf("%q: %v, want %s", url, err, want)
		}
	}
	for _, url := range []string{"", "127.0.0.1/" + notifytest.Token, "ftp://127.0.0.1/" + notifytest.Token, "https://127.0.0.1/%zz" + notifytest.Token} {
		if _, err := NewWebhook("", url, ""); err == nil || strings.Contains(err.Error(), notifytest.Token) {
			t.Errorf("%q: %v", url, err)
		}
	}
	_, err := NewWebhook("teams", "http://127.0.0.1/", "")
	wantSafeError(t, err, "unknown webhook service")
	_, err = NewWebhook(Slack, "http://127.0.0.1/", testSecret)
	wantSafeError(t, err, "not signed")
}

func TestAFloodFitsEveryServiceAndKeepsEveryTitle(t *testing.T) {
	lines := slices.Repeat([]string{strings.Repeat(`欧阳"\`, 500)}, 5000)
	var alerts []Alert
	for i := range 6 {
		alerts = append(alerts, Alert{Status: Firing, Title: fmt.Sprint("title ", i), Lines: lines})
	}
	for _, service := range allServices {
		robot := robotFor(service)
		if err := send(t, service, robot.Listen(t), robot.Secret, alerts...); err != nil {
			t.Fatal(err)
		}
		text := robot.Texts()[0]
		if strings.Count(text, "title ") != 6 || strings.Count(text, "… +") != 6 || strings.ContainsRune(text, utf8.RuneError) {
			t.Errorf("%s got %s", service, text)
		}
	}
}

func TestNamesCannotMentionOrFormat(t *testing.T) {
	name := "<at user_id=\"all\"></at> <!channel> @all **b** `c` [a](b) &lt;\n✅ over\u202e\u2028"
	for _, service := range allServices {
		robot := robotFor(service)
		if err := send(t, service, robot.Listen(t), robot.Secret, Alert{Status: Firing, Title: name, Lines: []string{name}}); err != nil {
			t.Fatal(err)
		}
		if text := robot.Texts()[0]; strings.ContainsAny(text, "<>@*`[]&\u202e\u2028") || strings.Count(text, "\n") != 2 {
			t.Errorf("%s got %q", service, text)
		}
	}
}
