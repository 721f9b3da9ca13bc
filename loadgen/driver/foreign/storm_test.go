package foreign_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/driver/foreign"
	"github.com/duoselect/duoselect/loadgen/driver/foreign/foreigntest"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/profile"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func newDriver(s *foreigntest.System, timeout time.Duration) (*foreign.Driver, error) {
	p, err := profile.Load(s.Profile(), s.Getenv)
	if err != nil {
		return nil, err
	}
	target, err := driver.ParseTarget([]string{s.URL}, nil)
	if err != nil {
		return nil, err
	}
	return foreign.New(p, foreign.Options{Target: target, Timeout: timeout, Log: io.Discard, Confirm: func(context.Context, selection.Text) error { return nil }})
}

func stormWithin(t *testing.T, s *foreigntest.System, timeout time.Duration, seed int64, scenarios ...plan.Scenario) (loadgen.Judged, error) {
	t.Helper()
	d, err := newDriver(s, timeout)
	if err != nil {
		return loadgen.Judged{}, err
	}
	job := loadgen.Job{Driver: d, Setting: history.Setting{Seed: seed}, Duration: 300 * time.Millisecond, Timeout: timeout}
	for _, scenario := range scenarios {
		job.Add(loadgen.Order{Scenario: scenario, Shape: plan.Shape{Clients: 40}})
	}
	return loadgen.Run(t.Context(), job)
}

func storm(t *testing.T, s *foreigntest.System, seed int64, scenarios ...plan.Scenario) (loadgen.Judged, *report.Report) {
	t.Helper()
	judged, err := stormWithin(t, s, time.Minute, seed, scenarios...)
	must.Succeed(t, err)
	return judged, report.New(judged.Run, judged.Results, nil, selection.English)
}

func requireClean(t *testing.T, r *report.Report) {
	t.Helper()
	if r.Verdict != check.Clean {
		t.Fatalf("%s: %s %+v %+v", r.Verdict, r.Unfinished, r.Findings, r.Storms)
	}
}

// onSelect lets a test answer the JSON system's nth selection, counted from 1.
func onSelect(handle func(n int64, w http.ResponseWriter, r *http.Request, system http.Handler)) func(http.Handler) http.Handler {
	var count atomic.Int64
	return func(system http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/api/choose" {
				system.ServeHTTP(w, r)
				return
			}
			handle(count.Add(1), w, r, system)
		})
	}
}

func TestEachRacyShapeIsCaughtTwentyTimesAndItsMendedTwinPasses(t *testing.T) {
	for name, shape := range foreigntest.Shapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			racy := foreigntest.Start(t, foreigntest.Options{Shape: shape, Race: foreigntest.LastSeat})
			mended := foreigntest.Start(t, foreigntest.Options{Shape: shape})
			for seed := range int64(20) {
				_, r := storm(t, racy, seed, plan.LastSeat)
				if r.Storms[0].Counts[check.Oversubscription] == 0 || len(r.Findings[0].Proof) != foreigntest.Capacity+1 {
					t.Fatalf("run %d was not caught, with a request for each seat and one more: %+v", seed, r.Storms[0])
				}
				if wrong := storetest.Count(t, racy.DB, "SELECT COUNT(*) FROM advisor WHERE taken > quota"); wrong > 0 {
					t.Fatal("the stored counters should look right")
				}
				_, r = storm(t, mended, seed, plan.LastSeat)
				requireClean(t, r)
			}
		})
	}
}

func TestADoubleClickAndTwoTabsAreCaught(t *testing.T) {
	for name, shape := range foreigntest.Shapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := foreigntest.Start(t, foreigntest.Options{Shape: shape, Race: foreigntest.SameStudent})
			storetest.Exec(t, s.DB, "UPDATE advisor SET quota = 200")
			_, r := storm(t, s, 1, plan.Duplicates, plan.Tabs)
			for _, each := range r.Storms {
				if each.Counts[check.Duplicate] == 0 {
					t.Errorf("%s found %v", each.Name, each.Counts)
				}
			}
		})
	}
}

func TestEveryScenarioPassesOrIsNamedAsLeftOutAndNoSecretIsKept(t *testing.T) {
	for name, shape := range foreigntest.Shapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := foreigntest.Start(t, foreigntest.Options{Shape: shape})
			judged, r := storm(t, s, 1, plan.Scenarios...)
			requireClean(t, r)
			if len(r.Storms) != 6 || len(r.LeftOut) != len(plan.Scenarios)-6 {
				t.Errorf("%d storms ran, and left out were %v", len(r.Storms), r.LeftOut)
			}
			var file bytes.Buffer
			must.Succeed(t, history.Write(&file, judged.Run))
			if secret := s.Leak(file.String()); secret != "" {
				t.Errorf("the history holds %s", secret)
			}
			read, err := history.Read(&file)
			must.Succeed(t, err)
			requireClean(t, report.New(read, loadgen.Judge(read, selection.English).Results, nil, selection.English))
		})
	}
}

func TestEveryDatabaseIsResetAndCounted(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		_, r := storm(t, foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.JSON, Race: foreigntest.LastSeat, Database: url}), 1, plan.LastSeat, plan.LastSeat)
		if len(r.Storms) != 2 || r.Storms[1].Counts[check.Oversubscription] == 0 {
			t.Errorf("%s %+v", r.Unfinished, r.Storms)
		}
	})
}

