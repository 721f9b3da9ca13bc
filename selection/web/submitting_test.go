package web_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

var small = storetest.Cohort{Teachers: 3, Students: 4, Capacity: 2}

const (
	selectRoute = api.Prefix + "select"
	decisions   = "journal WHERE actor = 'student'"
)

func TestTwentyFastClicksMakeOneDecision(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy(selectRoute)
	clicked := make(chan struct{})
	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		select {
		case <-clicked:
			server.ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	})
	b := s.signIn(student(0))
	x, y := b.aim(teacherButton(teacher(0)))
	b.do(slices.Repeat([]chromedp.Action[chromedp.Void]{chromedp.MouseClickXY(x, y)}, 20)...)
	if evaluate[bool](b, `Boolean(document.querySelector('#offers [aria-disabled="false"]'))`) {
		t.Error("a button is on while the answer is awaited")
	}
	close(clicked)
	b.seeState(selection.Selected)
	s.wantRecord(student(0), selection.Selected, teacher(0))
	s.wantCount(1, decisions)
}

func TestTwoTabsHoldOneSeat(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy(selectRoute)
	var arrived atomic.Int32
	both := make(chan struct{})
	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if arrived.Add(1) == 2 {
			close(both)
		}
		select {
		case <-both:
			server.ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	})
	first := s.signIn(student(0))
	second := first.another()
	second.open("/student")
	first.click(teacherButton(teacher(0)))
	second.click(teacherButton(teacher(1)))
	first.seeState(selection.Selected)
	second.seeState(selection.Selected)

	const seat = `document.querySelector("#standing h3").innerText`
	if a, b := evaluate[string](first, seat), evaluate[string](second, seat); a != b {
		t.Errorf("one tab shows a seat with %s and the other with %s", a, b)
	}
	s.wantCount(1, "teacher WHERE remain < capacity")
	s.wantCount(1, decisions+" AND code = 'ok'")
	s.wantCount(1, decisions+" AND code = 'stale'")
}

func TestUndecidedRequestsAreSentAgainUnderOneToken(t *testing.T) {
	t.Parallel()
	refuse := func(status int, code selection.Code) meddler {
		return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_, _ = w.Write([]byte(`{"code":"` + code + `"}`))
		}
	}
	dropReply := func(_ http.ResponseWriter, r *http.Request, server http.Handler) {
		server.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	}
	s, meddle := newSite(t, small).behindProxy(selectRoute)
	b := s.newTab()
	for i, trouble := range []meddler{
		dropReply,
		refuse(http.StatusServiceUnavailable, selection.Busy),
		refuse(http.StatusTooManyRequests, selection.InFlight),
		refuse(http.StatusTooManyRequests, selection.RateLimited),
	} {
		var tokens sync.Map
		var mended atomic.Bool
		meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			tokens.Store(r.Header.Get(api.HeaderToken), true)
			if mended.Load() {
				server.ServeHTTP(w, r)
			} else {
				trouble(w, r, server)
			}
		})
		b.signIn(student(i)).click(teacherButton(teacher(i / 2)))
		b.see("#notice", "Still trying")
		mended.Store(true)
		b.seeState(selection.Selected)

		s.wantRecord(student(i), selection.Selected, teacher(i/2))
		s.wantCount(i+1, decisions)
		used := 0
		for range tokens.Range {
			used++
		}
		if used != 1 {
			t.Errorf("trouble %d: the page used %d tokens", i, used)
		}
	}
}

func TestReloadInMidRequestFindsOutWhatHappened(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, storetest.Cohort{Teachers: 1, Students: 2, Capacity: 1}).behindProxy(selectRoute)
	b := s.signIn(student(0))
	decided := make(chan struct{})
	var sent atomic.Bool
	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if sent.Swap(true) {
			server.ServeHTTP(w, r)
			return
		}
		// Someone else gets there first, so only the answer itself can tell the story.
		_ = storetest.Apply(t, s.store, storetest.ByStudent(selection.Select, storetest.Student(1), storetest.Teacher(0)))
		server.ServeHTTP(httptest.NewRecorder(), r)
		close(decided)
		<-r.Context().Done()
	})
	b.click(teacherButton(teacher(0)))
	<-decided
	b.do(chromedp.Reload())
	b.see("#notice", "no seat left")
	b.see(teacherButton(teacher(0)), "Full")
	s.wantCount(1, decisions+" AND student_id = ?", student(0).ID)
}

