// Package auth makes and checks access codes, sessions and idempotency tokens,
// and says which certificates to trust.
package auth

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	// codeAlphabet leaves out I, L, O and U, which people misread.
	codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeLength   = 12 // of 5 bits each
	codeGroup    = 4
	saltSize     = 8
	hashSize     = 16
)

// Credential is what is stored of an access code or other Proof: a salt, then a
// hash. The hash is fast, as 60 random bits need no stretching and a slow one
// would make sign-in the bottleneck of a rush.
type Credential [saltSize + hashSize]byte

// NewCode returns a random access code, such as 7K2M-QX0D-9HVA, and its credential.
func NewCode() (string, Credential) {
	var random [codeLength]byte
	_, _ = rand.Read(random[:]) // it never fails
	var code strings.Builder
	for i, b := range random {
		if i > 0 && i%codeGroup == 0 {
			code.WriteByte('-')
		}
		code.WriteByte(codeAlphabet[int(b)%len(codeAlphabet)])
	}
	return code.String(), newCredential(ProofOf(code.String()))
}

// Matches reports whether typed is the code, however its case, hyphens and
// look-alike letters came out.
func (c Credential) Matches(typed string) bool { return c.Accepts(ProofOf(typed)) }

// Accepts reports whether proof is that of the code.
func (c Credential) Accepts(proof Proof) bool {
	got := hashProof(c[:saltSize], proof)
	return subtle.ConstantTimeCompare(got[:], c[:]) == 1
}

// Issue tells this code from the others that its holder has had, by its salt. It is 0 for no code.
func (c Credential) Issue() int64 { return int64(binary.BigEndian.Uint64(c[:saltSize])) }

// Proof is the secret that a session carries. The database holds only its
// hash, so a server can check a proof but nothing stored there makes one.
type Proof [codeLength]byte

// ProofOf is the code in its one spelling. Text of another length gives zeros, which are no code.
func ProofOf(typed string) (proof Proof) {
	var buffer [codeLength]byte
	code := buffer[:0]
	for _, r := range typed {
		if r = canonical(r); r >= 0 {
			code = utf8.AppendRune(code, r)
		}
	}
	if len(code) == len(proof) {
		copy(proof[:], code)
	}
	return proof
}

// NewProof returns a random proof for a session that no code opened, and its credential.
func NewProof() (proof Proof, _ Credential) {
	_, _ = rand.Read(proof[:]) // it never fails
	return proof, newCredential(proof)
}

func newCredential(proof Proof) Credential {
	var salt [saltSize]byte
	_, _ = rand.Read(salt[:]) // it never fails
	return hashProof(salt[:], proof)
}

func hashProof(salt []byte, proof Proof) (credential Credential) {
	var salted [saltSize + codeLength]byte
	copy(salted[:], salt)
	copy(salted[saltSize:], proof[:])
	sum := sha256.Sum256(salted[:])
	copy(credential[:], salt)
	copy(credential[saltSize:], sum[:])
	return credential
}

func canonical(r rune) rune {
	if r > unicode.MaxASCII {
		r = cmp.Or(width.LookupRune(r).Narrow(), r)
	}
	switch r = unicode.ToUpper(r); {
	case r == 'O':
		return '0'
	case r == 'I' || r == 'L':
		return '1'
	case '0' <= r && r <= 'Z':
		return r
	case unicode.IsSpace(r) || unicode.Is(unicode.Dash, r):
		return -1
	}
	return r
}
