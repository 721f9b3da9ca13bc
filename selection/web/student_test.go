package web_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

const pollRoute = "/student/seats"

// asOffice takes a step as the command line would.
func (s *site) asOffice(step office.Step) {
	s.t.Helper()
	_, err := office.New(s.store, time.Now).Do(s.t.Context(), step, "")
	must.Succeed(s.t, err)
}

// pollNow makes the page's next poll happen at once.
func (b *tab) pollNow() {
	b.t.Helper()
	b.until(`document.querySelector("#offers li")`)
	time.Sleep(700 * time.Millisecond) // the server's view and count are this old at most, unless it is busy
	b.script(`Object.defineProperty(document, "hidden", {value: false, configurable: true}); document.dispatchEvent(new Event("visibilitychange"))`)
}

func cardOf(id string) string { return `#offers li:has([data-choice="` + id + `"])` }

func TestAChangeJustAfterThePageLoadsIsSeenAtTheNextPoll(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 9}).behindProxy(pollRoute)
	s.editRound(func(r *selection.Round) { r.Opens = time.Now().Add(time.Minute * 30) })
	meddle(serverIsDown)
	b := s.signIn(student(0))
	b.see(teacherButton(teacher(0)), "Not open yet")
	s.editRound(func(r *selection.Round) { r.Opens = time.Now().Add(-time.Minute) })
	s.asOffice(office.SetCapacity{Teacher: storetest.Teacher(0), Capacity: 2, Reason: "leave"})
	meddle(passOn)
	b.pollNow()
	b.see(teacherButton(teacher(0)), "Select")
	b.see(cardOf(teacher(0).ID), "2 of 2")
}

func TestCardsShowAnAnswerAtOnceAndAClickIsOneRequest(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, storetest.Cohort{Teachers: 3, Students: 2, Capacity: 1}).behindProxy(api.Prefix + "tokens")
	var tokens atomic.Int32
	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		tokens.Add(1)
		passOn(w, r, server)
	})
	b := s.signIn(student(0))
	b.aim(teacherButton(teacher(0)))
	b.pausePolling()
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(1), storetest.Teacher(0)))
	b.click(teacherButton(teacher(0)))
	b.see("#notice", "You did not get 导师0 (T0000)")
	b.see(teacherButton(teacher(0)), "Full")

	b.click(teacherButton(teacher(1)))
	b.see(cardOf(teacher(1).ID), "0 of 1")
	b.click(teacherButton(teacher(2)))
	b.agree()
	b.see(cardOf(teacher(1).ID), "1 of 1")
	b.see(cardOf(teacher(2).ID), "0 of 1")
	b.click("#withdraw")
	b.agree()
	b.see(cardOf(teacher(2).ID), "1 of 1")
	b.see(teacherButton(teacher(2)), "Select")
	if n := tokens.Load(); n != 0 {
		t.Errorf("%d clicks needed a request for a token", n)
	}
}

