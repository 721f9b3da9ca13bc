package selection

import (
	"testing"
	"time"
)

func TestRoundSteps(t *testing.T) {
	for name, c := range map[string]struct {
		from   Status
		step   RoundStep
		at     time.Time
		to     Status // empty where the step is refused
		closes time.Time
	}{
		"close early":             {Scheduled, StepClose, during, Closed, during},
		"close late":              {Scheduled, StepClose, closes.Add(time.Hour), Closed, closes},
		"close at the opening":    {Scheduled, StepClose, opens, "", closes},
		"seal while open":         {Scheduled, StepSeal, during, "", closes},
		"seal at the deadline":    {Scheduled, StepSeal, closes, Closed, closes},
		"publish while open":      {Scheduled, StepPublish, during, "", closes},
		"publish on a slow clock": {Closed, StepPublish, during, Published, closes},
		"cancel before opening":   {Scheduled, StepCancel, opens.Add(-time.Hour), Cancelled, closes},
		"cancel once published":   {Published, StepCancel, closes, "", closes},
	} {
		round := Round{ID: 1, Opens: opens, Closes: closes, Status: c.from}
		got, ok := round.After(c.step, c.at)
		if ok != (c.to != "") || (ok && got.Status != c.to) || (!ok && got != round) || !got.Closes.Equal(c.closes) {
			t.Errorf("%s: got %+v, %t", name, got, ok)
		}
	}
}
