package loadgen_test

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen"
	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/driver"
	"github.com/duoselect/duoselect/loadgen/driver/native"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
)

func TestOfTwoGeneratorsTheFirstIsToldOfTheResetAndTheSecondIsClean(t *testing.T) {
	var once sync.Once
	underWay := make(chan string, 1)
	first, codes := plantedWithCodes(t, plan.Mixed, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if honest.ServeHTTP(w, r); selects(r) {
			once.Do(func() { underWay <- "http://" + r.Host })
		}
	})
	second := first
	second.Orders = []loadgen.Order{{Scenario: plan.Churn, Shape: plan.Shape{Clients: 40}}}
	first.Duration = time.Minute
	var other sync.WaitGroup
	other.Go(func() {
		target, _ := driver.ParseTarget([]string{<-underWay}, nil)
		second.Driver = native.New(target, codes, second.Timeout)
		judged, err := loadgen.Run(t.Context(), second)
		if err != nil || judged.Results[0].Verdict != check.Clean {
			t.Errorf("the second: %v, %+v", err, judged.Results)
		}
	})
	_, r := run(t, first)
	other.Wait()
	if doubts := r.Storms[0].Inconclusive; r.Verdict != check.Undetermined || len(doubts) != 1 || !strings.Contains(doubts[0], "someone else reset") {
		t.Errorf("the first: %s, %q, %v", r.Verdict, doubts, r.Storms[0].Counts)
	}
}

func TestAFalseStaleIsNotTakenForAReset(t *testing.T) {
	_, r := run(t, planted(t, plan.Rush, onFirstSelection(func(w http.ResponseWriter, _ api.Decision) {
		answer(w, http.StatusConflict, api.Outcome{Code: selection.Stale})
	})))
	if r.Storms[0].Counts[check.FalseRefusal] != 1 {
		t.Errorf("%s, %q, %v", r.Verdict, r.Storms[0].Inconclusive, r.Storms[0].Counts)
	}
}

func TestAViolationIsNotToldThatItsRaceNeverHappened(t *testing.T) {
	job := planted(t, plan.Rush, onFirstSelection(func(w http.ResponseWriter, _ api.Decision) {
		answer(w, http.StatusConflict, api.Outcome{Code: selection.Full, State: selection.Init})
	}))
	job.Orders[0].Shape.Clients = 1
	if _, r := run(t, job); r.Verdict != check.Violated || r.Storms[0].Races != 0 || len(r.Storms[0].Inconclusive) > 0 {
		t.Errorf("%s with %d races: %q", r.Verdict, r.Storms[0].Races, r.Storms[0].Inconclusive)
	}
}

func TestASlowTargetMissesTheRate(t *testing.T) {
	var storming atomic.Bool
	job := planted(t, plan.Mixed, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if storming.CompareAndSwap(false, selects(r)); storming.Load() {
			time.Sleep(10 * time.Millisecond)
		}
		honest.ServeHTTP(w, r)
	})
	job.Orders[0].Shape = plan.Shape{Clients: 20, Pace: plan.Pace{From: 20000, To: 20000}}
	if _, r := run(t, job); r.Verdict != check.Clean || r.ThresholdsMissed != 1 || !strings.Contains(r.Storms[0].Missed[0], "of the 20000 asked") {
		t.Errorf("%s, %q, %q", r.Verdict, r.Storms[0].Inconclusive, r.Storms[0].Missed)
	}
}
