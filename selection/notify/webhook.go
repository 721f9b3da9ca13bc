package notify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/duoselect/duoselect/selection"
)

const (
	callTimeout    = 10 * time.Second
	maxAnswerBytes = 16 << 10
)

// Webhook is one robot's address. Whoever knows its URL can post as the
// robot, so neither the URL nor the secret appears in any error.
type Webhook struct {
	service Service
	url     *url.URL
	secret  string
	client  *http.Client
}

// NewWebhook checks an address. An empty service is told from the host, and
// is plain JSON for a host that is no chat service's.
func NewWebhook(service Service, rawURL, secret string) (*Webhook, error) {
	u, err := url.Parse(strings.TrimSpace(rawURL))
	if err != nil || u.Hostname() == "" || (u.Scheme != "https" && u.Scheme != "http") {
		return nil, selection.Errorf("the webhook is not an http:// or https:// URL; copy the whole address from the robot's settings")
	}
	service = cmp.Or(service, serviceOfHost[strings.ToLower(u.Hostname())], JSON)
	p, known := protocols[service]
	if !known {
		return nil, selection.Errorf("unknown webhook service; use dingtalk, wecom, feishu, slack or json")
	}
	secret = strings.TrimSpace(secret)
	if secret != "" && !p.signs {
		return nil, selection.Errorf("%s webhooks are not signed; leave the secret out", service)
	}
	return &Webhook{service: service, url: u, secret: secret, client: &http.Client{
		Timeout: callTimeout,
		// A redirect would hand the URL to another host as the referrer, and
		// turn the POST into a GET that succeeds without delivering.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Service reports which kind of webhook this is.
func (w *Webhook) Service() Service { return w.service }

// deliveryError is a failed call, with nothing secret left in its text.
type deliveryError struct {
	error
	retryAfter time.Duration
}

func (e *deliveryError) Unwrap() error { return e.error }

// Send makes one attempt to deliver a message.
func (w *Webhook) Send(ctx context.Context, m Message) error {
	request, err := w.request(ctx, m)
	if err != nil {
		return w.failure(err, 0)
	}
	response, err := w.client.Do(request)
	if err != nil {
		return w.failure(err, 0)
	}
	defer func() { _ = response.Body.Close() }()
	if err := w.refusal(response); err != nil {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // absent means no wish
		return w.failure(err, time.Duration(seconds)*time.Second)
	}
	return nil
}

func (w *Webhook) request(ctx context.Context, m Message) (*http.Request, error) {
	p := protocols[w.service]
	c, err := p.encode(draft{Message: m, text: m.text(p.maxText), secret: w.secret, now: time.Now()})
	if err != nil {
		return nil, err
	}
	target := *w.url
	if c.query != nil {
		query := target.Query()
		maps.Copy(query, c.query)
		target.RawQuery = query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(c.body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, c.header)
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	return request, nil
}

// slackReason matches Slack's one-word reasons. Other bodies are not quoted:
// error pages often repeat the URL.
var slackReason = regexp.MustCompile(`^[a-z_]{1,40}$`)

func (w *Webhook) refusal(response *http.Response) error {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return err
	}
	if read := protocols[w.service].refusal; read != nil {
		err = read(body)
	}
	switch status := response.StatusCode; {
	case status/100 == 2:
		return err
	case err != nil && !errors.Is(err, errNoCode):
		return fmt.Errorf("HTTP %d, %w", status, err)
	case slackReason.Match(body):
		return fmt.Errorf("HTTP %d, %s", status, body)
	default:
		return fmt.Errorf("HTTP %d", status)
	}
}

func (w *Webhook) failure(err error, retryAfter time.Duration) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	cause := selection.Worded(func(lang selection.Lang) string {
		text := selection.Explain(err, lang)
		for _, secret := range w.secrets() {
			text = strings.ReplaceAll(text, secret, "…")
		}
		return inert(text)
	})
	return &deliveryError{selection.Errorf("the %s webhook did not take the alert: %s", w.service, cause), retryAfter}
}

// secrets lists, longest first, what a service might quote back in a refusal.
func (w *Webhook) secrets() []string {
	const shortestToken = 8 // below it are words such as "robot" and "send"
	password, _ := w.url.User.Password()
	parts := strings.FieldsFunc(w.url.Path+"/"+w.url.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) })
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestToken })
	parts = slices.DeleteFunc(append(parts, w.secret, password), func(part string) bool { return part == "" })
	slices.SortFunc(parts, func(a, b string) int { return len(b) - len(a) })
	return parts
}
