package site

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/store"
)

// dailySignOns bounds what one person's script can add to the database and to each server's memory.
const dailySignOns = 200

// Refusals of someone whom the sign-on server vouched for.
var (
	ErrTicketSpent    = selection.Refusef("This sign-on has already been used. Please sign on again.")
	ErrTooManySignOns = selection.Refusef("This account has signed on %d times in a day. Sign in with your access code, or try again tomorrow.", dailySignOns)
)

var errUnanswered = errors.New("the write of a sign-on ended without an answer")

// signOnRequest is one caller's wait for a session.
type signOnRequest struct {
	who    selection.Identity
	wanted selection.Role
	ticket string

	session auth.Session
	err     error
}

// signOnQueue holds the requests that the next transaction will take.
type signOnQueue struct {
	mu      sync.Mutex
	waiting []*signOnRequest
}

func (q *signOnQueue) add(request *signOnRequest) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, request)
}

func (q *signOnQueue) take() (requests []*signOnRequest) {
	q.mu.Lock()
	defer q.mu.Unlock()
	requests, q.waiting = q.waiting, nil
	return requests
}

// campus is whom a campus ID reaches, as of one roster.
type campus struct {
	*selection.Campus
	roster selection.Roster
}

// OpenSignOn opens a session for someone whom the sign-on server vouched for with ticket.
// Callers who come together share one transaction.
func (s *Site) OpenSignOn(who selection.Identity, wanted selection.Role, ticket string) (sealed string, _ error) {
	request := &signOnRequest{who: who, wanted: wanted, ticket: ticket, err: errUnanswered}
	s.signOnQueue.add(request)
	// This waits for a write that begins from now on: it, or the one before, takes the request.
	if _, err := s.signOnWrites.Get(Exact, loadTimeout); err != nil {
		return "", err
	}
	if request.err != nil {
		return "", request.err
	}
	v, err := s.View(Exact)
	if err != nil {
		return "", err
	}
	return v.Signer.Seal(request.session), nil
}

// writeSignOns answers the waiting requests, each with its own error. People are looked up
// under the cohort's lock, so that no sign-on lands behind its owner's removal.
func (s *Site) writeSignOns(ctx context.Context, known *campus) (*campus, error) {
	requests := s.signOnQueue.take()
	if len(requests) == 0 {
		return known, nil
	}
	err := s.Store.UpdateShared(ctx, func(tx *store.Tx) error {
		if known == nil || known.roster != tx.Cohort.Roster() {
			people, err := tx.Campus()
			if err != nil {
				return err
			}
			known = &campus{people, tx.Cohort.Roster()}
		}
		return s.addSignOns(tx, known, requests)
	})
	if err != nil {
		for _, request := range requests {
			request.err = err
		}
	}
	return known, nil
}

func (s *Site) addSignOns(tx *store.Tx, people *campus, requests []*signOnRequest) error {
	now, open := time.Now(), s.LastView().signedOn
	var admitted []*signOnRequest
	var signOns []auth.SignOn
	for _, request := range requests {
		actor, err := people.Account(request.who, request.wanted)
		if err == nil && open.count(actor) >= dailySignOns {
			err = ErrTooManySignOns
		}
		if request.err = err; err == nil {
			var signOn auth.SignOn
			request.session, signOn = auth.NewSignOn(actor, request.ticket, now)
			admitted, signOns = append(admitted, request), append(signOns, signOn)
		}
	}
	stored, err := tx.AddSignOns(signOns, now)
	for i, isNew := range stored {
		if !isNew {
			admitted[i].err = ErrTicketSpent
		}
	}
	return err
}

// EndSignOn ends the session that ticket opened, on every server. Anyone may ask,
// so a ticket with no open session costs no write.
func (s *Site) EndSignOn(ctx context.Context, ticket string) error {
	v, err := s.View(Exact)
	if err != nil {
		return err
	}
	on, found := v.signedOn.find(auth.SessionOfTicket(ticket))
	if _, ended := v.signedOut[on.ID]; ended || !found {
		return nil
	}
	err = s.Store.SignOut(ctx, auth.Session{ID: on.ID, Expires: on.Expires}, time.Now())
	_, _ = s.View(Exact) // failing that, the next look at the database learns of it
	return err
}
