package notify

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/duoselect/duoselect/selection/notify/notifytest"
)

// These tests run on synctest's clock, where an hour takes no time. It cannot
// wait on sockets, so calls go straight to the robot's handler.
type direct struct{ http.Handler }

func (d direct) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	d.ServeHTTP(recorder, r)
	return recorder.Result(), r.Context().Err()
}

// start runs a notifier. stop ends it and returns its log.
func start(t *testing.T, robot *notifytest.Robot, handler http.Handler) (n *Notifier, stop func() string) {
	webhook, err := NewWebhook(Service(robot.Service), "http://127.0.0.1/?access_token="+notifytest.Token, robot.Secret)
	if err != nil {
		t.Fatal(err)
	}
	webhook.client.Transport = direct{handler}
	var log strings.Builder
	n = NewNotifier(webhook, "host-1", slog.New(slog.NewTextHandler(&log, nil)))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() { n.Run(ctx); close(done) }()
	return n, func() string { cancel(); <-done; return log.String() }
}

func wantTexts(t *testing.T, robot *notifytest.Robot, want ...string) {
	t.Helper()
	got := robot.Texts()
	for i := range got {
		got[i] = strings.TrimPrefix(got[i], "duoselect · host-1\n")
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATroubleIsToldOnceAndItsEndOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		robot := robotFor(DingTalk)
		n, stop := start(t, robot, robot)
		n.Resolve("redis", "never was down")
		for range 600 {
			n.Raise("redis", "Redis down")
			n.Raise("database", "database down")
			time.Sleep(time.Second)
		}
		for range 600 {
			n.Resolve("redis", "Redis back")
			time.Sleep(time.Second)
		}
		time.Sleep(time.Hour)
		n.Forget("database")
		time.Sleep(2 * time.Hour)
		stop()
		wantTexts(t, robot, "🔴 Redis down\n🔴 database down", "✅ Redis back", "🔴 database down")
	})
}

func TestEventsAreGroupedAndTheLastAreSentAtShutdown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		robot := robotFor(Feishu)
		n, stop := start(t, robot, robot)
		for _, teacher := range []string{"T1", "T2", "T3"} {
			n.Note("repairs", "repaired", teacher)
			time.Sleep(3 * time.Second)
		}
		stop()
		wantTexts(t, robot, "🔧 repaired\n· T1", "🔧 repaired\n· T2\n· T3")
	})
}

func TestFlappingStaysUnderEveryRateLimit(t *testing.T) {
	for _, service := range allServices {
		synctest.Test(t, func(t *testing.T) {
			robot := robotFor(service)
			n, stop := start(t, robot, robot)
			for i := range 3000 {
				topic := Topic(fmt.Sprint(i / 7 % 30))
				n.Raise(topic, fmt.Sprint("down ", i))
				time.Sleep(100 * time.Millisecond)
				n.Resolve(topic, "up")
			}
			time.Sleep(time.Minute)
			stop()
			all := strings.Join(robot.Texts(), "\n")
			if starts := strings.Count(all, "🔴"); robot.Refusals() > 0 || starts < 30 || starts != strings.Count(all, "✅") {
				t.Errorf("%s: %d refusals, %d starts, %d ends", service, robot.Refusals(), starts, strings.Count(all, "✅"))
			}
		})
	}
}

func TestNewsOutlastsAnOutageOfTheService(t *testing.T) {
	for _, service := range allServices {
		synctest.Test(t, func(t *testing.T) {
			robot := robotFor(service)
			robot.SetDown(true)
			n, stop := start(t, robot, robot)
			n.Raise("redis", "down")
			time.Sleep(time.Minute)
			n.Resolve("redis", "back")
			time.Sleep(10 * time.Minute)
			robot.SetDown(false)
			time.Sleep(2 * time.Minute)
			log := stop()
			wantTexts(t, robot, "🔴 down", "✅ back")
			if !strings.Contains(log, "not delivered yet") || strings.Contains(log, notifytest.Token) || strings.Contains(log, testSecret) {
				t.Errorf("log: %s", log)
			}
		})
	}
}

func TestRetriesHonourRetryAfterAndEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		n, stop := start(t, robotFor(Slack), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls++
			w.Header().Set("Retry-After", "400")
			w.WriteHeader(http.StatusTooManyRequests)
		}))
		n.Note("repairs", "repaired")
		time.Sleep(3 * time.Hour)
		if log := stop(); calls != 4 || !strings.Contains(log, "alert given up") {
			t.Errorf("%d calls, log: %s", calls, log)
		}
	})
}

func TestAHungWebhookDelaysNoCallerAndHardlyTheShutdown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, stop := start(t, robotFor(JSON), http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
		n.Raise("redis", "down")
		time.Sleep(time.Second)
		began := time.Now()
		for range 10000 {
			n.Note("repairs", "repaired", "T1")
		}
		if waited := time.Since(began); waited != 0 {
			t.Errorf("callers waited %v", waited)
		}
		stop()
		if waited := time.Since(began); waited > lastWordsWithin {
			t.Errorf("the shutdown took %v", waited)
		}
	})
}
