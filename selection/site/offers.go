package site

import (
	"context"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
)

// The offers are read again after offersRest times as long as the last reading took, so that open pages
// take a bounded share of a large or busy database, but always between these ages.
const (
	offersRest       = 30
	offersSoonest    = 500 * time.Millisecond
	offersLatest     = 2 * time.Second
	offersStaleAfter = 2 // of those rests
)

// offers is one reading, and how long to keep it.
type offers struct {
	*query.Offers
	rest time.Duration
}

func (s *Site) loadOffers(ctx context.Context, previous *offers) (*offers, error) {
	if previous == nil {
		previous = new(offers)
	}
	read, err := s.Query.Offers(ctx, previous.Offers)
	return &offers{read, min(max(offersRest*time.Since(read.ReadAt), offersSoonest), offersLatest)}, err
}

// Offers is what students' pages list. It is a moment old, but shows the round and roster of the view.
func (s *Site) Offers(v *View) (*query.Offers, error) {
	rest := offersSoonest
	if last, _ := s.offers.Last(); last != nil {
		rest = last.rest
	}
	s.offers.Prefetch(rest)
	o, err := s.offers.Get(offersStaleAfter*rest, engine.Timeout)
	if err == nil && o.Cohort != v.Cohort {
		o, err = s.offers.Get(Exact, engine.Timeout)
	}
	if err != nil {
		return nil, err
	}
	return o.Offers, nil
}

// SaveStatement replaces what a student has written to teachers.
func (s *Site) SaveStatement(ctx context.Context, student selection.StudentID, text string) error {
	statement, err := selection.CheckStatement(text)
	if err != nil {
		return err
	}
	return s.Store.UpdateShared(ctx, func(tx *store.Tx) error { return tx.SetStatement(student, statement) })
}