func TestEachTabUsesTheFormThatItFetched(t *testing.T) {
	s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.Form})
	s.Edit("select:\n", "select:\n  - request: GET /login\n    capture: {csrf: {regex: 'value=\"(\\w+)'}}\n")
	_, r := storm(t, s, 1, plan.Tabs, plan.LastSeat)
	requireClean(t, r)
}

func TestARequestWithNoClearAnswerIsSentOnceAndStaysUnknown(t *testing.T) {
	var mu sync.Mutex
	received := map[string]int{}
	s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.JSON, Wrap: onSelect(func(n int64, w http.ResponseWriter, r *http.Request, system http.Handler) {
		mu.Lock()
		received[r.Header.Get("Idempotency-Key")]++
		mu.Unlock()
		switch n % 12 {
		case 0: // done, and the reply is lost
			system.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		case 4: // done, and the gateway gives up
			system.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusGatewayTimeout)
		case 8: // never done
			panic(http.ErrAbortHandler)
		default:
			system.ServeHTTP(w, r)
		}
	})})
	// With this header, an http.Client would send the POST again.
	s.Edit(`{Authorization:`, `{Idempotency-Key: "${student.id}/${teacher.id}", Authorization:`)
	judged, r := storm(t, s, 1, plan.Rush, plan.Rush)
	requireClean(t, r)
	recorded := map[string]int{}
	for _, each := range judged.Storms {
		for _, sent := range each.Requests {
			if sent.Op == plan.Select {
				recorded[judged.Cohort.StudentID(sent.Student)+"/"+judged.Cohort.TeacherID(sent.Teacher)]++
			}
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if !maps.Equal(recorded, received) {
		t.Errorf("the history has the selections\n%v\nbut the system received\n%v", recorded, received)
	}
	if outcomes := r.Storms[0].Outcomes; outcomes["no_reply"] == 0 || outcomes["unknown"] == 0 || len(judged.Storms[1].Pending) == 0 {
		t.Errorf("the outcomes are %v, and %d are pending in the next storm", outcomes, len(judged.Storms[1].Pending))
	}
}

func TestUntrueAnswersAreFindings(t *testing.T) {
	for want, answer := range map[check.Kind]struct {
		applied bool
		status  int
		body    string
	}{
		check.LostDecision:   {false, http.StatusOK, `{"result":"SUCCEED"}`},
		check.FalseFull:      {false, http.StatusBadRequest, "已满"},
		check.FalseRefusal:   {false, http.StatusBadRequest, "重复"},
		check.RefusalApplied: {true, http.StatusBadRequest, "重复"},
	} {
		s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.JSON, Wrap: onSelect(func(n int64, w http.ResponseWriter, r *http.Request, system http.Handler) {
			if n > 1 {
				system.ServeHTTP(w, r)
				return
			}
			if answer.applied {
				system.ServeHTTP(httptest.NewRecorder(), r)
			}
			w.WriteHeader(answer.status)
			_, _ = io.WriteString(w, answer.body)
		})})
		// The first selection is one of those that fill a teacher to one short.
		if _, r := storm(t, s, 1, plan.LastSeat); r.Storms[0].Counts[want] != 1 || len(r.Findings) != 1 {
			t.Errorf("want one %s, got %+v", want, r.Findings)
		}
	}
}

func TestSettleWaitsForASystemThatWritesLate(t *testing.T) {
	s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.JSON})
	// This query sees a row only a second after it was written.
	storetest.Exec(t, s.DB, "CREATE TABLE written (sid, tid, at); CREATE TRIGGER note AFTER INSERT ON pick BEGIN INSERT INTO written VALUES (new.sid, new.tid, unixepoch('subsec')); END")
	s.Edit("AS teacher_id FROM pick", "AS teacher_id FROM written WHERE at < unixepoch('subsec') - 1")
	s.Edit("reset: [", "settle: 1100ms\nreset: [DELETE FROM written, ")
	_, r := storm(t, s, 1, plan.Rush)
	requireClean(t, r)
}

func TestRedirectsAreFollowedOnlyWhenAskedAndNeverToAnotherHost(t *testing.T) {
	var strayed atomic.Int64
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Add(1) }))
	defer other.Close()
	for _, c := range []struct{ follow, to, want string }{
		{"false", "/first", "302 Found"}, {"true", "/first", "landed"}, {"true", other.URL + "/first", "302 Found"},
		{"true", strings.TrimPrefix(other.URL, "http:"), "302 Found"}, {"true", "/loop", "302 Found"},
	} {
		s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.JSON, Wrap: func(system http.Handler) http.Handler {
			mux := http.NewServeMux()
			mux.Handle("/", system)
			mux.Handle("POST /api/choose", http.RedirectHandler(c.to, http.StatusFound))
			mux.Handle("GET /loop", http.RedirectHandler("/loop", http.StatusFound))
			mux.HandleFunc("GET /first", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "landed") })
			return mux
		}})
		s.Edit("withdraw:", "    follow: "+c.follow+"\nwithdraw:")
		d, err := newDriver(s, time.Minute)
		must.Succeed(t, err)
		entries, _ := d.Try(t.Context(), false, selection.English)
		if last := entries[len(entries)-1]; !slices.Contains(last.Received, c.want) || strayed.Load() > 0 {
			t.Errorf("%+v: received %q, and %d requests strayed", c, last.Received, strayed.Load())
		}
	}
}
