package auth

import (
	"crypto/aes"
	"crypto/cipher"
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

// TokenLifetime is how long a token can begin a decision.
const TokenLifetime = 5 * time.Minute

const (
	macSize       = 16
	tokenTimeSize = 6 // milliseconds, at the front of a token's ID
	tokenSize     = len(selection.TokenID{}) + macSize
)

// What the key is used for, so that one use cannot pass for another.
const (
	forToken      = 't'
	forSessionKey = 'k'
)

var encoding = base64.RawURLEncoding.Strict()

// NewKey returns a signing key for a new cohort.
func NewKey() []byte {
	key := make([]byte, sha256.Size)
	_, _ = rand.Read(key) // it never fails
	return key
}

// Signer signs tokens and seals sessions with one cohort's key. Whoever reads the
// database has that key, so neither shows who is calling: a session's Proof does.
// It is safe for concurrent use.
type Signer struct {
	scratch  sync.Pool
	sessions cipher.AEAD
}

// scratch is the memory of one check, kept because every request needs two.
type scratch struct {
	mac             hash.Hash
	message         []byte
	decoded, opened [maxSessionSize]byte
	sum             [sha256.Size]byte
}

// NewSigner returns a signer for key.
func NewSigner(key []byte) *Signer {
	s := &Signer{scratch: sync.Pool{New: func() any { return &scratch{mac: hmac.New(sha256.New, key)} }}}
	// Neither can fail on a key of this size.
	block, _ := aes.NewCipher(s.borrow().sign(forSessionKey, nil, selection.Actor{}))
	s.sessions, _ = cipher.NewGCMWithRandomNonce(block)
	return s
}

func (s *Signer) borrow() *scratch { return s.scratch.Get().(*scratch) }

func (s *scratch) sign(purpose byte, body []byte, owner selection.Actor) []byte {
	s.message = append(append(s.message[:0], purpose), body...)
	s.message = append(append(append(s.message, owner.Role...), 0), owner.ID...)
	s.mac.Reset()
	s.mac.Write(s.message)
	return s.mac.Sum(s.sum[:0])[:macSize]
}

// decode returns the bytes of text, which are good until s is given back, or none if it is malformed.
func (s *scratch) decode(text []byte) []byte {
	if encoding.DecodedLen(len(text)) > len(s.decoded) {
		return nil
	}
	n, err := encoding.Decode(s.decoded[:], text)
	if err != nil {
		return nil
	}
	return s.decoded[:n]
}

// NewToken issues an idempotency token to owner. Its ID begins with the time,
// so that the journal's unique key grows at one end and stays cheap.
func (s *Signer) NewToken(owner selection.Actor, now time.Time) (string, selection.Token) {
	var id selection.TokenID
	binary.BigEndian.PutUint64(id[:], uint64(now.UnixMilli())<<(64-8*tokenTimeSize))
	_, _ = rand.Read(id[tokenTimeSize:])
	scratch := s.borrow()
	defer s.scratch.Put(scratch)
	signed := append(append(scratch.opened[:0], id[:]...), scratch.sign(forToken, id[:], owner)...)
	return string(encoding.AppendEncode(scratch.decoded[:0], signed)), tokenOf(id)
}

// Token checks that text was issued to owner. It does not judge the token's
// age: an old token still has the right to its first answer.
func (s *Signer) Token(text []byte, owner selection.Actor) (selection.Token, bool) {
	scratch := s.borrow()
	defer s.scratch.Put(scratch)
	signed := scratch.decode(text)
	if len(signed) != tokenSize {
		return selection.Token{}, false
	}
	id, mac := signed[:tokenSize-macSize], signed[tokenSize-macSize:]
	if !hmac.Equal(mac, scratch.sign(forToken, id, owner)) {
		return selection.Token{}, false
	}
	return tokenOf(selection.TokenID(id)), true
}

func tokenOf(id selection.TokenID) selection.Token {
	issued := time.UnixMilli(int64(binary.BigEndian.Uint64(id[:]) >> (64 - 8*tokenTimeSize)))
	return selection.Token{ID: id, Expires: issued.Add(TokenLifetime)}
}
