// Package auth makes and checks access codes, sessions and idempotency tokens,
// and says which certificates to trust.
package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"strings"
	"unicode"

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

// Credential is what is stored of an access code: a salt, then a hash. The
// hash is fast, as 60 random bits need no stretching and a slow one would make
// sign-in the bottleneck of a rush.
type Credential [saltSize + hashSize]byte

// NewCode returns a random access code, such as 7K2M-QX0D-9HVA, and its credential.
func NewCode() (string, Credential) {
	var random [codeLength + saltSize]byte
	_, _ = rand.Read(random[:]) // it never fails
	var code strings.Builder
	for i, b := range random[:codeLength] {
		if i > 0 && i%codeGroup == 0 {
			code.WriteByte('-')
		}
		code.WriteByte(codeAlphabet[int(b)%len(codeAlphabet)])
	}
	return code.String(), hashCode(random[codeLength:], code.String())
}

// Matches reports whether typed is the code, however its case, hyphens and
// look-alike letters came out.
func (c Credential) Matches(typed string) bool {
	got := hashCode(c[:saltSize], typed)
	return subtle.ConstantTimeCompare(got[:], c[:]) == 1
}

// Issue identifies this code among those that an account has had.
func (c Credential) Issue() Issue { return Issue(c[:saltSize]) }

// Issue ties a session to the access code that opened it.
type Issue [saltSize]byte

func hashCode(salt []byte, code string) (credential Credential) {
	sum := sha256.Sum256([]byte(string(salt) + strings.Map(canonical, width.Narrow.String(code))))
	copy(credential[:], salt)
	copy(credential[saltSize:], sum[:])
	return credential
}

func canonical(r rune) rune {
	switch r = unicode.ToUpper(r); {
	case r == 'O':
		return '0'
	case r == 'I' || r == 'L':
		return '1'
	case unicode.IsSpace(r) || unicode.Is(unicode.Dash, r):
		return -1
	}
	return r
}
