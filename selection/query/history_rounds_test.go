package query

import (
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv/must"
)

func TestNotesOnARoundAreWordedFromTheirFacts(t *testing.T) {
	opens := time.Date(2027, 3, 1, 1, 0, 0, 0, time.UTC)
	closes := opens.Add(time.Hour)
	clock, err := NewClock(opens, "Asia/Shanghai")
	must.Succeed(t, err)
	n := narrator{clock: clock, rounds: map[int64]selection.Round{1: {Name: "one"}}}
	schedule := selection.Schedule{Mode: selection.Ranked, Opens: opens.UnixMicro(), Closes: closes.UnixMicro(), MaxChoices: 3}
	totals := selection.PlacementTotals{Method: selection.FromStable, Students: 5, Placed: 4, Filled: 1, LotterySeed: 123456}
	for want, e := range map[string]selection.Entry{
		`The office created the round "one". It opens at ` + clock.Stamp(opens) + " and closes at " + clock.Stamp(closes) + ". Choices on a list: up to 3.": {
			Action: selection.CreateRound, Facts: selection.EntryFacts{Schedule: &schedule},
		},
		`The office placed students in the round "one". The method was stable placement. It placed 4 of 5, 1 of them by filling. Lottery seed: 123456.`: {
			Action: selection.PlaceRound, Facts: selection.EntryFacts{Placement: &totals},
		},
		`The office cancelled the round "one". (wrong date)`: {Action: selection.CancelRound, Reason: "wrong date"},
	} {
		e.Round, e.Actor, e.Code = 1, selection.Office, selection.OK
		if got := n.words(e).String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
