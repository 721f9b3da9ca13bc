package engine

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

// BenchmarkLockedRow locks a row under two servers while those who need it keep
// retrying, and other students arrive at a steady rate. It reports how long the
// others wait for a final answer. Run it with -benchtime 1x.
func BenchmarkLockedRow(b *testing.B) {
	for name, database := range servers {
		b.Run(name+"/teacher", func(b *testing.B) { measureLock(b, database(b), "teacher WHERE id = 'T0150'", 10) })
		b.Run(name+"/record", func(b *testing.B) { measureLock(b, database(b), "choose_record WHERE student_id = 'S000000'", 1) })
	}
}

func measureLock(b *testing.B, url, row string, blocked int) {
	const (
		teachers, wanted = 300, 150
		perSecond        = 500
		early, others    = 2 * perSecond, 6 * perSecond
	)
	storetest.New(b, url, storetest.Cohort{Teachers: teachers, Students: blocked + others, Capacity: others})
	engines := []testEngine{start(b, url, selection.Batch), start(b, url, selection.Batch)}
	wait := func(student, teacher int) time.Duration {
		e := engines[student%len(engines)]
		cmd := e.selects(student, teacher)
		for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
			if e.send(cmd).Final() {
				return time.Since(began)
			}
		}
	}
	release := holdLock(b, storetest.SQL(b, url), row)
	var lastBlocked atomic.Int64
	var all sync.WaitGroup
	for i := range blocked {
		all.Go(func() { wait(i, wanted); lastBlocked.Store(time.Now().UnixNano()) })
	}
	waits, locked := make([]time.Duration, others), time.Now()
	for i := range others {
		time.Sleep(time.Until(locked.Add(time.Duration(i) * time.Second / perSecond)))
		all.Go(func() { waits[i] = wait(blocked+i, (wanted+1+rand.N(teachers-1))%teachers) })
	}
	time.Sleep(time.Second) // so that no wait under the limit is owed to the release
	release()
	released := time.Now()
	all.Wait()

	p95 := func(waits []time.Duration) float64 {
		slices.Sort(waits)
		return waits[len(waits)*95/100].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(p95(waits[:early]), "p95-ms-first-2s")
	b.ReportMetric(p95(waits[early:]), "p95-ms-after")
	b.ReportMetric(time.Unix(0, lastBlocked.Load()).Sub(released).Seconds()*1000, "ms-to-unblock")
}
