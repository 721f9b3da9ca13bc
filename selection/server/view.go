package server

import (
	"context"
	"maps"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/store"
)

// How old a view may be for each use.
const (
	exact = 0
	// In a rush, sign-ins and tokens share one read of the database this often.
	momentOld = 20 * time.Millisecond
	secondOld = time.Second
	// A decision's own transaction checks that the roster has not changed.
	anyAge = time.Duration(1<<63 - 1)
)

// view is what a server knows of its cohort: enough to sign callers in without a query.
type view struct {
	store.Pulse
	*directory
	signedOut map[auth.SessionID]struct{}
}

// directory is the part of a view that changes only with the roster.
type directory struct {
	roster   selection.Roster
	signer   *auth.Signer
	accounts map[selection.Actor]auth.Credential
}

// loadView reads the pulse, and whatever else it says has changed.
func (s *Server) loadView(ctx context.Context, previous *view) (*view, error) {
	pulse, err := s.Store.Pulse(ctx)
	if err != nil {
		return nil, err
	}
	next, seen := &view{Pulse: pulse}, int64(0)
	if previous != nil && previous.roster == pulse.Cohort.Roster() {
		next.directory = previous.directory
	} else if next.directory, err = s.loadDirectory(ctx); err != nil {
		return nil, err
	}
	// After a restore the count may have gone back, and then all are read again.
	if previous != nil && previous.SignOuts <= pulse.SignOuts {
		next.signedOut, seen = previous.signedOut, previous.SignOuts
	}
	if seen == pulse.SignOuts {
		return next, nil
	}
	ended, err := s.Store.SignOutsAfter(ctx, seen)
	signedOut := make(map[auth.SessionID]struct{}, len(next.signedOut)+len(ended))
	maps.Copy(signedOut, next.signedOut)
	for _, id := range ended {
		signedOut[id] = struct{}{}
	}
	next.signedOut = signedOut
	return next, err
}

func (s *Server) loadDirectory(ctx context.Context) (*directory, error) {
	d := new(directory)
	return d, s.Store.View(ctx, func(tx *store.Tx) error {
		key, err := tx.SigningKey()
		if err != nil {
			return err
		}
		accounts, err := tx.Accounts()
		d.roster, d.signer = tx.Cohort.Roster(), auth.NewSigner(key)
		d.accounts = make(map[selection.Actor]auth.Credential, len(accounts))
		for _, account := range accounts {
			d.accounts[account.Actor] = account.Credential
		}
		return err
	})
}

// session checks a session against the accounts as they are in the view.
func (v *view) session(text []byte, now time.Time) (auth.Session, bool) {
	session, ok := v.signer.Session(text, now)
	if !ok {
		return session, false
	}
	credential, hasCode := v.accounts[session.Actor]
	_, signedOut := v.signedOut[session.ID]
	return session, hasCode && credential.Issue() == session.Issue && !signedOut
}

// Cohort is the cohort as it was a moment ago, or when the database last answered.
func (s *Server) Cohort() selection.Cohort {
	v, _ := s.view.last()
	return v.Cohort
}

// check runs test on a view no older than maxAge and, should that fail, on an
// exact one: a code or a session may be newer than the view.
func (s *Server) check(maxAge time.Duration, test func(*view) bool) (*view, bool, error) {
	v, err := s.view.within(maxAge)
	if err != nil {
		return nil, false, err
	}
	if ok := test(v); ok || maxAge == exact {
		return v, ok, nil
	}
	return s.check(exact, test)
}
