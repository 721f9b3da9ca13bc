package server_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestTheTeacherListRevalidatesAndCompresses(t *testing.T) {
	student := sqliteSite(t, small).serve().student(0)
	plain := student.get("teachers", "Accept-Encoding", "identity")
	etag := plain.header.Get("ETag")
	unzipped, err := gzip.NewReader(bytes.NewReader(student.get("teachers", "Accept-Encoding", "gzip").body))
	must.Succeed(t, err)
	if body, _ := io.ReadAll(unzipped); !bytes.Equal(body, plain.body) || len(decode[api.Teachers](t, plain).Teachers) != 2 {
		t.Errorf("gzip gives %s, plain %s", body, plain.body)
	}
	for range 150 { // more than the limit on reads
		if r := student.get("teachers", "If-None-Match", etag); r.status != http.StatusNotModified {
			t.Fatalf("a revalidation got %d", r.status)
		}
	}

	student.selects(1).expect(selection.OK)
	time.Sleep(time.Second) // the most that the list may lag
	if list := decode[api.Teachers](t, student.get("teachers", "If-None-Match", etag)); list.Teachers[1].Remain != 1 {
		t.Errorf("a second later the list is %+v", list)
	}
	if seats := decode[api.Seats](t, student.get("seats")); seats.Remain[storetest.Teacher(1)] != 1 {
		t.Errorf("the seats are %+v", seats)
	}
	if r := student.get("openapi.yaml"); !bytes.Equal(r.body, api.OpenAPI) {
		t.Error("the OpenAPI file is not served")
	}
}

func TestATeacherPagesThroughTheirOwnApplicants(t *testing.T) {
	n := sqliteSite(t, storetest.Cohort{Teachers: 2, Students: 10, Capacity: 5}).serve()
	for i := range 10 {
		n.student(i).selects(i % 2).expect(selection.OK)
	}
	teacher := n.teacher(1)
	var ids []selection.StudentID
	for page := (api.Applicants{}); len(ids) == 0 || page.Next != ""; {
		page = decode[api.Applicants](t, teacher.get("applicants?limit=2&after="+string(page.Next)))
		for _, applicant := range page.Applicants {
			ids = append(ids, applicant.ID)
		}
	}
	if want := []selection.StudentID{"S000001", "S000003", "S000005", "S000007", "S000009"}; !slices.Equal(ids, want) {
		t.Fatalf("got %v", ids)
	}
	if r := teacher.intend(selection.Confirm, api.Decision{Students: append(ids[:2:2], "S000000")}).expect(selection.NotHeld); r.Student != "S000000" {
		t.Errorf("the refusal is %s", r.body)
	}
	teacher.intend(selection.Confirm, api.Decision{Students: ids[:2]}).expect(selection.OK)
	waiting, confirmed := decode[api.Applicants](t, teacher.get("applicants")), decode[api.Applicants](t, teacher.get("applicants?state=confirmed"))
	if me := decode[api.Me](t, teacher.get("me")); waiting.Total != 3 || confirmed.Total != 2 || *me.Remain != 0 {
		t.Errorf("%d wait, %d are confirmed, and the teacher is %+v", waiting.Total, confirmed.Total, me)
	}
	expect(t, teacher.get("applicants?limit=0"), selection.BadRequest)
}

