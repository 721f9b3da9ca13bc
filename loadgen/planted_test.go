package loadgen_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/driver/native"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/loadgen/rig"
	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/need"
)

// A bug stands in front of a real server, and may answer in its place or change what it said.
type bug func(w http.ResponseWriter, r *http.Request, honest http.Handler)

// planted returns a job for a real server, of 80 students and 10 teachers with 6 seats, behind the bug.
func planted(t *testing.T, scenario plan.Scenario, misbehave bug) loadgen.Job {
	t.Helper()
	job, _ := plantedWithCodes(t, scenario, misbehave)
	return job
}

func plantedWithCodes(t *testing.T, scenario plan.Scenario, misbehave bug) (loadgen.Job, native.Codes) {
	t.Helper()
	teachers, students := seeds.Generate(seeds.Spec{Teachers: 10, Students: 80, Capacity: 6})
	built, err := rig.Start(t.Context(), rig.Spec{
		Env: testenv.Options{Kind: rig.Embedded}, Strategy: selection.Batch, Servers: 1, RateLimit: "off",
		Program: need.Duoselect(t), Teachers: teachers, Students: students,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = built.Close() })
	upstream, _ := url.Parse(built.URLs()[0])
	honest := httputil.NewSingleHostReverseProxy(upstream)
	honest.Transport = &http.Transport{MaxIdleConnsPerHost: 100}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { misbehave(w, r, honest) }))
	t.Cleanup(front.Close)
	target, err := driver.ParseTarget([]string{front.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return loadgen.Job{
		Driver: native.New(target, built.Codes(), 20*time.Second), Duration: 2 * time.Second, Timeout: 20 * time.Second,
		Orders: []loadgen.Order{{Scenario: scenario, Shape: plan.Shape{Clients: 40}}},
	}, built.Codes()
}

func run(t *testing.T, job loadgen.Job) (loadgen.Judged, *report.Report) {
	t.Helper()
	judged, err := loadgen.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return judged, report.New(judged.Run, judged.Results, nil, selection.English)
}

func selects(r *http.Request) bool { return r.URL.Path == api.Prefix+"select" }

func answer[Body any](w http.ResponseWriter, status int, body Body) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func decoded[Body any](r io.Reader) (body Body) {
	_ = json.NewDecoder(r).Decode(&body)
	return body
}

// onFirstSelection lets lie answer the first selection, which the server never sees.
func onFirstSelection(lie func(http.ResponseWriter, api.Decision)) bug {
	var lied atomic.Bool
	return func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if selects(r) && !lied.Swap(true) {
			lie(w, decoded[api.Decision](r.Body))
			return
		}
		honest.ServeHTTP(w, r)
	}
}

// rewriting lets change edit the outcome of each selection after the server has decided it.
func rewriting(change func(outcome *api.Outcome, replayed bool)) bug {
	return func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if !selects(r) {
			honest.ServeHTTP(w, r)
			return
		}
		said := httptest.NewRecorder()
		honest.ServeHTTP(said, r)
		outcome := decoded[api.Outcome](said.Body)
		truth, replayed := outcome.Code, said.Header().Get(api.HeaderReplayed)
		if change(&outcome, replayed != ""); outcome.Code != truth {
			said.Code = http.StatusConflict
		}
		w.Header().Set(api.HeaderReplayed, replayed)
		answer(w, said.Code, outcome)
	}
}

