package site

import (
	"context"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/store"
)

// signOnsReread is how often all sign-ons are read afresh, which drops the expired from memory.
const signOnsReread = time.Hour

// signOnSessions are the stored sign-ons. Views share them and only add to them,
// since copying them for each view would cost more with every sign-on of a rush.
type signOnSessions struct {
	begun time.Time

	mu      sync.RWMutex
	byID    map[auth.SessionID]auth.SignOn
	counted map[selection.Actor]int
}

// loadSignOns reads the sign-ons that previous lacks. Only a change of the roster ends one early.
func (s *Site) loadSignOns(ctx context.Context, previous *View, state store.ServiceState) (*signOnSessions, error) {
	var sessions *signOnSessions
	var seen int64
	if previous != nil && previous.Roster == state.Cohort.Roster() && previous.SignOns <= state.SignOns && time.Since(previous.signedOn.begun) < signOnsReread {
		sessions, seen = previous.signedOn, previous.SignOns
	} else {
		sessions = &signOnSessions{begun: time.Now(), byID: map[auth.SessionID]auth.SignOn{}, counted: map[selection.Actor]int{}}
	}
	if seen == state.SignOns {
		return sessions, nil
	}
	added, err := s.Store.SignOnsBetween(ctx, seen, state.SignOns)
	if err != nil {
		return nil, err
	}
	sessions.add(added, time.Now())
	return sessions, nil
}

func (s *signOnSessions) add(signOns []auth.SignOn, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, on := range signOns {
		if _, known := s.byID[on.ID]; !known && now.Before(on.Expires) {
			s.byID[on.ID] = on
			s.counted[on.Actor]++
		}
	}
}

func (s *signOnSessions) find(id auth.SessionID) (auth.SignOn, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	on, found := s.byID[id]
	return on, found
}

func (s *signOnSessions) count(actor selection.Actor) int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.counted[actor]
}
