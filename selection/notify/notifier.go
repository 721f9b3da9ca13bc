package notify

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/duoselect/duoselect/selection/internal/wait"
)

const (
	// gatherEvery is how long news waits for other news to share its message.
	gatherEvery = 250 * time.Millisecond
	// retryFor outlasts the ten minutes for which DingTalk mutes a busy robot.
	retryFor     = 15 * time.Minute
	maxRetryWait = time.Minute
	// lastWordsWithin bounds what a dead webhook adds to a shutdown.
	lastWordsWithin = 2 * time.Second
)

// Notifier groups alerts, logs them and delivers them. Only Run does I/O, so
// the other methods are safe on a request's path.
type Notifier struct {
	webhook *Webhook
	source  string
	log     *slog.Logger

	mu    sync.Mutex
	board board
}

// NewNotifier returns a notifier that speaks as source. With a nil webhook,
// alerts go only to the log.
func NewNotifier(webhook *Webhook, source string, log *slog.Logger) *Notifier {
	return &Notifier{webhook: webhook, source: source, log: log}
}

// Raise says that a trouble stands. Saying so again sends nothing new.
func (n *Notifier) Raise(topic Topic, title string, lines ...string) {
	n.post(Alert{Topic: topic, Status: Firing, Title: title, Lines: lines})
}

// Resolve says that a trouble is over. It sends nothing if none was raised.
func (n *Notifier) Resolve(topic Topic, title string) {
	n.post(Alert{Topic: topic, Status: Resolved, Title: title})
}

// Note reports an event. Events close in time share one title and one message.
func (n *Notifier) Note(topic Topic, title string, lines ...string) {
	n.post(Alert{Topic: topic, Status: Notice, Title: title, Lines: lines})
}

// Forget stops reporting a trouble that another process now watches.
func (n *Notifier) Forget(topic Topic) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.board.forget(topic)
}

func (n *Notifier) post(a Alert) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.board.post(a)
}

// Run delivers alerts until ctx ends, then makes one short attempt to deliver
// what is left.
func (n *Notifier) Run(ctx context.Context) {
	var undelivered []Alert
	for delay := gatherEvery; undelivered == nil && wait.For(ctx, delay); {
		delay = gatherEvery
		alerts := n.take(false)
		if len(alerts) == 0 || n.webhook == nil {
			continue
		}
		delay = protocols[n.webhook.service].gap
		if err := n.deliver(ctx, alerts); err != nil && ctx.Err() != nil {
			undelivered = alerts
		} else if err != nil {
			n.log.Error("alert given up", "error", err)
		}
	}
	n.lastWords(ctx, append(undelivered, n.take(true)...))
}

func (n *Notifier) take(urgent bool) []Alert {
	n.mu.Lock()
	alerts := n.board.take(time.Now(), urgent)
	n.mu.Unlock()
	for _, a := range alerts {
		n.log.Warn("alert", "topic", a.Topic, "status", a.Status, "title", a.Title, "lines", a.Lines)
	}
	return alerts
}

// deliver retries every kind of failure: the services' codes do not tell
// reliably which ones will pass, and an admin may mend a robot meanwhile.
func (n *Notifier) deliver(ctx context.Context, alerts []Alert) error {
	gap := protocols[n.webhook.service].gap
	waits := backoff.ExponentialBackOff{InitialInterval: gap, Multiplier: 2, MaxInterval: maxRetryWait}
	for giveUp := time.Now().Add(retryFor); ; {
		err := n.webhook.Send(ctx, Message{Source: n.source, Alerts: alerts})
		failure, failed := errors.AsType[*deliveryError](err)
		if !failed || ctx.Err() != nil || time.Now().After(giveUp) {
			return err
		}
		delay := max(waits.NextBackOff(), min(failure.retryAfter, retryFor))
		n.log.Warn("alert not delivered yet", "error", err, "retry_in", delay)
		if !wait.For(ctx, delay) {
			return err
		}
	}
}

func (n *Notifier) lastWords(ctx context.Context, alerts []Alert) {
	if len(alerts) == 0 || n.webhook == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWordsWithin)
	defer cancel()
	if err := n.webhook.Send(ctx, Message{Source: n.source, Alerts: alerts}); err != nil {
		n.log.Error("alert given up", "error", err)
	}
}
