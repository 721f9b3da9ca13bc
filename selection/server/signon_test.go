package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/signon/signontest"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// publicURL stands for a proxy. The tests take each request for it to the server of their choice.
const publicURL = "https://select.example.edu"

func casFlags(campus *signontest.Campus) []string {
	return []string{"--public-url", publicURL, "--cas", campus.URL, "--sso-role-attribute", "kind"}
}

func openIDFlags(campus *signontest.Campus) []string {
	return []string{
		"--public-url", publicURL, "--oidc-issuer", campus.URL, "--oidc-client-id", signontest.ClientID, "--oidc-client-secret", signontest.ClientSecret,
		"--sso-id-attribute", "number", "--sso-role-attribute", "kind",
	}
}

// link adds a member of staff, or changes their campus ID.
func (s *site) link(id, campusID string) {
	member := selection.StaffMember{ID: id, Name: id, CampusID: campusID}
	must.Succeed(s.t, s.store.Update(s.t.Context(), func(tx *store.Tx) error { return tx.SaveStaffMember(member) }))
	if s.codes[member.Actor()] == "" {
		s.issueCodes(member.Actor())
	}
}

func (r reply) cookie(name string) *http.Cookie {
	for _, cookie := range (&http.Response{Header: r.header}).Cookies() {
		if cookie.Name == name {
			return cookie
		}
	}
	return new(http.Cookie)
}

// comeback is a browser that has logged in at the campus.
type comeback struct{ path, cookie string }

func (n *node) logIn(campus *signontest.Campus, path, id, role string) comeback {
	r := n.send(http.MethodGet, path, nil)
	if r.status != http.StatusFound {
		n.site.t.Fatalf("%s answered %d %s", path, r.status, r.body)
	}
	back := campus.LogIn(r.header.Get("Location"), id, role)
	return comeback{strings.TrimPrefix(back, publicURL), "duoselect_sign_on=" + r.cookie("duoselect_sign_on").Value}
}

// arrive ends a sign-on, and checks what its page says if it is to be refused.
func (n *node) arrive(back comeback, status int, says string) (user, reply) {
	n.site.t.Helper()
	r := n.send(http.MethodGet, back.path, nil, "Cookie", back.cookie)
	session := r.cookie("duoselect_session").Value
	if r.status != status || (session != "") != (status == http.StatusSeeOther) || !strings.Contains(string(r.body), says) {
		n.site.t.Fatalf("got %d and session %q, want %d %q:\n%s\n%s", r.status, session, status, says, r.body, n.log())
	}
	if all := string(r.body) + n.log(); strings.Contains(all, "ST-") || strings.Contains(all, signontest.ClientSecret) {
		n.site.t.Errorf("a secret is shown:\n%s", all)
	}
	opened, _ := n.site.signer.Session([]byte(session), time.Now())
	return user{n, opened.Actor, session}, r
}

func (n *node) signOn(campus *signontest.Campus, id string) user {
	n.site.t.Helper()
	u, _ := n.arrive(n.logIn(campus, "/sso/login", id, ""), http.StatusSeeOther, "")
	return u
}

func (u user) expectSignedIn(want bool) {
	u.site.t.Helper()
	if r := persist(func() reply { return u.get("me") }); (r.status == http.StatusOK) != want || (!want && r.Code != selection.Unauthorized) {
		u.site.t.Errorf("%v got %d %s; signed in should be %v", u.actor, r.status, r.body, want)
	}
}

func TestASignOnLastsOnEveryServerUntilItIsEnded(t *testing.T) {
	need.Databases(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", storetest.Cohort{Students: 6, Teachers: 1, Capacity: 1})
		must.Succeed(t, s.store.Update(t.Context(), func(tx *store.Tx) error { return tx.DeleteAccounts(studentActor(0), studentActor(1)) }))
		s.link("wang", "W9")
		campus := signontest.New(t, signontest.Faults{KeepsTickets: true})
		first, second := s.serve(casFlags(campus)...), s.serve(casFlags(campus)...)
		backs := atOnce(6, func(i int) comeback { return first.logIn(campus, "/sso/login", studentActor(i).ID, "") })
		students := atOnce(6, func(i int) user { u, _ := second.arrive(backs[i], http.StatusSeeOther, ""); return u.on(first) })
		staff, elsewhere, byCode := second.signOn(campus, "W9").on(first), first.signOn(campus, studentActor(4).ID), second.student(5).on(first)
		first.arrive(backs[0], http.StatusUnauthorized, "already been used")
		first.restart(casFlags(campus)...)
		for _, u := range append(students, staff, byCode) {
			u.expectSignedIn(true)
		}
		students[0].selects(0).expect(selection.OK)

		logOut := func(back comeback) {
			_, ticket, _ := strings.Cut(back.path, "ticket=")
			form := url.Values{"logoutRequest": {`<p:LogoutRequest xmlns:p="urn:oasis:names:tc:SAML:2.0:protocol"><p:SessionIndex>` + ticket + `</p:SessionIndex></p:LogoutRequest>`}}
			if r := second.send(http.MethodPost, "/sso/callback", form.Encode(), "Content-Type", "application/x-www-form-urlencoded"); r.status != http.StatusOK {
				t.Errorf("a single logout got %d %s", r.status, r.body)
			}
		}
		for _, back := range []comeback{backs[4], backs[4], {path: "ticket=ST-forged"}} {
			logOut(back)
		}
		if written := s.count("SELECT sign_outs FROM service"); written != 1 {
			t.Errorf("%d sign-outs were written, want 1", written)
		}
		expect(t, students[3].on(second).call(http.MethodDelete, "sessions", nil), selection.OK)
		s.issueCodes(studentActor(0), studentActor(2)) // a first code, and one in place of another
		s.run("remove", studentActor(1).ID, "--reason", "left")
		s.link("wang", "W10")
		for _, u := range append(students[1:5:5], staff) {
			u.expectSignedIn(false)
		}
		for _, u := range []user{students[0], students[5], elsewhere, byCode} {
			u.expectSignedIn(true)
		}
		for _, id := range []string{studentActor(1).ID, "W9"} {
			second.arrive(first.logIn(campus, "/sso/login", id, ""), http.StatusForbidden, "Ask the faculty office")
		}
	})
}

