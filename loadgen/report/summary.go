package report

import (
	"math"
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
)

// A Storm is the verdict on one storm and its figures.
type Storm struct {
	Name     string         `json:"name"`
	Scenario plan.Scenario  `json:"scenario"`
	Fault    *history.Fault `json:"fault,omitempty"`
	Attempts int            `json:"attempts"`
	check.Result
	// Seconds run from the first request until everyone had a final answer.
	Seconds  float64 `json:"seconds"`
	Requests int     `json:"requests"`
	Rate     float64 `json:"requests_per_second"`
	// Seats counts those granted, and Seated the students who hold one at the end.
	Seats          int     `json:"seats"`
	SeatsPerSecond float64 `json:"seats_per_second"`
	Seated         int     `json:"seated"`
	// Outcomes counts by code the answers to decisions, and any other request that did not succeed.
	Outcomes map[string]int `json:"outcomes"`
	// Errors are the requests that the service failed: busy, unanswered or not understood.
	Errors          int     `json:"errors"`
	Latency         Latency `json:"latency_ms"`
	DecisionLatency Latency `json:"decision_latency_ms"`
	// Routes and Servers divide the requests by kind and by where they went.
	Routes  []RouteShare  `json:"by_route"`
	Servers []ServerShare `json:"by_server"`
	// Behind says so when requests went out later than the pace asked.
	Behind   string    `json:"behind,omitempty"`
	Failover *Failover `json:"failover,omitempty"`
	// Missed are the thresholds that the storm missed.
	Missed []string `json:"thresholds_missed,omitempty"`

	recorded *history.Storm
}

// Latency is a distribution, in milliseconds from the scheduled time.
type Latency struct {
	Mean float64 `json:"mean"`
	P50  float64 `json:"p50"`
	P90  float64 `json:"p90"`
	P95  float64 `json:"p95"`
	P99  float64 `json:"p99"`
	P999 float64 `json:"p999"`
	Max  float64 `json:"max"`
}

// distribution sorts the samples, and takes exact percentiles by nearest rank.
func distribution(samples []time.Duration) Latency {
	if len(samples) == 0 {
		return Latency{}
	}
	slices.Sort(samples)
	var sum time.Duration
	for _, sample := range samples {
		sum += sample
	}
	at := func(perMille int) float64 { return milliseconds(samples[(len(samples)*perMille+999)/1000-1]) }
	return Latency{milliseconds(sum / time.Duration(len(samples))), at(500), at(900), at(950), at(990), at(999), at(1000)}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func summarise(recorded *history.Storm, result check.Result, lang selection.Lang) Storm {
	s := Storm{
		Name: recorded.Name(), Scenario: recorded.Plan.Scenario, Fault: recorded.Fault, Attempts: recorded.Attempt,
		Result: result, Requests: len(recorded.Requests), Outcomes: map[string]int{}, recorded: recorded,
	}
	s.countAnswers()
	s.countSeats()
	s.breakDown()
	s.Failover = failoverOf(recorded)
	s.Behind = behind(recorded).In(lang)
	if span := spanOf(recorded.Requests); span.To > span.From {
		s.Seconds = (span.To - span.From).Round(time.Microsecond).Seconds()
		s.Rate, s.SeatsPerSecond = math.Round(float64(s.Requests)/s.Seconds), math.Round(float64(s.Seats)/s.Seconds)
	}
	return s
}

func (s *Storm) countAnswers() {
	all, decisions := make([]time.Duration, 0, s.Requests), []time.Duration(nil)
	for i := range s.recorded.Requests {
		r := &s.recorded.Requests[i]
		all = append(all, r.Latency())
		if r.Op.Decides() {
			decisions = append(decisions, r.Latency())
		}
		if isOutcome(r) {
			s.Outcomes[r.Code.String()]++
		}
		if r.Code.Failure() {
			s.Errors++
		}
	}
	s.Latency, s.DecisionLatency = distribution(all), distribution(decisions)
}

func isOutcome(r *history.Request) bool { return r.Op.Decides() || r.Code != history.OK }

func (s *Storm) countSeats() {
	granted := map[history.Token]bool{}
	for i := range s.recorded.Requests {
		if r := &s.recorded.Requests[i]; r.Code == history.OK && s.recorded.Plan.TakesSeat(r.Op) && !granted[r.Token] {
			s.Seats++
			granted[r.Token] = r.Token != 0 // without tokens, each success counts
		}
	}
	if s.recorded.After == nil {
		return
	}
	seated := map[string]bool{} // damaged tables may list a student twice
	for _, record := range s.recorded.After.Records {
		if record.HoldsSeat() {
			seated[record.StudentID] = true
		}
	}
	s.Seated = len(seated)
}

func spanOf(requests []history.Request) history.Span {
	if len(requests) == 0 {
		return history.Span{}
	}
	span := history.Span{From: requests[0].Scheduled}
	for i := range requests {
		span = history.Span{From: min(span.From, requests[i].Scheduled), To: max(span.To, requests[i].Answered)}
	}
	return span
}

// behind words how far a paced storm fell behind, if more than a hundredth of it went out late.
func behind(storm *history.Storm) selection.Text {
	const tolerated = 20 * time.Millisecond
	late, worst := 0, time.Duration(0)
	for i := range storm.Requests {
		if lag := storm.Requests[i].Sent - storm.Requests[i].Scheduled; lag > tolerated {
			late, worst = late+1, max(worst, lag)
		}
	}
	if !storm.Shape.Pace.Open() || storm.Plan.Timed() || late*100 <= len(storm.Requests) {
		return selection.Text{}
	}
	return selection.Textf(
		"the generator could not keep its rate of %.0f a second: %d%% of requests went out late, by up to %s, which their latency includes; either all clients were waiting for answers (raise --clients) or this machine was out of CPU",
		storm.Shape.Pace.To, late*100/len(storm.Requests), worst.Round(time.Millisecond))
}