func TestACountFromBeforeAnAnswerDoesNotContradictIt(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 2}).behindProxy(pollRoute)
	b := s.signIn(student(0))
	b.click(teacherButton(teacher(0)))
	b.see(cardOf(teacher(0).ID), "1 of 2")
	var polls atomic.Int32
	meddle(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		polls.Add(1)
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"age":600000,"seats":[{"teacher":[2,2]},{"teacher":[2,2]}]}`))
	})
	for polls.Load() < 2 {
		b.pollNow()
	}
	b.see(cardOf(teacher(0).ID), "1 of 2")
}

func TestAStudentIsToldWhatOthersDoToThem(t *testing.T) {
	t.Parallel()
	s, id := newSite(t, small), storetest.Student(0)
	b := s.signIn(student(0))
	b.click(teacherButton(teacher(0)))
	b.seeState(selection.Selected)
	told := func(news, standing string) {
		t.Helper()
		b.pollNow()
		b.see("#notice", news)
		b.see("#news", news)
		b.see("#standing", standing)
	}
	s.apply(storetest.ByTeacher(selection.Reject, storetest.Teacher(0), id))
	told("You were declined by 导师0 (T0000)", "Select a teacher who has a seat left")
	b.see(teacherButton(teacher(0)), "Declined")
	s.asOffice(office.Assign{Student: id, Teacher: storetest.Teacher(1), Reason: "private"})
	told("placed you with 导师1 (T0001)", "Your advisor is confirmed")
	s.asOffice(office.Assign{Student: id, Teacher: storetest.Teacher(2), Reason: "private"})
	told("moved you from 导师1 (T0001) to 导师2 (T0002)", "导师2")
	s.closeRound()
	s.asOffice(office.Unassign{Student: id, Reason: "private"})
	told("took back your seat with 导师2 (T0002)", "Wait for the next round")
	b.until(`!/private|ended without a seat|did not choose/.test(document.body.innerText)`)
}

func TestARejectionIsToldAtTheNextPollWithinFiveSeconds(t *testing.T) {
	t.Parallel()
	const countsAge = time.Second // at most, on a server that counts quickly
	s, meddle := newSite(t, small).behindProxy(pollRoute)
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
	direct, b := s.client(student(0)), s.newTab()
	// Every pause is its longest, and ends only when the test says. A request's own timeout is 10 seconds.
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: `{
		const set = setTimeout;
		window.pauses = [];
		Math.random = () => 1;
		window.setTimeout = (end, ms) => (ms > 1000 && ms < 10000 ? -pauses.push({end, ms}) : set(end, ms));
	}`})
	must.Succeed(t, err)
	b.signIn(student(0)).until(`pauses.length === 1`)
	b.script(`await pauses[0].end()`)
	if pause := time.Duration(evaluate[float64](b, `pauses[1].ms`)) * time.Millisecond; pause+countsAge > 5*time.Second {
		t.Errorf("the next poll may be %v away", pause)
	}

	s.apply(storetest.ByTeacher(selection.Reject, storetest.Teacher(0), storetest.Student(0)))
	must.Eventually(t, "the server has counted again", func() bool {
		return strings.Contains(direct.post(pollRoute, `{"ids":["T0000"]}`).body, `"teacher":[2,2]`)
	})
	var polls atomic.Int32
	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		polls.Add(1)
		passOn(w, r, server)
	})
	b.script(`await pauses[1].end()`)
	b.see("#notice", "You were declined by 导师0 (T0000)")
	b.seeState(selection.Init)
	if polls.Load() != 1 {
		t.Errorf("it took %d polls", polls.Load())
	}
}

func TestAnEarlierRoundsSeatIsNoSealedResult(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 2, Students: 3, Capacity: 3})
	for i := range 2 {
		s.apply(storetest.ByStudent(selection.Select, storetest.Student(i), storetest.Teacher(0)))
		s.apply(storetest.ByTeacher(selection.Confirm, storetest.Teacher(0), storetest.Student(i)))
	}
	s.editRound(func(r *selection.Round) { r.Status = selection.Published })
	s.update(func(tx *store.Tx) error {
		return tx.StartRound(selection.Round{Name: "second", Mode: selection.Ranked, Opens: time.Now().Add(-time.Second), Closes: time.Now().Add(time.Hour), MaxChoices: 3})
	})
	s.apply(fileList(storetest.Student(2), storetest.Teacher(0)))
	s.closeRound()
	s.asOffice(office.Assign{Student: storetest.Student(0), Teacher: storetest.Teacher(1), Reason: "leave"})
	s.asOffice(office.Unassign{Student: storetest.Student(1), Reason: "leave"})
	s.asOffice(office.Assign{Student: storetest.Student(2), Teacher: storetest.Teacher(1), Reason: "leave"})

	b := s.signIn(student(2))
	b.see("#standing", "Your result will be here")
	b.until(`!document.querySelector("#live").innerHTML.includes("T0001")`)
	if poll := s.client(student(2)).post(pollRoute, `{"ids":["T0001"]}`).body; !strings.Contains(poll, `"version":0,"seats":[{"teacher":[3,3]}]`) {
		t.Errorf("a poll gives a result away: %s", poll)
	}
	b.signIn(student(1)).see("#news", "took back your seat with 导师0")
	b.signIn(student(0)).see("#standing h3", "导师1")
	b.see("#news", "moved you from 导师0")
}

func TestStandingAndCountdownStayInViewOnAPhone(t *testing.T) {
	t.Parallel()
	b := newSite(t, storetest.Cohort{Teachers: 30, Students: 1, Capacity: 1}).signIn(student(0))
	b.do(chromedp.EmulateViewport(375, 667))
	b.click(teacherButton(teacher(20)))
	b.see("#glance", "You hold a seat · 导师20")
	b.see("#glance", "Deadline in 00:5")
	b.until(`scrollY > 1000 && document.elementFromPoint(100, innerHeight - 10).closest("#glance")`)
}

func TestAStatementIsSavedAndADraftOutlivesAReload(t *testing.T) {
	t.Parallel()
	const path, text = "/student/statement", "我想研究 </textarea><b>图</b>\n第二行"
	s, meddle := newSite(t, small).behindProxy(path)
	b := s.signIn(student(0))
	b.open(path)
	b.fill("#statement", strings.Repeat("长", selection.MaxStatementLength+1))
	b.click("#save")
	b.see("#notice", "at most 2000")
	b.fill("#statement", text)
	meddle(serverIsDown)
	b.click("#save")
	b.see("#notice", "may not be saved")
	meddle(passOn)
	b.open(path)
	b.see("#unsaved", "Not saved yet")
	b.click("#save")
	b.see("#notice", "is saved")
	b.open(path)
	b.until(`document.querySelector("#statement").defaultValue === %q && document.querySelector("#unsaved").hidden`, text)

	if got := s.client(student(0)).post(path, "statement="+strings.Repeat("x", 2001)); got.status != http.StatusUnprocessableEntity {
		t.Errorf("an overlong statement gets %d", got.status)
	}
	s.wantCount(1, "student_statement WHERE student_id = ? AND statement = ?", student(0).ID, text)
}
