package signon_test

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/duoselect/duoselect/selection/signon/signontest"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

const (
	students = 5000
	browsers = 500
)

// BenchmarkSignOns times 5,000 students, each from /sso/login to a request with their
// session, on the real program. The campus takes 200 ms over each ticket.
func BenchmarkSignOns(b *testing.B) {
	for _, protocol := range []string{"cas", "openid"} {
		b.Run(protocol+"/sqlite", func(b *testing.B) { signOnAll(b, protocol, filepath.Join(b.TempDir(), "cohort.db")) })
		b.Run(protocol+"/mysql", func(b *testing.B) { signOnAll(b, protocol, need.MySQL(b)) })
	}
}

func signOnAll(b *testing.B, protocol, db string) {
	storetest.New(b, db, storetest.Cohort{Students: students, Teachers: 1, Capacity: 1})
	campus := signontest.New(b, signontest.Faults{Delay: 200 * time.Millisecond})
	server := serve(b, db, protocol, campus)
	transport := &http.Transport{MaxIdleConnsPerHost: browsers}

	for b.Loop() {
		group, ctx := errgroup.WithContext(b.Context())
		group.SetLimit(browsers)
		for i := range students {
			group.Go(func() error { return signOn(ctx, transport, campus, server.url, string(storetest.Student(i))) })
		}
		must.Succeed(b, group.Wait())
	}
	server.Kill()
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
	b.ReportMetric((server.cmd.ProcessState.UserTime()+server.cmd.ProcessState.SystemTime()).Seconds()/float64(b.N), "server-cpu-s/op")
}
