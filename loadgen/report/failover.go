package report

import (
	"maps"
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/selection"
)

// A Failover is how a storm fared when its database lost the primary.
type Failover struct {
	// Primary is what became of it: killed, frozen or cut-off.
	Primary string `json:"primary"`
	// Election runs from then until a new primary took writes.
	Election float64 `json:"election_seconds"`
	// Resumed runs from there until every server had given a final answer again. It is nil if none was seen to.
	Resumed *float64 `json:"resumed_seconds"`
}

// failoverOf leaves out repeats of what was answered before. The clients' own pauses are part of the time.
func failoverOf(storm *history.Storm) *Failover {
	if storm.Fault == nil || len(storm.Fault.Injections) == 0 || storm.Fault.Injections[0].Primary == "" {
		return nil
	}
	injection := storm.Fault.Injections[0]
	settled := map[history.Token]bool{}
	for i := range storm.Requests {
		if r := &storm.Requests[i]; r.Op.Decides() && r.Code.Final() && r.Answered < injection.To {
			settled[r.Token] = true
		}
	}
	firstByServer := map[uint8]time.Duration{}
	for i := range storm.Requests {
		r := &storm.Requests[i]
		if first, seen := firstByServer[r.Server]; r.Op.Decides() && r.Code.Final() && !settled[r.Token] && (!seen || r.Answered < first) {
			firstByServer[r.Server] = r.Answered
		}
	}
	seconds := func(d time.Duration) float64 { return d.Round(time.Millisecond).Seconds() }
	f := &Failover{Primary: injection.Primary, Election: seconds(injection.To - injection.From)}
	if len(firstByServer) > 0 {
		f.Resumed = new(seconds(slices.Max(slices.Collect(maps.Values(firstByServer))) - injection.To))
	}
	return f
}

func (f *Failover) describe() selection.Text {
	how := map[string]selection.Text{
		"killed":  selection.Textf("the primary was killed"),
		"frozen":  selection.Textf("the primary was frozen"),
		"cut-off": selection.Textf("the primary was cut off"),
	}[f.Primary]
	if f.Resumed == nil {
		return selection.Textf("%s; another took writes after %.1f s, and nothing was decided after that", how, f.Election)
	}
	return selection.Textf("%s; another took writes after %.1f s, and service resumed %.2f s later", how, f.Election, *f.Resumed)
}
