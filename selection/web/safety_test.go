package web_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

var pagesOf = map[selection.Role][]string{
	selection.RoleStudent: {"/student", "/student/history", "/student/statement"},
	selection.RoleTeacher: {"/teacher", "/teacher?show=accepted", "/teacher?show=rejected", "/teacher?show=ranking", "/teacher/topics", "/teacher/profile"},
	selection.RoleOffice: {
		"/office", "/office/round", "/office/people", "/office/people?q=S0", "/office/rosters", "/office/codes",
		"/office/topics", "/office/staff", "/office/log", "/office/print",
		"/office/person?role=student&id=S000000", "/office/person?role=teacher&id=T0000",
	},
}

var downloadsOf = map[selection.Role][]string{
	selection.RoleTeacher: {"/teacher/list"},
	selection.RoleOffice:  {"/office/export", "/office/export?by=teacher&format=csv", "/office/template?for=teachers"},
}

func TestEachPageIsItsRolesAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	for _, who := range []selection.Actor{{}, student(0), teacher(0), selection.Office} {
		c := client{site: s}
		if who.Role != "" {
			c = s.client(who)
		}
		for role, pages := range pagesOf {
			for _, path := range append(downloadsOf[role], pages...) {
				want := http.StatusSeeOther
				if role == who.Role {
					want = http.StatusOK
				}
				if got := c.get(path); got.status != want || got.header.Get("Cache-Control") != "no-store" {
					t.Errorf("%v gets %s with %d and %v, want %d", who, path, got.status, got.header, want)
				}
			}
		}
		if got := c.post("/office/codes", "who=all"); (got.status == http.StatusOK) != (who == selection.Office) {
			t.Errorf("%v asks for codes and gets %d", who, got.status)
		}
	}
}

func TestEveryPageHasAStrictPolicyAndMarksARehearsal(t *testing.T) {
	t.Parallel()
	for _, kind := range []selection.Kind{selection.Rehearsal, selection.Live} {
		s := newSite(t, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1, Kind: kind})
		for _, who := range []selection.Actor{student(0), teacher(0), selection.Office} {
			c := s.client(who)
			for _, path := range append([]string{"/sign-in", "/nowhere"}, pagesOf[who.Role]...) {
				page := c.get(path)
				policy := page.header.Get("Content-Security-Policy")
				if !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
					t.Errorf("%s has the policy %q", path, policy)
				}
				if strings.Contains(page.body, `id="rehearsal"`) != (kind == selection.Rehearsal) {
					t.Errorf("%s is wrongly marked in a %s cohort", path, kind)
				}
			}
		}
	}
}

var stampPattern = regexp.MustCompile(`data-stamp="(\w+)"`)

// stamped is the form with the stamp of its preview.
func (c client) stamped(path, form string) string {
	c.t.Helper()
	preview := c.post(path, form)
	stamp := stampPattern.FindStringSubmatch(preview.body)
	if stamp == nil {
		c.t.Fatalf("%s %s has no preview: %s", path, form, preview.body)
	}
	return form + "&stamp=" + stamp[1]
}

func TestAnotherSiteCannotActForTheOffice(t *testing.T) {
	t.Parallel()
	c := newSite(t, small).client(selection.Office)
	form := c.stamped("/office/codes", "who=all&role=student")
	for _, header := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Origin", "https://elsewhere.example"}} {
		if got := c.post("/office/codes", form, header...); got.status != http.StatusForbidden {
			t.Errorf("with %v the answer is %d", header, got.status)
		}
	}
	if got := c.post("/office/codes", form); got.status != http.StatusOK {
		t.Errorf("the office itself gets %d: %s", got.status, got.body)
	}
}

func TestPeopleSeeNobodyButTheirOwn(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	s.apply(
		storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)),
		storetest.ByStudent(selection.Select, storetest.Student(1), storetest.Teacher(1)))
	for who, paths := range map[selection.Actor][]string{
		student(0): {"/student", "/student?id=" + student(1).ID},
		teacher(0): {"/teacher", "/teacher/list?format=csv&id=" + teacher(1).ID},
	} {
		for _, path := range paths {
			if body := s.client(who).get(path).body; !strings.Contains(body, "学生0") || strings.Contains(body, "学生1") {
				t.Errorf("%s shows %v the wrong students:\n%s", path, who, body)
			}
		}
	}
}

func TestNothingRevealsAnUnpublishedRankedResult(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 2, Students: 3, Capacity: 2, Mode: selection.Ranked})
	for i := range 3 {
		s.apply(fileList(storetest.Student(i), storetest.Teacher(0), storetest.Teacher(1)))
	}
	for _, path := range []string{"/teacher", "/teacher/list?format=csv"} {
		if strings.Contains(s.client(teacher(0)).get(path).body, student(0).ID) {
			t.Errorf("%s shows an applicant before the deadline", path)
		}
	}
	s.closeRound()
	clock := regexp.MustCompile(`data-now="\d+"`)
	everything := func() (seen string) {
		for i := range 3 {
			for _, path := range pagesOf[selection.RoleStudent] {
				seen += clock.ReplaceAllString(s.client(student(i)).get(path).body, "")
			}
		}
		return seen
	}
	before := everything()
	s.apply(
		storetest.ByTeacher(selection.Confirm, storetest.Teacher(0), storetest.Student(0)),
		storetest.ByTeacher(selection.Reject, storetest.Teacher(0), storetest.Student(1)))
	advance := storetest.ByStudent(selection.Advance, storetest.Student(2), "")
	advance.Actor = selection.Office
	s.apply(advance)
	if everything() != before {
		t.Error("a student's page changed with a decision that is not published")
	}
	s.update(func(tx *store.Tx) error {
		round := tx.Cohort.Round
		round.Status = selection.Published
		return tx.SaveRound(round)
	})
	if after := everything(); !strings.Contains(after, "accepted") || !strings.Contains(after, "declined") {
		t.Error("the histories lack the decisions once published")
	}
}

func TestSigningOutEndsTheSession(t *testing.T) {
	t.Parallel()
	b := newSite(t, small).signIn(student(0))
	if cookies := evaluate[string](b, "document.cookie"); cookies != "" {
		t.Errorf("scripts can read the cookies %q", cookies)
	}
	b.click("#sign-out")
	b.see("h2", "Sign in")
	if status := evaluate[int](b, `fetch(%q).then((reply) => reply.status)`, api.Prefix+"me"); status != http.StatusUnauthorized {
		t.Errorf("after signing out, the API answers %d", status)
	}
	b.fill("[name=account]", student(0).ID)
	b.fill("[name=code]", "AAAA-AAAA-AAAA")
	b.click("#sign-in [type=submit]")
	b.see("#problem", "does not match")
	b.click("#language")
	b.see("h2", "登录")
}