func TestASignOnEndsInTheRightAccountOrSaysWhyNot(t *testing.T) {
	for name, flags := range map[string]func(*signontest.Campus) []string{"cas": casFlags, "openid": openIDFlags} {
		t.Run(name, func(t *testing.T) {
			s := sqliteSite(t, storetest.Cohort{Students: 1, Teachers: 2, Capacity: 1})
			shared, both := teacherActor(0).ID, teacherActor(1).ID
			must.Succeed(t, s.store.Update(t.Context(), func(tx *store.Tx) error {
				return tx.AddStudents([]selection.Student{{ID: selection.StudentID(shared)}})
			}))
			s.link("wang", both)
			campus := signontest.New(t, signontest.Faults{})
			n := s.serve(flags(campus)...)

			for _, c := range []struct {
				query, id, role, lands string
				want                   selection.Actor
			}{
				{"?next=/student/history", strings.ToLower(studentActor(0).ID), "", "/student/history", studentActor(0)},
				{"?next=//other.example", shared, "教师", "/", teacherActor(0)},
				{"?as=teacher", shared, "student", "/", selection.Actor{Role: selection.RoleStudent, ID: shared}},
				{"?as=office", both, "", "/", selection.Actor{Role: selection.RoleOffice, ID: "wang"}},
			} {
				if u, r := n.arrive(n.logIn(campus, "/sso/login"+c.query, c.id, c.role), http.StatusSeeOther, ""); u.actor != c.want || r.header.Get("Location") != c.lands {
					t.Errorf("%+v: got %v at %s", c, u.actor, r.header.Get("Location"))
				}
			}
			n.arrive(n.logIn(campus, "/sso/login?as=teacher", shared, ""), http.StatusForbidden, "more than one person")
			n.arrive(n.logIn(campus, "/sso/login", both, ""), http.StatusConflict, "/sso/login?as=office")
			for _, id := range []string{"office", "wang", "nobody"} {
				n.arrive(n.logIn(campus, "/sso/login?as=office", id, ""), http.StatusForbidden, "Ask the faculty office")
			}
			back, other := n.logIn(campus, "/sso/login", studentActor(0).ID, ""), n.logIn(campus, "/sso/login", both, "")
			n.arrive(comeback{back.path, ""}, http.StatusBadRequest, "did not begin in this browser")
			n.arrive(comeback{back.path, other.cookie}, http.StatusBadRequest, "did not begin in this browser")
			signedOn, _ := n.arrive(back, http.StatusSeeOther, "")
			n.arrive(back, http.StatusUnauthorized, "could not be confirmed")

			campus.Close()
			n.arrive(other, http.StatusBadGateway, "Sign in with your access code")
			n.restart(flags(campus)...)
			n.student(0).expectSignedIn(true)
			signedOn.expectSignedIn(true)
		})
	}
}

func TestASignOnStaysInItsCohort(t *testing.T) {
	cohort := storetest.Cohort{Students: 1, Teachers: 1, Capacity: 1}
	cs, ee := sqliteSite(t, cohort), sqliteSite(t, cohort)
	campus := signontest.New(t, signontest.Faults{})
	n := cs.serve(append(casFlags(campus), "--cohort", "cs="+cs.db, "--cohort", "ee="+ee.db)...)
	u, r := n.arrive(n.logIn(campus, "/cs/sso/login?next=/ee/student", studentActor(0).ID, ""), http.StatusSeeOther, "")
	if r.header.Get("Location") != "/cs/" || r.cookie("duoselect_session").Path != "/cs/" {
		t.Errorf("the sign-on ended with %v", r.header)
	}
	if own, other := u.get("/cs/api/v1/me"), u.get("/ee/api/v1/me"); own.status != http.StatusOK || other.Code != selection.Unauthorized {
		t.Errorf("got %s in its own cohort, and %s in the other", own.body, other.body)
	}
	back := n.logIn(campus, "/cs/sso/login", studentActor(0).ID, "")
	n.arrive(comeback{strings.Replace(back.path, "/cs/", "/ee/", 1), back.cookie}, http.StatusUnauthorized, `href="/ee/sso/login"`)
}

func TestOnePersonCannotFillTheTableOfSignOns(t *testing.T) {
	campus := signontest.New(t, signontest.Faults{})
	n := sqliteSite(t, storetest.Cohort{Students: 2, Teachers: 1, Capacity: 1}).serve(casFlags(campus)...)
	atOnce(200, func(int) user { return n.signOn(campus, studentActor(0).ID) })
	n.arrive(n.logIn(campus, "/sso/login", studentActor(0).ID, ""), http.StatusTooManyRequests, "200 times")
	n.student(0).expectSignedIn(true)
	n.signOn(campus, studentActor(1).ID).expectSignedIn(true)
}
