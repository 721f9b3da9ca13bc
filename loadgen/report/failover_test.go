package report

import (
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
)

func TestServiceHasResumedWhenTheSlowestServerHas(t *testing.T) {
	answer := func(server uint8, token history.Token, code history.Code, ms int) history.Request {
		return history.Request{Op: plan.Select, Server: server, Token: token, Answer: history.Answer{Code: code}, Answered: time.Duration(ms) * time.Millisecond}
	}
	storm := &history.Storm{
		Fault: &history.Fault{Injections: []history.Injection{{Primary: "frozen", Span: history.Span{From: time.Second, To: 7 * time.Second}}}},
		Requests: []history.Request{
			answer(0, 1, history.OK, 500), answer(0, 2, history.Full, 7100), answer(1, 3, history.Busy, 7200),
			answer(1, 1, history.OK, 7300), answer(1, 4, history.OK, 9000), answer(1, 3, history.OK, 7600),
		},
	}
	const want = "the primary was frozen; another took writes after 6.0 s, and service resumed 0.60 s later"
	if got := failoverOf(storm).describe().String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if storm.Requests = storm.Requests[:1]; failoverOf(storm).Resumed != nil {
		t.Error("service is said to have resumed with no answer after the election")
	}
}
