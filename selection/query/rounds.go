package query

import (
	"context"
	"slices"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
)

// Rounds is the cohort's current round with what has been done in it, and those before it.
type Rounds struct {
	Cohort    selection.Cohort
	Rules     []selection.Text
	Steps     []Event           // the current round's passes and placements, oldest first
	Earlier   []selection.Round // newest first
	HasTopics bool              // so the next round can be by topic
}

// Rounds reads the rounds.
func (r *Reader) Rounds(ctx context.Context) (rounds Rounds, err error) {
	rounds.Cohort, err = r.view(ctx, func(snap *store.Snapshot) (err error) {
		if rounds.Earlier, err = snap.Rounds(); err != nil {
			return err
		}
		if rounds.HasTopics, err = snap.HasApprovedTopics(); err != nil {
			return err
		}
		notes, err := snap.RoundNotes(selection.AdvanceRound, selection.PlaceRound)
		if err == nil {
			rounds.Steps, err = r.narrated(snap, notes)
		}
		return err
	})
	current := rounds.Cohort.Round
	rounds.Rules = RoundRules(current)
	rounds.Earlier = slices.DeleteFunc(rounds.Earlier, func(round selection.Round) bool { return round.ID == current.ID })
	slices.Reverse(rounds.Earlier)
	return rounds, err
}

// narrated words entries for the office.
func (r *Reader) narrated(snap *store.Snapshot, entries []selection.Entry) ([]Event, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	n, err := newNarrator(snap, r.now(), false)
	if err != nil {
		return nil, err
	}
	return n.narrate(snap, entries)
}
