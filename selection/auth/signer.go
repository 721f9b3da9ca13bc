package auth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"hash"
	"sync"
	"time"

	"github.com/duoselect/duoselect/selection"
)

// Lifetimes.
const (
	TokenLifetime   = 5 * time.Minute
	SessionLifetime = 24 * time.Hour
)

const (
	macSize       = 16
	tokenTimeSize = 6                    // milliseconds, at the front of a token's ID
	sessionHead   = 8 + saltSize + 8 + 1 // ID, issue, expiry, role
	maxSigned     = sessionHead + 4*selection.MaxIDLength + macSize
)

// What a signature is for, so that one kind cannot pass for another.
const (
	forToken   = 't'
	forSession = 's'
)

var encoding = base64.RawURLEncoding.Strict()

// NewKey returns a signing key for a new cohort.
func NewKey() []byte {
	key := make([]byte, sha256.Size)
	_, _ = rand.Read(key) // it never fails
	return key
}

// Signer signs with one cohort's key. It is safe for concurrent use.
type Signer struct{ scratch sync.Pool }

// scratch is the memory of one signature, kept because every request needs two.
type scratch struct {
	mac     hash.Hash
	message []byte
	decoded [maxSigned]byte
	sum     [sha256.Size]byte
}

// NewSigner returns a signer for key.
func NewSigner(key []byte) *Signer {
	return &Signer{sync.Pool{New: func() any { return &scratch{mac: hmac.New(sha256.New, key)} }}}
}

func (s *Signer) borrow() *scratch { return s.scratch.Get().(*scratch) }

func (s *scratch) sign(purpose byte, body []byte, owner selection.Actor) []byte {
	s.message = append(append(s.message[:0], purpose), body...)
	s.message = append(append(append(s.message, owner.Role...), 0), owner.ID...)
	s.mac.Reset()
	s.mac.Write(s.message)
	return s.mac.Sum(s.sum[:0])[:macSize]
}

// verify returns the body of signed text, which is good until s is given back.
func (s *scratch) verify(purpose byte, text []byte, owner selection.Actor) ([]byte, bool) {
	if encoding.DecodedLen(len(text)) > maxSigned {
		return nil, false
	}
	n, err := encoding.Decode(s.decoded[:], text)
	if err != nil || n <= macSize {
		return nil, false
	}
	body, mac := s.decoded[:n-macSize], s.decoded[n-macSize:n]
	return body, hmac.Equal(mac, s.sign(purpose, body, owner))
}

func (s *Signer) seal(purpose byte, body []byte, owner selection.Actor) string {
	scratch := s.borrow()
	defer s.scratch.Put(scratch)
	return encoding.EncodeToString(append(body, scratch.sign(purpose, body, owner)...))
}

// NewToken issues an idempotency token to owner. Its ID begins with the time,
// so that the journal's unique key grows at one end and stays cheap.
func (s *Signer) NewToken(owner selection.Actor, now time.Time) (string, selection.Token) {
	var id selection.TokenID
	binary.BigEndian.PutUint64(id[:], uint64(now.UnixMilli())<<(64-8*tokenTimeSize))
	_, _ = rand.Read(id[tokenTimeSize:])
	return s.seal(forToken, id[:], owner), tokenOf(id)
}

// Token checks that text was issued to owner. It does not judge the token's
// age: an old token still has the right to its first answer.
func (s *Signer) Token(text []byte, owner selection.Actor) (selection.Token, bool) {
	scratch := s.borrow()
	defer s.scratch.Put(scratch)
	body, ok := scratch.verify(forToken, text, owner)
	if !ok || len(body) != len(selection.TokenID{}) {
		return selection.Token{}, false
	}
	return tokenOf(selection.TokenID(body)), true
}

func tokenOf(id selection.TokenID) selection.Token {
	issued := time.UnixMilli(int64(binary.BigEndian.Uint64(id[:]) >> (64 - 8*tokenTimeSize)))
	return selection.Token{ID: id, Expires: issued.Add(TokenLifetime)}
}

// SessionID names one sign-in, so that signing out can end it alone.
type SessionID int64

// Session is one sign-in.
type Session struct {
	ID      SessionID
	Actor   selection.Actor
	Issue   Issue
	Expires time.Time
}

// NewSession signs actor in with the code that has credential.
func (s *Signer) NewSession(actor selection.Actor, credential Credential, now time.Time) (string, time.Time) {
	expires := now.Add(SessionLifetime).Truncate(time.Second)
	body := make([]byte, 8, sessionHead+len(actor.ID)+macSize)
	_, _ = rand.Read(body)
	body = append(body, credential[:saltSize]...)
	body = binary.BigEndian.AppendUint64(body, uint64(expires.Unix()))
	body = append(append(body, actor.Role[0]), actor.ID...)
	return s.seal(forSession, body, selection.Actor{}), expires
}

// Session checks the signature and age of a session.
func (s *Signer) Session(text []byte, now time.Time) (Session, bool) {
	scratch := s.borrow()
	defer s.scratch.Put(scratch)
	body, ok := scratch.verify(forSession, text, selection.Actor{})
	if !ok || len(body) <= sessionHead {
		return Session{}, false
	}
	session := Session{
		ID:      SessionID(binary.BigEndian.Uint64(body)),
		Actor:   selection.Actor{ID: string(body[sessionHead:])},
		Issue:   Issue(body[8:]),
		Expires: time.Unix(int64(binary.BigEndian.Uint64(body[8+saltSize:])), 0),
	}
	for _, role := range selection.AccountRoles {
		if role[0] == body[sessionHead-1] {
			session.Actor.Role = role
		}
	}
	return session, now.Before(session.Expires)
}