func TestPageLeftOpenWorksAtTheOpening(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy(api.Prefix + "tokens")
	var tokens atomic.Int32
	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		tokens.Add(1)
		server.ServeHTTP(w, r)
	})
	s.editRound(func(r *selection.Round) { r.Opens, r.Closes = time.Now().Add(time.Hour), time.Now().Add(3*time.Hour) })
	b := s.newTab()
	// The browser's clock is a day fast, and the test can move it on.
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `{ const now = Date.now; window.ahead = 86400e3; Date.now = () => now() + ahead }`,
	})
	must.Succeed(t, err)
	b.signIn(student(0))
	b.see(teacherButton(teacher(0)), "Not open yet")
	b.see("#countdown", "00:5")

	// An hour passes for the server and the browser alike.
	s.editRound(func(r *selection.Round) { r.Opens = r.Opens.Add(-time.Hour) })
	b.script("ahead += 3600e3")
	b.see(teacherButton(teacher(0)), "Select")
	if tokens.Load() != 0 {
		t.Error("the page asked for a token before the click")
	}
	b.click(teacherButton(teacher(0)))
	b.seeState(selection.Selected)
	s.wantCount(1, decisions)
}

func TestSeatsStayFreshOnlyWhileThePageIsVisible(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	b := s.signIn(student(0))
	b.see(teacherButton(teacher(0)), "Select")
	s.apply(
		storetest.ByStudent(selection.Select, storetest.Student(1), storetest.Teacher(0)),
		storetest.ByStudent(selection.Select, storetest.Student(2), storetest.Teacher(0)))
	b.see(teacherButton(teacher(0)), "Full")

	if whenHidden, whenShown := b.requestsWhen(hidden), b.requestsWhen(shown); whenHidden != 0 || whenShown == 0 {
		t.Errorf("%d requests when hidden and %d on coming back", whenHidden, whenShown)
	}
}

// The states of a page's visibility.
const hidden, shown = "hidden", "shown"

// requestsWhen counts the requests that the page sends at once on becoming hidden or shown.
func (b *tab) requestsWhen(state string) int {
	b.t.Helper()
	return evaluate[int](b, `(() => {
		let requests = 0;
		const real = fetch;
		window.fetch = (...args) => (requests++, real(...args));
		Object.defineProperty(document, "hidden", {value: %t, configurable: true});
		document.dispatchEvent(new Event("visibilitychange"));
		window.fetch = real;
		return requests;
	})()`, state == hidden)
}

func TestKeyboardAloneSignsInAndSelects(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	b := s.newTab()
	tabTo := func(selector string) {
		t.Helper()
		for range 20 {
			if b.do(chromedp.KeyEvent(kb.Tab)); evaluate[bool](b, "document.activeElement.matches(%q)", selector) {
				return
			}
		}
		t.Fatalf("Tab never reaches %s", selector)
	}
	b.open("/")
	tabTo("[name=account]")
	b.do(chromedp.KeyEvent(student(0).ID + kb.Tab + s.codes[student(0)] + kb.Enter))
	b.see("#count", "3 of 3")
	tabTo("#search")
	b.do(chromedp.KeyEvent("t0002"))
	b.see("#count", "1 of 3")
	tabTo(teacherButton(teacher(2)))
	b.do(chromedp.KeyEvent(kb.Enter))
	b.seeState(selection.Selected)
	if !evaluate[bool](b, "document.activeElement.matches(%q)", teacherButton(teacher(2))) {
		t.Error("the focus was lost")
	}
	s.wantRecord(student(0), selection.Selected, teacher(2))
}