func TestBugsThatLeaveTheCountsRightAreCaught(t *testing.T) {
	var refusedOne atomic.Bool
	for name, c := range map[string]struct {
		scenario plan.Scenario
		want     check.Kind
		bug      bug
	}{
		"an acknowledgement before a commit that never came": {plan.Rush, check.LostDecision,
			onFirstSelection(func(w http.ResponseWriter, asked api.Decision) {
				answer(w, http.StatusOK, api.Outcome{Code: selection.OK, State: selection.Selected, Teacher: asked.Teacher, Version: 1})
			})},
		"a false full": {plan.LastSeat, check.FalseFull,
			onFirstSelection(func(w http.ResponseWriter, _ api.Decision) {
				answer(w, http.StatusConflict, api.Outcome{Code: selection.Full, State: selection.Init})
			})},
		"a replay that differs": {plan.Duplicates, check.ReplayDiffers,
			rewriting(func(outcome *api.Outcome, replayed bool) {
				if replayed && outcome.Code == selection.OK {
					outcome.Code = selection.AlreadySelected
				}
			})},
		"a refusal that took effect": {plan.Rush, check.RefusalApplied,
			rewriting(func(outcome *api.Outcome, _ bool) {
				if outcome.Code == selection.OK && !refusedOne.Swap(true) {
					*outcome = api.Outcome{Code: selection.AlreadyConfirmed}
				}
			})},
	} {
		t.Run(name, func(t *testing.T) {
			job := planted(t, c.scenario, c.bug)
			if c.want == check.FalseFull {
				// One at a time, so that the teacher is certainly empty at the lie.
				job.Orders[0].Shape.Clients = 1
			}
			judged, r := run(t, job)
			if r.Verdict != check.Violated || judged.Results[0].Counts[c.want] == 0 {
				t.Fatalf("%s with %v, want %s", r.Verdict, judged.Results[0].Counts, c.want)
			}
			if found := judged.Storms[0].After.Findings; len(found) > 0 {
				t.Errorf("the counts should be right, but the audit found %v", found)
			}
			if i := slices.IndexFunc(r.Findings, func(f check.Finding) bool { return f.Kind == c.want }); len(r.Findings[i].Proof) == 0 {
				t.Errorf("no request proves %+v", r.Findings[i])
			}
		})
	}
}

func TestEveryRequestThatLeavesIsRecordedAndLostRepliesAreSettled(t *testing.T) {
	var received, selections atomic.Int64
	job := planted(t, plan.Rush, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		received.Add(1)
		if selects(r) && selections.Add(1)%5 == 0 {
			honest.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		honest.ServeHTTP(w, r)
	})
	_, r := run(t, job)
	outcomes := r.Storms[0].Outcomes
	recorded := outcomes["ok"] + outcomes["full"] + outcomes["no_reply"]
	if r.Verdict != check.Clean || r.Requests != received.Load() || int64(recorded) != selections.Load() || outcomes["no_reply"] != recorded/5 {
		t.Errorf("%s: %d requests counted of %d, and outcomes %v of %d selections", r.Verdict, r.Requests, received.Load(), outcomes, selections.Load())
	}
}

func TestATargetThatAnswersOnlyErrorsIsNoPass(t *testing.T) {
	for status, code := range map[int]selection.Code{
		http.StatusServiceUnavailable: selection.Busy, http.StatusBadRequest: selection.TokenInvalid, http.StatusBadGateway: "",
	} {
		job := planted(t, plan.Rush, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
			if selects(r) {
				answer(w, status, api.Outcome{Code: code})
				return
			}
			honest.ServeHTTP(w, r)
		})
		job.Timeout = 100 * time.Millisecond
		if _, r := run(t, job); r.Verdict != check.Undetermined || !strings.Contains(r.Storms[0].Inconclusive[0], "a select request") {
			t.Errorf("HTTP %d: %s, %q", status, r.Verdict, r.Storms[0].Inconclusive)
		}
	}
}