func TestARankedRoundShowsNoResultUntilItIsPublished(t *testing.T) {
	s := sqliteSite(t, storetest.Cohort{Teachers: 4, Students: 1, Capacity: 1, Mode: selection.Ranked})
	n := s.serve()
	student, first, second := n.student(0), n.teacher(0), n.teacher(1)
	list := func(ids ...selection.TeacherID) intent {
		return student.intend(selection.Choose, api.Decision{Teachers: ids})
	}
	list("T0000", "T0001").expect(selection.OK)
	list("T0002", "nobody").expect(selection.UnknownTeacher)
	list("T0002", "T0002").expect(selection.BadRequest)
	if r := list("T0000", "T0001", "T0002", "T0003").expect(selection.BadRequest); !strings.Contains(r.Message, "at most 3") {
		t.Errorf("a long list is told %q", r.Message)
	}
	if page := decode[api.Applicants](t, first.get("applicants")); page.Total != 0 {
		t.Errorf("before the deadline the teacher sees %+v", page)
	}

	s.run("round", "close")
	before, seatsBefore := student.get("me").body, student.get("teachers").body
	first.judges(selection.Reject, 0).expect(selection.OK)
	second.judges(selection.Confirm, 0).expect(selection.NotHeld)
	s.run("round", "advance", "--yes")
	if page := decode[api.Applicants](t, second.get("applicants")); page.Total != 1 || page.Applicants[0].Rank != 2 {
		t.Errorf("the second choice sees %+v", page)
	}
	second.judges(selection.Confirm, 0).expect(selection.OK)
	fresh := student.on(s.serve()) // a server with nothing cached
	if after := fresh.get("me").body; !bytes.Equal(before, after) || !bytes.Equal(seatsBefore, fresh.get("teachers").body) {
		t.Errorf("the student saw %s and then %s, or the seats changed", before, after)
	}
	s.run("round", "publish", "--yes")
	if me := decode[api.Me](t, student.get("me")); me.State != selection.Confirmed || me.Teacher != "T0001" {
		t.Errorf("once published the student sees %+v", me)
	}
}

func TestDeadlinesAndLaterRounds(t *testing.T) {
	s := newSite(t, need.MySQL(t), "", small)
	n := s.serve()
	early, late := n.student(0), n.student(1)
	taking := early.selects(0)
	taking.expect(selection.OK)
	oldPage := late.intend(selection.Select, api.Decision{Teacher: "T0000", Round: storetest.RoundName})

	// The server runs in UTC, and the office gives a time in Shanghai.
	closes := time.Now().Add(3 * time.Second).Truncate(time.Second)
	s.run("round", "edit", "--closes", closes.In(time.FixedZone("", 8*60*60)).Format(time.DateTime), "--zone", "Asia/Shanghai")
	if round := decode[api.Round](t, n.send(http.MethodGet, "round", nil)); !round.Closes.Equal(closes) {
		t.Fatalf("the round closes at %s, want %s", round.Closes, closes)
	}
	must.Eventually(t, "the deadline passes", func() bool { return !time.Now().Before(closes) })
	late.selects(0).expect(selection.RoundClosed)
	if !taking.expect(selection.OK).replayed() {
		t.Error("an earlier success is not replayed")
	}

	s.run("round", "publish", "--yes")
	s.run("round", "create", "second", "--mode", "rush", "--opens", "now", "--closes", time.Now().Add(time.Hour).Format(time.RFC3339))
	oldPage.expect(selection.Stale)
	early.withdraws(0).expect(selection.AlreadyConfirmed)
	late.selects(0).expect(selection.OK)
	s.expectSeats(0, 2)
}

func TestOnlyARehearsalIsEmptied(t *testing.T) {
	for kind, want := range map[selection.Kind]int{selection.Rehearsal: 0, selection.Live: 1} {
		s := sqliteSite(t, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1, Kind: kind})
		n := s.serve()
		office := n.signIn(selection.Office)
		n.student(0).selects(0).expect(selection.OK)
		r := office.call(http.MethodPost, "rehearsal/reset", api.Reset{Mode: selection.Rush, Opens: "now", Closes: "2100-01-01T00:00:00Z"})
		audit := decode[api.Audit](t, office.get("audit"))
		if s.expectSeats(0, want); (r.Code == selection.Forbidden) != (kind == selection.Live) || audit.Verdict != "clean" {
			t.Errorf("a %s cohort answered %s, and audits as %+v", kind, r.body, audit)
		}
	}
}

func TestMessagesFollowTheBrowsersLanguage(t *testing.T) {
	n := sqliteSite(t, small).serve()
	for accepted, lang := range map[string]selection.Lang{"zh-CN,zh;q=0.9": selection.Chinese, "zh-TW": selection.Chinese, "fr,en;q=0.8,zh;q=0.1": selection.English} {
		if r := n.send(http.MethodGet, "me", nil, "Accept-Language", accepted); r.Message != selection.Unauthorized.Message().In(lang) {
			t.Errorf("%s is told %q", accepted, r.Message)
		}
	}
}
