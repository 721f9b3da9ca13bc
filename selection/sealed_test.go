package selection_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
)

func TestASealedRoundNeverShowsFewerThanNoSeats(t *testing.T) {
	round := selection.Round{ID: 2, Mode: selection.Ranked, Status: selection.Closed}
	// The teacher began the round with two students. One was unassigned, and the capacity lowered.
	if shown := round.RemainShown(selection.Limit{Capacity: 1, OpeningHeld: 2}); shown != 0 {
		t.Errorf("students are shown %d seats", shown)
	}
}