func TestAnOverloadedTargetIsWaitedFor(t *testing.T) {
	var starved atomic.Pointer[string]
	var refusals atomic.Int64
	job := planted(t, plan.Mixed, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		// Nine refusals take from one and a half to three times the timeout.
		if token := r.Header.Get(api.HeaderToken); selects(r) {
			if starved.CompareAndSwap(nil, &token); *starved.Load() == token && refusals.Add(1) <= 9 {
				answer(w, http.StatusServiceUnavailable, api.Outcome{Code: selection.Busy})
				return
			}
		}
		honest.ServeHTTP(w, r)
	})
	job.Timeout, job.Duration = time.Second, 3500*time.Millisecond
	job.Orders[0].Shape.Pace = plan.Pace{From: 300, To: 300}
	if _, r := run(t, job); r.Verdict != check.Clean || r.Storms[0].Outcomes["busy"] < 9 {
		t.Errorf("%s, %q, %v", r.Verdict, r.Storms[0].Inconclusive, r.Storms[0].Outcomes)
	}
}

func TestAStallAtAFixedRateShowsInP99(t *testing.T) {
	var stall sync.Once
	var selections atomic.Int64
	job := planted(t, plan.Mixed, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if selects(r) {
			selections.Add(1)
		}
		if selections.Load() > 20 {
			stall.Do(func() { time.Sleep(time.Second) })
		}
		honest.ServeHTTP(w, r)
	})
	// Two clients make too few slow requests to reach p99 unless those that they held up count too.
	job.Orders[0].Shape = plan.Shape{Clients: 4, Pace: plan.Pace{From: 500, To: 500}}
	_, r := run(t, job)
	if storm := r.Storms[0]; storm.Latency.P99 < 900 || storm.Behind == "" {
		t.Errorf("p99 is %.0f ms, and the note is %q", storm.Latency.P99, storm.Behind)
	}
}

func TestARaceThatNeverHappensIsRepeatedAndThenUndetermined(t *testing.T) {
	job := planted(t, plan.Rush, func(w http.ResponseWriter, r *http.Request, honest http.Handler) { honest.ServeHTTP(w, r) })
	job.Orders[0].Shape.Clients = 1
	if _, r := run(t, job); r.Verdict != check.Undetermined || r.Storms[0].Attempts != 4 || r.Storms[0].Races != 0 {
		t.Errorf("%s after %d attempts", r.Verdict, r.Storms[0].Attempts)
	}
}

func TestLatencyIsAddedToEveryRoundTrip(t *testing.T) {
	job := planted(t, plan.Tabs, func(w http.ResponseWriter, r *http.Request, honest http.Handler) { honest.ServeHTTP(w, r) })
	job.Orders[0].Shape = plan.Shape{Clients: 400, Latency: 30 * time.Millisecond}
	judged, _ := run(t, job)
	if slices.ContainsFunc(judged.Storms[0].Requests, func(r history.Request) bool { return r.Latency() < 30*time.Millisecond }) {
		t.Error("a request was answered in less than the link's latency")
	}
}

func TestTheHistoryHoldsNoSecretAndReadsBackTheSame(t *testing.T) {
	var secrets sync.Map
	job, codes := plantedWithCodes(t, plan.Ranked, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		secrets.Store(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), true)
		secrets.Store(r.Header.Get(api.HeaderToken), true)
		honest.ServeHTTP(w, r)
	})
	judged, r := run(t, job)
	var file bytes.Buffer
	if err := history.Write(&file, judged.Run); err != nil || r.Verdict != check.Clean {
		t.Fatal(err, r.Verdict, r.Findings, r.Storms[0].Inconclusive)
	}
	all := slices.Collect(maps.Values(codes))
	for secret := range secrets.Range {
		all = append(all, secret.(string))
	}
	if slices.ContainsFunc(all, func(secret string) bool { return secret != "" && bytes.Contains(file.Bytes(), []byte(secret)) }) {
		t.Error("the history holds a code, session or token")
	}
	read, err := history.Read(&file)
	if err != nil || !slices.Equal(read.Storms[0].Requests, judged.Storms[0].Requests) {
		t.Fatalf("the requests changed on the way through the file: %v", err)
	}
	if again := loadgen.Judge(read, selection.English).Results[0]; again.Verdict != check.Clean || again.Races != r.Storms[0].Races {
		t.Errorf("checked again: %+v", again)
	}
}
