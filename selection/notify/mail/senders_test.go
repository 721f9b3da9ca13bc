package mail

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/mailtest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestTwoServersOfTwoCohortsSendEachMailOnce(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		const students, interval = 20, 25 * time.Millisecond
		server := mailtest.NewStandIn(t)
		mailers := []*Mailer{newMailer(t, server, interval), newMailer(t, server, interval)}
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		began := time.Now()
		for _, url := range []string{url, sqlitePath(t)} {
			f := mailing(t, url, storetest.Cohort{Teachers: 1, Students: students, Capacity: students})
			for i := range students {
				f.apply(selects(storetest.Student(i), t0), storetest.ByTeacher(selection.Confirm, t0, storetest.Student(i)))
			}
			for _, mailer := range mailers {
				config := f.Config
				config.Mailer = mailer
				running.Go(func() { NewSender(config).Run(ctx) })
			}
		}
		must.Eventually(t, "all mail arrives", func() bool { return len(server.Messages()) >= 2*students })
		stop()
		running.Wait()
		ids := map[string]bool{}
		for _, m := range server.Messages() {
			ids[m.To+m.Header.Get("Message-Id")] = true
		}
		if got := len(server.Messages()); got != 2*students || len(ids) != got || time.Since(began) < (students-1)*interval {
			t.Errorf("%d mails, %d of them different, in %v", got, len(ids), time.Since(began))
		}
	})
}

func TestTheRateIsSharedByCohortsAndByServers(t *testing.T) {
	const interval = 50 * time.Millisecond
	a, b := mailing(t, sqlitePath(t), small), mailing(t, sqlitePath(t), small)
	a.Mailer.interval, b.Mailer = interval, a.Mailer
	a.request(Reminders{})
	b.request(Reminders{})

	// While another server sends for b, this one sends for a at half the rate, and leaves b alone.
	other := store.Lease{Name: leaseName, Holder: "another server"}
	_, err := b.Store.TakeLease(t.Context(), other, time.Now(), time.Now().Add(time.Hour))
	must.Succeed(t, err)
	must.Succeed(t, b.sendDue(t.Context(), ""))
	began := time.Now()
	if got := a.deliver(false); len(got) != 3 || time.Since(began) < 2*2*interval {
		t.Errorf("%d mails in %v", len(got), time.Since(began))
	}

	must.Succeed(t, b.Store.ReleaseLease(t.Context(), other))
	a.request(Codes{})
	began = time.Now()
	var sending sync.WaitGroup
	for _, f := range []*faculty{a, b} {
		sending.Go(func() { _ = f.sendDue(t.Context(), "") }) // the count below tells of a failure
	}
	sending.Wait()
	if got := len(a.server.Messages()) - 3; got != 8 || time.Since(began) < 7*interval {
		t.Errorf("%d mails of two cohorts in %v", got, time.Since(began))
	}
}
