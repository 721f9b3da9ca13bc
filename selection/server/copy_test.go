package server_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net/http"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/signon/signontest"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// The forger has every value in the database, this program's code, and a student's own two sessions.
func TestACopyOfTheDatabaseSignsNobodyIn(t *testing.T) {
	need.Databases(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", storetest.Cohort{Students: 2, Teachers: 1, Capacity: 1})
		s.link("wang", "W9")
		campus := signontest.New(t, signontest.Faults{})
		n := s.serve(casFlags(campus)...)
		own := []user{n.student(0), n.signOn(campus, studentActor(0).ID)}
		victims := []user{n.signIn(selection.Office), n.teacher(0), n.student(1), n.signOn(campus, "W9"), n.signOn(campus, studentActor(1).ID)}

		copied := copyDatabase(s)
		var ownProofs []auth.Proof
		for _, u := range own {
			session, _ := s.signer.Session([]byte(u.session), time.Now())
			ownProofs = append(ownProofs, session.Proof)
			// What the forger seals is good, given the right proof. So only the proof stops the rest.
			user{n, u.actor, s.signer.Seal(session)}.expectSignedIn(true)
		}
		tried := 0
		for _, victim := range victims {
			victim.expectSignedIn(true)
			for _, forged := range copied.forge(s.signer, victim.actor, ownProofs) {
				tried++
				if r := (user{n, victim.actor, forged}).call(http.MethodPost, "tokens", nil); r.Code != selection.Unauthorized {
					t.Fatalf("a forged session of %v got %d %s", victim.actor, r.status, r.body)
				}
			}
			for _, code := range []string{string(copied.credentials[victim.actor][8:20]), fmt.Sprintf("%X", copied.credentials[victim.actor][8:14])} {
				if r := n.trySignIn(victim.actor, code); r.status == http.StatusOK {
					t.Fatalf("%v was signed in by the stored hash", victim.actor)
				}
			}
		}
		t.Logf("%d forgeries were refused", tried)
	})
}

// databaseCopy is what a backup holds.
type databaseCopy struct {
	key         []byte
	credentials map[selection.Actor][]byte
	signOns     []auth.SignOn
	binary      [][]byte // every value, of any table, that is random bytes
}

func copyDatabase(s *site) (c databaseCopy) {
	c.credentials = map[selection.Actor][]byte{}
	must.Succeed(s.t, s.store.View(s.t.Context(), func(snap *store.Snapshot) error {
		accounts, err := snap.Accounts()
		must.Succeed(s.t, err)
		for _, account := range accounts {
			c.credentials[account.Actor] = account.Credential[:]
		}
		c.key, err = snap.SigningKey()
		return err
	}))
	var err error
	c.signOns, err = s.store.SignOnsBetween(s.t.Context(), 0, 100)
	must.Succeed(s.t, err)
	tables := "SELECT name FROM sqlite_master WHERE type = 'table'"
	if s.store.IsMySQL() {
		tables = "SHOW TABLES"
	}
	for _, table := range s.values(tables) {
		for _, value := range s.values("SELECT * FROM " + string(table)) {
			if !utf8.Valid(value) {
				c.binary = append(c.binary, value)
			}
			for actor, code := range s.codes {
				if proof := auth.ProofOf(code); bytes.Contains(value, []byte(code)) || bytes.Contains(value, proof[:]) {
					s.t.Errorf("%s holds the code of %v", table, actor)
				}
			}
		}
	}
	return c
}

// values are all the cells of a query.
func (s *site) values(query string) (all [][]byte) {
	rows, err := s.sql.QueryContext(s.t.Context(), query)
	must.Succeed(s.t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	must.Succeed(s.t, err)
	for rows.Next() {
		row, into := make([][]byte, len(columns)), make([]any, len(columns))
		for i := range row {
			into[i] = &row[i]
		}
		must.Succeed(s.t, rows.Scan(into...))
		all = append(all, row...)
	}
	must.Succeed(s.t, rows.Err())
	return all
}

// forge seals sessions for victim, with the stored random bytes, their hashes and the forger's own as proof.
func (c databaseCopy) forge(signer *auth.Signer, victim selection.Actor, own []auth.Proof) []string {
	proofs := append([]auth.Proof{{}}, own...)
	for _, value := range c.binary {
		sum := sha256.Sum256(value)
		proofs = append(proofs, auth.Proof(sum[:]))
		for at := 0; at+len(auth.Proof{}) <= len(value); at += 4 {
			proofs = append(proofs, auth.Proof(value[at:]))
		}
	}
	forged := []string{forgeFormat1(c.key, c.credentials[victim], victim)}
	for _, proof := range proofs {
		forged = append(forged, signer.Seal(auth.Session{ID: 1, Actor: victim, Expires: time.Now().Add(time.Hour), Proof: proof}))
		for _, on := range c.signOns {
			forged = append(forged, signer.Seal(auth.Session{ID: on.ID, Actor: victim, Expires: on.Expires, Proof: proof, SignedOn: true}))
		}
	}
	return forged
}

// forgeFormat1 makes the session that release 0.1 accepted: an ID, the credential's salt, an expiry and the account, under the key.
func forgeFormat1(key, credential []byte, victim selection.Actor) string {
	body := append(make([]byte, 8), credential[:8]...)
	body = binary.BigEndian.AppendUint64(body, uint64(time.Now().Add(time.Hour).Unix()))
	body = append(append(body, victim.Role[0]), victim.ID...)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("s" + string(body) + "\x00"))
	return base64.RawURLEncoding.EncodeToString(append(body, mac.Sum(nil)[:16]...))
}
