package web_test

import (
	"net/http"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

func serverIsDown(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.WriteHeader(http.StatusBadGateway)
}

func passOn(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) }

// pausePolling keeps a page from learning of anything by itself.
func (b *tab) pausePolling() {
	b.script(`Object.defineProperty(document, "hidden", {value: true, configurable: true})`)
}

func TestADoubleTapIsOneAction(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 3, Students: 1, Capacity: 2, Mode: selection.Ranked})
	s.apply(fileList(storetest.Student(0), storetest.Teacher(0), storetest.Teacher(1), storetest.Teacher(2)))
	b := s.signIn(student(0))
	b.doubleTap("#drop-" + teacher(0).ID)
	b.until(`document.querySelectorAll("#standing li").length === 2`)
	b.seeState(selection.Selecting)
	s.wantCount(2, decisions)
}

func TestADoubleTapDoesNotAnswerTheQuestionThatItOpens(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
	b := s.signIn(student(0))
	b.aim("#withdraw")
	// As on a screen where the answer comes up right under the finger.
	b.script(`Object.assign(document.querySelector("#question [value=yes]").style, {position: "fixed", top: 0, left: 0, width: "100vw", height: "100vh"})`)
	b.doubleTap("#withdraw")
	b.see("#question", "Give up")
	s.wantRecord(student(0), selection.Selected, teacher(0))
}

func TestADoubleTapDoesNotFocusAFieldThatMovesUnderIt(t *testing.T) {
	t.Parallel()
	b := newSite(t, small).signIn(student(0))
	b.aim(teacherButton(teacher(0)))
	b.script(`addEventListener("click", () => Object.assign(document.querySelector("#search").style, {position: "fixed", top: 0, left: 0, width: "100vw", height: "100vh"}))`)
	b.doubleTap(teacherButton(teacher(0)))
	b.seeState(selection.Selected)
	if evaluate[bool](b, `document.activeElement.id === "search"`) {
		t.Error("the second tap went into the search box")
	}
}

func TestADecisionWithoutATokenSurvivesAReload(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy(api.Prefix + "tokens")
	meddle(serverIsDown)
	b := s.signIn(student(0))
	b.aim(teacherButton(teacher(0)))
	b.pausePolling()
	b.script(`(await import(document.querySelector("script[type=module]").src.replace("student", "session"))).takeToken()`)
	b.click(teacherButton(teacher(0)))
	b.see("#notice", "Still trying")
	b.open("/student/history")
	meddle(passOn)
	b.open("/student")
	b.see("#notice", "You got a seat")
	s.wantRecord(student(0), selection.Selected, teacher(0))
}

func TestAWindowCannotActForWhoeverSignedInSince(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	first := s.signIn(student(0))
	first.aim(teacherButton(teacher(0)))
	first.pausePolling()
	first.another().signIn(student(1))
	first.click(teacherButton(teacher(0)))
	first.see("h1", "学生1")
	first.see("#notice", "The step was not made")
	s.wantCount(0, decisions)
}

func TestAnEndedSessionIsToldWithWhatBecameOfTheStep(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	b := s.signIn(student(0))
	b.aim(teacherButton(teacher(0)))
	b.pausePolling()
	b.script(`await fetch("/api/v1/sessions", {method: "DELETE"})`)
	b.click(teacherButton(teacher(0)))
	b.see("#notice", "Your session has ended. The step was not made.")
	b.signIn(student(0)).aim(teacherButton(teacher(0)))
	s.wantCount(0, decisions)
}

func TestSigningOutClearsEveryTabAndHoldsWhileTheServerIsDown(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy(api.Prefix + "sessions")
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
	b := s.signIn(student(0))
	history := b.another()
	history.open("/student/history")
	history.see(".timeline", teacher(0).ID)
	meddle(serverIsDown)
	b.click("#sign-out")
	for _, each := range []*tab{b, history} {
		each.see("main", "You are signed out")
		each.until(`!document.body.innerText.includes(%q)`, teacher(0).ID)
	}
	b.open("/student/history")
	b.see("h2", "Sign in")
	s.wantCount(0, "sign_out")

	meddle(passOn)
	history.see("h2", "Sign in")
	s.wantCount(1, "sign_out")
	b.signIn(student(1)).see("h1", "学生1")
}

func TestABrowserThatCannotRunThePageIsTold(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	b := s.signIn(student(0))
	b.until(`document.querySelector("#too-old").hidden`)
	seen, meddle := s.behindProxy(evaluate[string](b, `new URL(document.querySelector("script[type=module]").src).pathname`))
	meddle(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "text/javascript") // an empty module starts nothing, as one that is not understood
	})
	b.site = seen
	b.open("/student")
	b.see("#too-old", "too old")
}
