package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 24 * time.Hour

// Where each field begins in an opened session. Its ID comes first.
const (
	expiresAt  = 8
	proofAt    = expiresAt + 8
	roleAt     = proofAt + codeLength
	signedOnAt = roleAt + 1
	actorAt    = signedOnAt + 1

	sealSize       = 28 // GCM's nonce and tag
	maxSessionSize = actorAt + 4*selection.MaxIDLength + sealSize
)

// SessionID names one sign-in, so that signing out can end it alone.
type SessionID int64

// Session is one sign-in. It is good only while a stored Credential accepts its Proof.
type Session struct {
	ID      SessionID
	Actor   selection.Actor
	Expires time.Time
	Proof   Proof
	// SignedOn is set if the campus's sign-on opened the session, and not a code.
	SignedOn bool
}

// NewSession is a session for actor, who typed code.
func NewSession(actor selection.Actor, code string, now time.Time) Session {
	var id [8]byte
	_, _ = rand.Read(id[:]) // it never fails
	return Session{ID: SessionID(binary.BigEndian.Uint64(id[:])), Actor: actor, Expires: sessionEnd(now), Proof: ProofOf(code)}
}

func sessionEnd(now time.Time) time.Time { return time.Unix(now.Add(SessionLifetime).Unix(), 0) }

// SignOn is what is stored of a session that the campus's sign-on opened.
type SignOn struct {
	ID         SessionID
	Actor      selection.Actor
	Expires    time.Time
	Credential Credential
}

// NewSignOn returns a session for actor, who brought ticket, and what to store of it.
func NewSignOn(actor selection.Actor, ticket string, now time.Time) (Session, SignOn) {
	proof, credential := NewProof()
	session := Session{ID: SessionOfTicket(ticket), Actor: actor, Expires: sessionEnd(now), Proof: proof, SignedOn: true}
	return session, SignOn{ID: session.ID, Actor: actor, Expires: session.Expires, Credential: credential}
}

// SessionOfTicket names the session that a ticket opens. A single logout knows only the ticket.
func SessionOfTicket(ticket string) SessionID {
	sum := sha256.Sum256([]byte(ticket))
	return SessionID(binary.BigEndian.Uint64(sum[:]))
}

// Opens reports whether session is the one that was stored.
func (s SignOn) Opens(session Session) bool {
	return s.ID == session.ID && s.Actor == session.Actor && s.Expires.Equal(session.Expires) && s.Credential.Accepts(session.Proof)
}

// Seal returns the session as its owner keeps it. It is encrypted, so that it does not show their code.
func (s *Signer) Seal(session Session) string {
	body := make([]byte, actorAt, actorAt+len(session.Actor.ID))
	binary.BigEndian.PutUint64(body, uint64(session.ID))
	binary.BigEndian.PutUint64(body[expiresAt:], uint64(session.Expires.Unix()))
	copy(body[proofAt:], session.Proof[:])
	body[roleAt] = session.Actor.Role[0]
	if session.SignedOn {
		body[signedOnAt] = 1
	}
	return encoding.EncodeToString(s.sessions.Seal(nil, nil, append(body, session.Actor.ID...), nil))
}

// Session opens a sealed session and checks its age. The caller must check its Proof.
func (s *Signer) Session(text []byte, now time.Time) (Session, bool) {
	scratch := s.borrow()
	defer s.scratch.Put(scratch)
	body, err := s.sessions.Open(scratch.opened[:0], nil, scratch.decode(text), nil)
	if err != nil || len(body) <= actorAt {
		return Session{}, false
	}
	session := Session{
		ID:       SessionID(binary.BigEndian.Uint64(body)),
		Actor:    selection.Actor{ID: string(body[actorAt:])},
		Expires:  time.Unix(int64(binary.BigEndian.Uint64(body[expiresAt:])), 0),
		Proof:    Proof(body[proofAt:]),
		SignedOn: body[signedOnAt] == 1,
	}
	for _, role := range selection.AccountRoles {
		if role[0] == body[roleAt] {
			session.Actor.Role = role
		}
	}
	return session, now.Before(session.Expires)
}
