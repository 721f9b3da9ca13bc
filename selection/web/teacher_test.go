package web_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

// applicantsOf is an apply round in which three students, two of them namesakes, wait for the one teacher.
func applicantsOf(t *testing.T) *site {
	s := newSite(t, storetest.Cohort{Teachers: 1, Students: 4, Capacity: 3, Mode: selection.Apply})
	s.update(func(tx *store.Tx) error {
		return tx.UpdateStudents([]selection.Student{
			{ID: storetest.Student(0), Name: "王伟", Major: "数学", Grade: new(3.851)},
			{ID: storetest.Student(1), Name: "王伟", Major: "物理", Grade: new(3.854)},
			{ID: storetest.Student(2), Name: "李娜", Major: "数学"},
		})
	})
	for i := range 3 {
		s.apply(storetest.ByStudent(selection.Select, storetest.Student(i), storetest.Teacher(0)))
	}
	return s
}

func TestApplicantsAreSortedAndSearchedAndKeepTheirTicks(t *testing.T) {
	t.Parallel()
	s := applicantsOf(t)
	b := s.signIn(teacher(0))
	b.click("#tick-" + student(2).ID)
	b.fill("#order", "grade")
	b.seeRows(1, 0, 2)
	b.see("#row-"+student(1).ID, "3.854")
	b.fill("#find", "王伟 物理")
	b.seeRows(1)
	b.click("#tick-all")
	b.open("/teacher")
	b.see("#ticked", "2 ticked, 1 of them outside this search")
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(3), storetest.Teacher(0)))
	b.script(`document.dispatchEvent(new Event("visibilitychange"))`)
	b.see("#show-waiting", "4")
	b.seeRows(1)
	b.click("#accept-ticked")
	b.see("#question", "王伟 (S000001), 李娜 (S000002)")
	b.agree()
	b.seeResult("Accepted")
	s.wantCount(2, "choose_record WHERE status = 'CONFIRMED' AND student_id IN ('S000001', 'S000002')")

	s.editRound(func(r *selection.Round) { r.HideGrades = true })
	b.open("/teacher?show=accepted")
	b.seeRows(1, 2)
	b.until(`!document.body.innerHTML.includes("3.85")`)
}

func TestADoubleTapRejectsOneStudentAndALateAnswerNamesThem(t *testing.T) {
	t.Parallel()
	s := applicantsOf(t)
	b := s.signIn(teacher(0))
	b.do(chromedp.EmulateViewport(375, 700))
	b.doubleTap("#reject-" + student(0).ID)
	b.see("#question", "王伟 (S000000)")
	s.wantCount(0, "journal WHERE action = 'reject'")
	b.doubleTap("#question [value=yes]")
	b.seeResult("Rejected: 王伟 (S000000)")
	b.seeRows(1, 2)
	b.until(`document.querySelector("#question").hidden`)
	s.wantCount(1, "journal WHERE action = 'reject'")

	b.click("#accept-" + student(1).ID)
	s.apply(storetest.ByStudent(selection.Withdraw, storetest.Student(1), storetest.Teacher(0)))
	b.agree()
	b.seeResult("王伟 (S000001) had withdrawn")
}

func TestAnAnswerToSeveralStopsAtOneWhoHasChosenAgain(t *testing.T) {
	t.Parallel()
	s := applicantsOf(t)
	b := s.signIn(teacher(0))
	b.click("#tick-all")
	b.click("#accept-ticked")
	b.see("#question", "李娜 (S000002)")
	for _, action := range []selection.Action{selection.Withdraw, selection.Select} {
		s.apply(storetest.ByStudent(action, storetest.Student(2), storetest.Teacher(0)))
	}
	b.agree()
	b.seeResult("李娜 (S000002) had withdrawn, chosen again")
	s.wantCount(0, "choose_record WHERE status = 'CONFIRMED'")
}

func TestATeacherWritesAndTheOfficeReviews(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 2, Topics: 1, TopicCapacity: 1}).behindProxy("/api/v1/proposals")
	b, desk := s.signIn(teacher(0)), s.signIn(selection.Office)
	b.open("/teacher/profile")
	b.fill("[name=areas]", "图论")
	b.fill("[name=link]", "javascript:alert(1)")
	b.click("#save")
	b.see("#notice", "not a web address")
	b.open("/teacher/profile")
	b.fill("[name=link]", "https://example.edu")
	b.click("#save")
	b.see("#notice", "saved")
	s.wantCount(1, "teacher WHERE areas = '图论'")

	b.open("/teacher/topics")
	b.fill("[name=title]", "Graphs")
	b.fill("[name=description]", markup)
	meddle(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		server.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusBadGateway)
	})
	b.click("#save")
	b.see("#notice", "may not be saved")
	meddle(passOn)
	b.open("/teacher/topics")
	b.click("#save")
	b.see("#notice", "Sent for review: Graphs (T0000-p2)")
	s.wantCount(1, "topic_proposal")

	const waiting, card = "#proposals [data-topic]", `[data-topic="T0000-p2"]`
	desk.open("/office/topics")
	desk.fill(waiting+" [name=reason]", "too wide")
	desk.takeStep(waiting+" .decline", "Graphs")
	b.open("/teacher/topics?edit=T0000-p2")
	b.see("#live "+card, "too wide")
	b.fill("[name=title]", "Trees")
	b.click("#save")
	b.see("#notice", "Trees")
	desk.open("/office/topics")
	desk.preview(waiting+" .approve", "Trees")
	s.update(func(tx *store.Tx) error {
		return tx.SaveProposal(selection.Proposal{Topic: "T0000-p2", TopicDraft: selection.TopicDraft{Title: "Trees", Description: "Unread", Capacity: 1}})
	})
	desk.click("#sheet [data-stamp]")
	desk.see("#sheet", "changed since the preview")
	desk.open("/office/topics")
	desk.takeStep(waiting+" .approve", "Unread")
	s.wantCount(1, "topic WHERE title = 'Trees' AND status = 'approved'")

	b.open("/teacher/topics?edit=T0000-p2")
	b.fill("[name=title]", "Forests")
	b.click("#save")
	b.see("#live "+card, "Your edit: Forests")
	b.look("topics")
	desk.open("/office/topics")
	desk.see(waiting, "Students now see: Trees")
	desk.look("review")
	b.click("#discard-T0000-p2")
	b.agree()
	b.see("#notice", "stays as it was approved")
	b.until(`!document.querySelector("#discard-T0000-p2")`)
	b.click("#withdraw-T0000-p2")
	b.agree()
	b.see("#live "+card, "Withdrawn")

	desk.open("/office/topics")
	desk.click("#topics summary")
	desk.fill("#topics .resize [name=capacity]", "2")
	desk.fill("#topics .resize [name=reason]", "a pair")
	desk.takeStep("#topics .resize", "")
	s.wantCount(1, "topic WHERE capacity = 2 AND status = 'approved'")
}
