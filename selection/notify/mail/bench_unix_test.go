//go:build unix

package mail

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/mailtest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// BenchmarkRushWithNotices runs a rush with mail off and on by turns. With mail on, the sender follows the
// journal and works off a backlog at the default rate. There is no HTTP, which would dilute the cost.
// Each iteration is one pair of turns: run it with -benchtime 8x.
func BenchmarkRushWithNotices(b *testing.B) {
	for name, database := range map[string]func(testing.TB) string{"sqlite": sqlitePath, "mysql": need.MySQL} {
		b.Run(name, func(b *testing.B) {
			r := newRush(b, database(b))
			var off, on turn
			for i := 0; b.Loop(); i++ {
				for _, withMail := range []bool{i%2 == 0, i%2 == 1} {
					if withMail {
						r.run(&on, r.sender.Run)
					} else {
						r.run(&off, func(context.Context) {})
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(off.rate(), "decisions/s-off")
			b.ReportMetric(on.rate(), "decisions/s-on")
			b.ReportMetric(100*(1-on.rate()/off.rate()), "%-slower")
			b.ReportMetric(100*(on.cost()/off.cost()-1), "%-more-cpu")
			b.ReportMetric(float64(len(r.server.Messages())), "mails")
		})
	}
}

// turn sums up some turns of a rush.
type turn struct {
	decisions    atomic.Int64
	elapsed, cpu time.Duration
}

func (t *turn) rate() float64 { return float64(t.decisions.Load()) / t.elapsed.Seconds() }

func (t *turn) cost() float64 { return t.cpu.Seconds() / float64(t.decisions.Load()) }

type rush struct {
	b      *testing.B
	engine *engine.Engine
	signer *auth.Signer
	sender *Sender
	server *mailtest.StandIn
}

const rushClients, rushTeachers, rushStudents = 500, 300, 5000

func newRush(b *testing.B, url string) *rush {
	log, server := slog.New(slog.DiscardHandler), mailtest.NewStandIn(b)
	s := storetest.NewWithAddresses(b, url, storetest.Cohort{Teachers: rushTeachers, Students: rushStudents, Capacity: rushStudents})
	r := &rush{b: b, server: server, signer: auth.NewSigner(auth.NewKey())}
	r.sender = NewSender(Config{Mailer: newMailer(b, server, time.Duration(defaultRate)), Store: s, Log: log, Now: time.Now})
	r.engine = engine.New(engine.Config{Store: s, Metrics: metrics.New(metrics.NewRegistry().Group("")), Log: log, Guard: guard.New(guard.Limit{}, nil)})
	b.Cleanup(r.engine.Close)
	must.Succeed(b, s.View(b.Context(), func(snap *store.Snapshot) error { return r.engine.SetStrategy(selection.Batch, snap.Cohort) }))
	must.Succeed(b, r.sender.Begin(b.Context()))
	// The backlog begins with students who take no part, so their reminders stay true.
	_, err := r.sender.Desk(selection.Office).Queue(b.Context(), Reminders{}, "")
	must.Succeed(b, err)
	return r
}

func (r *rush) run(sum *turn, beside func(context.Context)) {
	must.Succeed(r.b, r.sender.follow(r.b.Context(), false)) // what the last turn left
	// Just past a poll, so that the sender has read the whole turn.
	ctx, stop := context.WithTimeout(r.b.Context(), 2*pollInterval+pollInterval/4)
	defer stop()
	began, cpu := time.Now(), cpuTime(r.b)
	var clients, background sync.WaitGroup
	background.Go(func() { beside(ctx) })
	for client := range rushClients {
		clients.Go(func() {
			student, teacher := storetest.Student(rushStudents-1-client), storetest.Teacher(client%rushTeachers)
			for ctx.Err() == nil {
				for _, action := range []selection.Action{selection.Select, selection.Withdraw} {
					command := storetest.ByStudent(action, student, teacher)
					if _, command.Token = r.signer.NewToken(command.Actor, command.At); r.engine.Submit(command).Code == selection.OK {
						sum.decisions.Add(1)
					}
				}
			}
		})
	}
	clients.Wait()
	sum.elapsed, sum.cpu = sum.elapsed+time.Since(began), sum.cpu+cpuTime(r.b)-cpu
	background.Wait()
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must.Succeed(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
