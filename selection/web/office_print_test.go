package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// newSiteWithResults has published the seat of student 0. That of student 1 is confirmed in a later round, which still runs.
func newSiteWithResults(t *testing.T) *site {
	s := newSite(t, small)
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
	c := s.client(selection.Office)
	for _, path := range []string{"/office/round/close", "/office/round/publish"} {
		c.post(path, c.stamped(path, "agreed=on"))
	}
	for _, step := range []office.Step{
		office.CreateRound{Name: "second", Mode: selection.Ranked, Opens: "now", Closes: "2099-01-01T00:00:00Z"},
		office.Assign{Student: storetest.Student(1), Teacher: storetest.Teacher(1), Reason: "agreed"},
	} {
		_, err := office.New(s.store, time.Now).Do(t.Context(), step, "")
		must.Succeed(t, err)
	}
	return s
}

func TestThePublicNoticeIsOffUntilTurnedOnAndHasOnlyMaskedPublishedResults(t *testing.T) {
	t.Parallel()
	s := newSiteWithResults(t)
	public, b := client{site: s}, s.signIn(selection.Office)
	if got := public.get("/notice"); got.status != http.StatusNotFound {
		t.Fatalf("by default the notice gives %d", got.status)
	}
	b.visit("printing", "/office/print")
	b.preview("#public-notice", "without signing in")
	b.applyPreview()
	for _, path := range []string{"/notice", "/notice?download=results&format=csv"} {
		if body := public.get(path).body; !strings.Contains(body, "S*****0") || strings.Contains(body, student(0).ID) || strings.Contains(body, "学生1") {
			t.Errorf("%s is:\n%s", path, body)
		}
	}
	if body := public.get("/notice?results-q=" + student(0).ID).body; strings.Contains(body, "学生0") {
		t.Error("a search gives the hidden digits away")
	}
	visitor := s.newTab()
	visitor.open("/sign-in")
	visitor.click("#to-notice")
	visitor.see("#results", "学生0")
	visitor.look("public")

	b.preview("#public-notice", "off?")
	b.applyPreview()
	visitor.open("/notice")
	visitor.see("h1", "Page not found")
}

func TestPaperHasOnlyPublishedResults(t *testing.T) {
	t.Parallel()
	b := newSiteWithResults(t).signIn(selection.Office)
	for _, kind := range []string{"forms", "lists", "notice"} {
		b.open("/office/paper?kind=" + kind)
		b.see("section", "学生0")
		b.see(".advice", "not published yet: 1")
		b.until(`!document.body.innerText.includes("学生1") && getComputedStyle(document.querySelector("h1")).textAlign === "center"`)
	}
	b.open("/office/paper?kind=lists&only=" + strings.ToLower(teacher(0).ID))
	b.see("section", "学生0")
	b.open("/office/paper?kind=forms&only=nobody")
	b.see("main", "no published result has")
}

func TestSlipsHaveOnlyCodesThatWork(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	b := s.signIn(selection.Office)
	printSlips := func(lines ...string) {
		b.open("/office/codes")
		b.upload("#slips [name=codes]", lines...)
		b.script(`document.querySelector("#slips").target = "_self"`)
		b.click("#slips [type=submit]")
	}
	printSlips("role,id,name,code", "office,office,,"+s.codes[selection.Office],
		"student,"+student(0).ID+",,"+s.codes[student(0)], "student,"+student(1).ID+",,AAAA-AAAA-AAAA")
	b.see(".advice", "no longer work: 1")
	b.see(".slip", s.codes[student(0)])
	b.see(".slip", s.url)
	b.until(`document.querySelectorAll(".slip").length === 1`)
	printSlips("学号,姓名", "001,赵一")
	b.see("main", "This is not a file of access codes")
}
