package auth

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/width"

	"github.com/duoselect/duoselect/selection"
)

var (
	owner = selection.Actor{Role: selection.RoleStudent, ID: strings.Repeat("😀", selection.MaxIDLength)}
	now   = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
)

func TestACodeMatchesHoweverItIsTyped(t *testing.T) {
	for range 50 {
		code, credential := NewCode()
		if !regexp.MustCompile(`^([0-9A-Z]{4}-){2}[0-9A-Z]{4}$`).MatchString(code) {
			t.Fatalf("code %q", code)
		}
		misread := strings.NewReplacer("0", "o", "1", "l", "-", " ").Replace(code)
		for _, typed := range []string{code, strings.ToLower(code), " " + misread + "\n", width.Widen.String(code)} {
			if !credential.Matches(typed) {
				t.Errorf("%q does not match %q", typed, code)
			}
		}
		if other, _ := NewCode(); credential.Matches(other) || credential.Matches("") || credential.Matches(code[:13]) {
			t.Errorf("a wrong code matches %q", code)
		}
	}
}

func TestATokenIsItsOwnersAlone(t *testing.T) {
	signer := NewSigner(NewKey())
	text, issued := signer.NewToken(owner, now)
	if got, ok := signer.Token([]byte(text), owner); !ok || got != issued || !got.Expires.Equal(now.Add(5*time.Minute)) {
		t.Fatalf("got %v, %v", got, ok)
	}
	for _, other := range []selection.Actor{{Role: selection.RoleStudent, ID: "1"}, {Role: selection.RoleTeacher, ID: owner.ID}} {
		if _, ok := signer.Token([]byte(text), other); ok {
			t.Errorf("good for %v", other)
		}
	}
	if _, ok := NewSigner(NewKey()).Token([]byte(text), owner); ok {
		t.Error("good in another cohort")
	}
	if _, ok := signer.Session([]byte(text), now); ok {
		t.Error("good as a session")
	}
}

func TestASessionEndsAndCannotBeAltered(t *testing.T) {
	signer := NewSigner(NewKey())
	code, credential := NewCode()
	session := NewSession(owner, code, now)
	text, expires := signer.Seal(session), session.Expires
	if got, ok := signer.Session([]byte(text), expires.Add(-1)); !ok || got != session || !credential.Accepts(got.Proof) {
		t.Fatalf("got %v, %v", got, ok)
	}
	if sealed, _ := encoding.DecodeString(text); bytes.Contains(sealed, session.Proof[:]) {
		t.Error("the session shows its code")
	}
	if _, ok := signer.Session([]byte(text), expires); ok {
		t.Error("good after it expired")
	}
	for i := range text {
		altered := []byte(text)
		altered[i] ^= 1
		for _, bad := range [][]byte{altered, altered[:i], []byte(text + text)} {
			if _, ok := signer.Session(bad, now); ok {
				t.Fatalf("%q is good", bad)
			}
		}
	}
}
