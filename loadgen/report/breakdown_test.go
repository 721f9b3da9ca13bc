package report_test

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection"
)

func TestLatencyByRouteAndByServer(t *testing.T) {
	run := hundred()
	for i := range run.Storms[0].Requests {
		r := &run.Storms[0].Requests[i]
		if r.Server = uint8(i / 50); i < 10 {
			r.Op = plan.ReadMe
		}
	}
	s := report.New(run, clean, nil, selection.English).Storms[0]
	if len(s.Routes) != 2 || len(s.Servers) != 2 {
		t.Fatalf("%+v and %+v", s.Routes, s.Servers)
	}
	me, selects := s.Routes[0], s.Routes[1]
	if me.Route != plan.ReadMe || me.Requests != 10 || me.Errors != 0 || me.Latency.Max != 10 || selects.Errors != 2 || selects.Latency.P50 != 55 {
		t.Errorf("%+v", s.Routes)
	}
	if first, second := s.Servers[0], s.Servers[1]; first.Latency.P50 != 25 || second.Server != 1 || second.Latency.P50 != 75 || second.Errors != 2 {
		t.Errorf("%+v", s.Servers)
	}
}

func TestThePageDrawsAProofInOrderOfTime(t *testing.T) {
	const ms = time.Millisecond
	finding := check.Finding{Kind: check.Oversubscription, Proof: []history.Line{
		{Op: "select", Student: "<b>late", Code: "ok", Server: 1, Sent: 150 * ms, Answered: 300 * ms},
		{Op: "select", Student: "early", Code: "ok", Sent: 100 * ms, Answered: 200 * ms},
	}}
	var page strings.Builder
	results := []check.Result{{Verdict: check.Violated, Findings: []check.Finding{finding}}}
	if err := report.New(hundred(), results, nil, selection.Chinese).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	rest := page.String()
	for _, want := range []string{"各接口的延迟", "各服务器的延迟", "early", "margin-left: 0%; width: 50%", "&lt;b&gt;late", "服务器 2", "margin-left: 25%; width: 75%"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order", want)
		}
	}
}
