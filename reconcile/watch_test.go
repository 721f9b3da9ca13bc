package reconcile_test

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/watch"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/notify"
	"github.com/duoselect/duoselect/selection/notify/notifytest"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

var quiet = slog.New(slog.DiscardHandler)

// background runs work until stop is called or the test ends.
func background(t testing.TB, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

// chat is a group on call.
type chat struct {
	t      testing.TB
	robot  *notifytest.Robot
	alerts *notify.Notifier
}

func newChat(t testing.TB) chat {
	robot := &notifytest.Robot{Service: "json"}
	webhook, err := notify.NewWebhook("", robot.Listen(t), "")
	if err != nil {
		t.Fatal(err)
	}
	alerts := notify.NewNotifier(webhook, "test", quiet)
	background(t, alerts.Run)
	return chat{t, robot, alerts}
}

func (c chat) hears(texts ...string) {
	c.t.Helper()
	for _, text := range texts {
		must.Eventually(c.t, text, func() bool { return strings.Contains(strings.Join(c.robot.Texts(), "\n"), text) })
	}
}

func (c cohort) watch(db *store.Store, every time.Duration) (_ chat, stop func()) {
	group := newChat(c.t)
	watcher := watch.Watcher{Store: db, Alerts: group.alerts, Log: quiet, Every: every}
	return group, background(c.t, watcher.Run)
}

func (c cohort) waitFor(n int, rows string) {
	c.t.Helper()
	must.Eventually(c.t, rows, func() bool { return c.count("SELECT COUNT(*) FROM "+rows) == n })
}

func TestTheWatcherHealsDriftAndLeavesTheRestToAPerson(t *testing.T) {
	t.Parallel()
	need.Databases(t, func(t *testing.T, url string) {
		t.Parallel()
		c := rushCohort(t, url)
		if report := c.audit(); len(report.Warnings) != 1 || !report.Clean() {
			t.Errorf("an undrained outbox gave %+v", report)
		}
		group, _ := c.watch(c.db, 100*time.Millisecond)
		c.waitFor(0, "outbox")
		if report := c.audit(); len(report.Warnings) > 0 || c.count("SELECT COUNT(*) FROM journal WHERE actor = 'repair'") > 0 {
			t.Errorf("a healthy cohort was repaired, or warns: %+v", report)
		}

		c.sql("UPDATE teacher SET capacity = 1 WHERE id = 'T0000'")
		group.hears("T0000 导师0: remain 0 → remain -2", "oversubscription · T0000 导师0: seats held: expected at most 1, found 3")
		c.wantFindings("once healed", "oversubscription T0000")
		c.repair(true)
		group.hears("✅ The seats add up again")
	})
}

func TestTheWatcherSeesDamageThatLeavesTheCountsRight(t *testing.T) {
	t.Parallel()
	for want, damage := range map[string]string{
		"missing_key":    "drop key journal",
		"missing_record": "DELETE FROM choose_record WHERE student_id = 'S000009'",
		"orphan":         "DELETE FROM teacher WHERE id = 'T0001'",
		"contradiction":  set("S000009", "status = 'SELECTED'"),
	} {
		c := rushCohort(t, filepath.Join(t.TempDir(), "cohort.db"))
		c.sql(damage)
		group, _ := c.watch(c.db, time.Hour)
		group.hears(want + " · ")
	}
}

// The recount of all seats is an hour off, so only the message can reveal the drift.
func TestAMessageThatCommitsLateIsStillHandled(t *testing.T) {
	t.Parallel()
	c := rushCohort(t, need.MySQL(t))
	held, err := c.admin.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = held.Rollback() }()
	for _, statement := range []string{`INSERT INTO outbox (at, teacher_ids) VALUES (1, '["T0002"]')`, "UPDATE teacher SET remain = 0 WHERE id = 'T0002'"} {
		if _, err := held.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	c.watch(c.db, time.Hour)
	c.waitFor(0, "outbox")
	c.decide(ask(selection.Select, 8, 1))
	c.waitFor(0, "outbox")
	if err := held.Commit(); err != nil {
		t.Fatal(err)
	}
	c.waitFor(1, "teacher WHERE id = 'T0002' AND remain = 3")
	c.waitFor(0, "outbox")
}

func TestOneWatcherWorksAndAnotherTakesOverWhenItIsCutOff(t *testing.T) {
	t.Parallel()
	url := need.MySQL(t)
	c := rushCohort(t, url)
	db, link := viaProxy(t, url)
	first, _ := c.watch(db, 100*time.Millisecond)
	c.waitFor(1, "lease")
	second, stopSecond := c.watch(c.db, 100*time.Millisecond)
	c.sql("UPDATE teacher SET remain = 7 WHERE id = 'T0001'")
	first.hears("remain 7")

	link.SetDown(true)
	c.sql("UPDATE teacher SET remain = 8 WHERE id = 'T0001'")
	second.hears("remain 8")
	first.hears("🔴 The watcher cannot check the seats")
	if texts := second.robot.Texts(); len(texts) != 1 {
		t.Errorf("the second watcher said %q", texts)
	}
	stopSecond()
	if c.count("SELECT expires FROM lease") != 0 {
		t.Error("a watcher that stops should give up its lease")
	}
}

func TestTheControlIsNeverHealed(t *testing.T) {
	t.Parallel()
	c := newCohort(t, filepath.Join(t.TempDir(), "cohort.db"), storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1, Kind: selection.Control})
	c.wantFindings("without its keys", "")
	c.sql("UPDATE teacher SET remain = 5")
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	(&watch.Watcher{Store: c.db, Alerts: newChat(t).alerts, Log: quiet, Every: 100 * time.Millisecond}).Run(ctx)
	c.wantFindings("after a watch", "drift T0000")
}

func TestOutagesAndJumpsAreToldWithTheirEnds(t *testing.T) {
	t.Parallel()
	url := need.MySQL(t)
	rushCohort(t, url)
	db, link := viaProxy(t, url)
	link.SetDown(true)
	var redisDown atomic.Bool
	var conflicts atomic.Int64
	redisDown.Store(true)
	group := newChat(t)
	health := notify.Health{Store: db, Alerts: group.alerts, RedisDown: redisDown.Load, Conflicts: conflicts.Load}
	background(t, health.Run)

	group.hears("🔴 Redis is down")
	conflicts.Add(500)
	group.hears("🔴 The database is down", "🔴 Version conflicts have jumped\n· 500 in the last 10s")
	link.SetDown(false)
	redisDown.Store(false)
	group.hears("✅ The database works again", "✅ Redis is back in use")
}

func TestAJumpInRowLockWaitsIsTold(t *testing.T) {
	t.Parallel()
	c := rushCohort(t, need.MySQL(t))
	group := newChat(t)
	background(t, (&notify.Health{Store: c.db, Alerts: group.alerts, Lang: selection.Chinese}).Run)
	for range 4 {
		background(t, func(ctx context.Context) {
			for i := 0; i < 3000 && ctx.Err() == nil; i++ {
				_, _ = c.admin.ExecContext(ctx, "UPDATE teacher SET version = version + 1 + SLEEP(0.005) WHERE id = 'T0000'")
			}
		})
	}
	group.hears("🔴 行锁等待激增\n· 10s 内 ")
}
