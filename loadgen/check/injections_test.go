package check_test

import (
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection"
)

func under(s *history.Storm, injections ...history.Injection) check.Result {
	s.Fault = &history.Fault{Name: "fault", Span: history.Span{To: time.Minute}, MustBite: true, Injections: injections}
	return check.Storm(cohort, s, selection.English)
}

func TestAFaultThatDidNotBiteGivesNoVerdict(t *testing.T) {
	const (
		race     = xTakesA + "; 2 1 5 y select A full INIT - 0"
		failed   = race + "; 3 20 30 z select A busy; 3 40 50 z select A full INIT - 0"
		heldUp   = race + "; 3 20 2000000000 z select A full INIT - 0"
		justLate = race + "; 3 999999000 1000001000 z select B round_closed INIT - 0"
	)
	second, first, other := history.Span{To: time.Second}, new(uint8(0)), new(uint8(1))
	for name, c := range map[string]struct {
		requests   string
		injections []history.Injection
		bit        bool
	}{
		"a request failed":               {failed, []history.Injection{{Span: second}}, true},
		"one waited for its end":         {heldUp, []history.Injection{{Span: second, Server: first}}, true},
		"one needed the locked row":      {failed, []history.Injection{{Span: second, Teachers: []string{"A"}}}, true},
		"the wrong clock decided":        {race, []history.Injection{{Span: second, Server: first, Skew: time.Hour}}, true},
		"no injection fell":              {failed, nil, false},
		"all went on as before":          {race, []history.Injection{{Span: second}}, false},
		"one only crossed its end":       {justLate, []history.Injection{{Span: second}}, false},
		"the failure came before it":     {failed, []history.Injection{{Span: history.Span{From: 60, To: time.Second}}}, false},
		"the failure was elsewhere":      {failed, []history.Injection{{Span: second, Server: other}}, false},
		"nobody needed the locked rows":  {failed, []history.Injection{{Span: second, Teachers: []string{"B"}, Students: []string{"x"}}}, false},
		"the wrong clock was never used": {race, []history.Injection{{Span: second, Server: other, Skew: time.Hour}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			result := under(storm(t, c.requests, "x SELECTED A 1"), c.injections...)
			missed := result.Verdict == check.Undetermined && result.Missed && strings.Contains(result.Inconclusive[0], "did not bite")
			if c.bit && result.Verdict != check.Clean || !c.bit && !missed {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestAWrongClockExcusesOnlyItsOwnServerWhileItLasts(t *testing.T) {
	for _, c := range []struct {
		server   uint8
		request  string
		findings int
	}{
		{0, "1 200 210 x select A ok SELECTED A 1", 0},
		{1, "1 200 210 x select A ok SELECTED A 1", 1},
		{0, "1 70000000000 70000000010 x select A ok SELECTED A 1", 1},
	} {
		result := under(storm(t, c.request, "x SELECTED A 1"), history.Injection{Span: history.Span{To: time.Second}, Server: &c.server, Skew: -time.Hour})
		if result.Counts[check.DeadlineIgnored] != c.findings {
			t.Errorf("%+v: %+v", c, result.Findings)
		}
	}
}
