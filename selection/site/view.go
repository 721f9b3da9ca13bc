package site

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/engine"
	"github.com/duoselect/duoselect/selection/store"
)

// How old a view may be for each use.
const (
	Exact = 0
	// In a rush, sign-ins and tokens share one read of the database this often.
	MomentOld = 20 * time.Millisecond
	SecondOld = time.Second
	// A decision's own transaction checks that the roster has not changed.
	AnyAge = time.Duration(1<<63 - 1)
)

// View is what a site knows of its cohort: enough to sign callers in without a query.
type View struct {
	store.ServiceState
	*accounts
	signedOut map[auth.SessionID]struct{}
	signedOn  *signOnSessions
}

// accounts is the part of a view that changes only with the roster.
type accounts struct {
	Roster      selection.Roster
	Signer      *auth.Signer
	credentials map[selection.Actor]auth.Credential
	// spellings is made only once someone types an ID that is not stored so.
	spellings func() map[selection.Role]selection.Spellings
}

// loadView reads the service's state, and whatever that shows to have changed.
func (s *Site) loadView(ctx context.Context, previous *View) (*View, error) {
	state, err := s.Store.ServiceState(ctx)
	if err != nil {
		return nil, err
	}
	next, seen := &View{ServiceState: state}, int64(0)
	if previous != nil && previous.Roster == state.Cohort.Roster() {
		next.accounts = previous.accounts
	} else if next.accounts, err = s.loadAccounts(ctx); err != nil {
		return nil, err
	}
	if next.signedOn, err = s.loadSignOns(ctx, previous, state); err != nil {
		return nil, err
	}
	// After a restore the count may have gone back, and then all are read again.
	if previous != nil && previous.SignOuts <= state.SignOuts {
		next.signedOut, seen = previous.signedOut, previous.SignOuts
	}
	if seen == state.SignOuts {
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

func (s *Site) loadAccounts(ctx context.Context) (*accounts, error) {
	a := new(accounts)
	a.spellings = sync.OnceValue(a.spell)
	return a, s.Store.View(ctx, func(snap *store.Snapshot) error {
		key, err := snap.SigningKey()
		if err != nil {
			return err
		}
		all, err := snap.Accounts()
		a.Roster, a.Signer = snap.Cohort.Roster(), auth.NewSigner(key)
		a.credentials = make(map[selection.Actor]auth.Credential, len(all))
		for _, account := range all {
			a.credentials[account.Actor] = account.Credential
		}
		return err
	})
}

// Session checks a session against the accounts as they are in the view.
func (v *View) Session(text []byte, now time.Time) (auth.Session, bool) {
	session, ok := v.Signer.Session(text, now)
	if !ok {
		return session, false
	}
	if _, signedOut := v.signedOut[session.ID]; signedOut {
		return session, false
	}
	if session.SignedOn {
		stored, found := v.signedOn.find(session.ID)
		return session, found && stored.Opens(session)
	}
	credential, hasCode := v.credentials[session.Actor]
	return session, hasCode && credential.Accepts(session.Proof)
}

func (a *accounts) spell() map[selection.Role]selection.Spellings {
	byRole := map[selection.Role]selection.Spellings{}
	for account := range a.credentials {
		if byRole[account.Role] == nil {
			byRole[account.Role] = selection.Spellings{}
		}
		byRole[account.Role].Add(account.ID)
	}
	return byRole
}

// Account gives a typed ID its stored spelling, if it is that of an account.
func (v *View) Account(typed selection.Actor) selection.Actor {
	if _, exact := v.credentials[typed]; exact {
		return typed
	}
	if id, found := v.spellings()[typed.Role].Find(typed.ID); found {
		typed.ID = id
	}
	return typed
}

// Credential is what checks the account's access code, if it has one.
func (v *View) Credential(account selection.Actor) (credential auth.Credential, hasCode bool) {
	credential, hasCode = v.credentials[account]
	return credential, hasCode
}

// View returns a view no older than maxAge.
func (s *Site) View(maxAge time.Duration) (*View, error) { return s.view.Get(maxAge, engine.Timeout) }

// LastView is the latest view, however old. It never waits for the database.
func (s *Site) LastView() *View {
	v, _ := s.view.Last()
	return v
}

// Cohort is the cohort as it was a moment ago, or when the database last answered.
func (s *Site) Cohort() selection.Cohort {
	return s.LastView().Cohort
}

// Check runs test on a view no older than maxAge and, should that fail, on an
// exact one: a code or a session may be newer than the view.
func (s *Site) Check(maxAge time.Duration, test func(*View) bool) (*View, bool, error) {
	v, err := s.View(maxAge)
	if err != nil {
		return nil, false, err
	}
	if ok := test(v); ok || maxAge == Exact {
		return v, ok, nil
	}
	return s.Check(Exact, test)
}
