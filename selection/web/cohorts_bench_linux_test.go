package web_test

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// BenchmarkIdleCohorts serves 20 full cohorts, each of which has had a few visitors.
func BenchmarkIdleCohorts(b *testing.B) {
	const cohorts, idleFor, mostMB = 20, time.Minute, 300
	full := storetest.Cohort{Teachers: 300, Students: 5000, Capacity: 17}
	for name, newDatabase := range map[string]func(testing.TB) string{"sqlite": sqlitePath, "mysql": need.MySQL} {
		b.Run(name, func(b *testing.B) {
			var sites []*site
			var flags []string
			for i := range cohorts {
				db := newDatabase(b)
				s := withCodes(b, db, storetest.New(b, db, full))
				s.seatEveryone(full)
				must.Succeed(b, s.store.Close())
				sites, flags = append(sites, s), append(flags, fmt.Sprintf("--cohort=c%d=%s", i, db))
			}
			ready, process := startProgram(b, nil, flags...)
			for i, s := range sites {
				s.url = fmt.Sprintf("%s/c%d", ready.URL, i)
				must.Eventually(b, "the cohort", func() bool { return client{site: s}.get("/readyz").status == http.StatusOK })
				visitor := s.client(student(0))
				for _, path := range []string{"/student", api.Prefix + "teachers"} {
					if page := visitor.get(path); page.status != http.StatusOK {
						b.Fatalf("%s answers %d", path, page.status)
					}
				}
			}
			for b.Loop() {
				time.Sleep(idleFor)
			}
			peak := megabytes(b, process, "VmHWM")
			b.ReportMetric(megabytes(b, process, "VmRSS"), "MB")
			b.ReportMetric(peak, "peak-MB")
			if name == "mysql" {
				const others = "SELECT COUNT(*) - 1 FROM information_schema.processlist WHERE db IS NOT NULL"
				b.ReportMetric(float64(storetest.Count(b, storetest.SQL(b, sites[0].db), others)), "connections")
			}
			if peak > mostMB {
				b.Errorf("the server took %.0f MB", peak)
			}
		})
	}
}

func (s *site) seatEveryone(cohort storetest.Cohort) {
	commands := make([]*selection.Command, cohort.Students)
	for i := range commands {
		commands[i] = storetest.ByStudent(selection.Select, storetest.Student(i), storetest.Teacher(i%cohort.Teachers))
	}
	s.apply(commands...)
}

func megabytes(t testing.TB, process *child.Process, field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.PID()))
	must.Succeed(t, err)
	_, line, _ := strings.Cut(string(status), field+":")
	kilobytes, err := strconv.ParseFloat(strings.Fields(line)[0], 64)
	must.Succeed(t, err)
	return kilobytes / 1024
}
