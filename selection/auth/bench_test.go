package auth

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
)

// BenchmarkSession is what a rush pays for each student: a sign-in, and the check of one request.
func BenchmarkSession(b *testing.B) {
	signer, student := NewSigner(NewKey()), selection.Actor{Role: selection.RoleStudent, ID: "2027000001"}
	code, credential := NewCode()
	for b.Loop() {
		matches := credential.Matches(code)
		session, ok := signer.Session([]byte(signer.Seal(NewSession(student, code, now))), now)
		if !matches || !ok || !credential.Accepts(session.Proof) {
			b.Fatal("refused")
		}
	}
}
