package web_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/duoselect/duoselect/seeds"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

func topicID(teacher, n int) string { return string(storetest.Topic(teacher, n).Topic) }

func TestFirstLoadWith3000TopicsIsUnder100KB(t *testing.T) {
	t.Parallel()
	teachers, students := seeds.Generate(seeds.Spec{Teachers: faculty.Teachers, Students: 1, Capacity: faculty.Capacity})
	s := newSiteOf(t, sqlitePath(t), selection.Live, teachers, students)
	// Random characters compress worse than any real text.
	random := rand.New(rand.NewPCG(1, 2))
	prose := func(length int) string {
		text := make([]rune, length)
		for i := range text {
			text[i] = '一' + random.Int32N(3000)
		}
		return string(text)
	}
	topics := make([]selection.Topic, 3000)
	for i := range topics {
		topics[i] = selection.Topic{ID: selection.TopicID(fmt.Sprintf("KT%04d", i)), Teacher: teachers[i/10].ID, Title: prose(30), Description: prose(300), Status: selection.TopicApproved, Capacity: 1}
	}
	s.update(func(tx *store.Tx) error { return tx.AddTopics(topics) })
	b := s.signIn(selection.Actor{Role: selection.RoleStudent, ID: string(students[0].ID)})
	b.see("#count", "3000 of 3000")
	// encodedBodySize is the compressed size, also of what the sign-in page left in the cache.
	total := evaluate[int](b, `["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type)).reduce((sum, e) => sum + e.encodedBodySize, 0)`)
	t.Logf("%d bytes", total)
	if total < 10_000 || total >= 100_000 {
		t.Errorf("the first load is %d bytes", total)
	}

	b.click("#next-offers")
	b.see("#offer-page", "Page 2 of 63")
	b.fill("#search", string([]rune(topics[2999].Description)[280:]))
	b.see("#count", "1 of 3000")
	b.see("#offers", topics[2999].Title)
}

func TestAProfileAndATopicOpenByKeyboard(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 2, Students: 1, Capacity: 2, Topics: 2, TopicCapacity: 1})
	s.update(func(tx *store.Tx) error {
		if err := tx.AddTopics([]selection.Topic{{ID: "draft", Teacher: storetest.Teacher(1), Title: "unreviewed", Status: selection.TopicProposed, Capacity: 1}}); err != nil {
			return err
		}
		return tx.SetProfile(storetest.Teacher(1), selection.Profile{Introduction: "I study " + markup, Link: "https://example.edu/~one"})
	})
	b := s.signIn(student(0))
	b.see("#count", "4 of 4")
	about := "#about-" + topicID(1, 0)
	b.script(`document.querySelector(%q).focus()`, about)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.see("#details", "I study "+markup)
	b.do(chromedp.KeyEvent(strings.Repeat(kb.Tab, 4)))
	b.until(`document.activeElement.matches('#details [href="https://example.edu/~one"]')`)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.until(`document.activeElement.matches(%q)`, about)
	b.click(about)
	b.click("#teachers-topics")
	b.see("#count", "2 of 4")
	b.click("#one-teacher")
	b.see("#count", "4 of 4")

	c := s.client(student(0))
	if body := c.get("/student/offer?teacher=T0001&topic=draft", "X-Live", "1").body; strings.Contains(body, "unreviewed") {
		t.Errorf("a topic is shown before its review: %s", body)
	}
	for want, got := range map[int]answer{
		http.StatusBadRequest:   c.post(pollRoute, `{"ids":[`+strings.Repeat(`"x",`, 500)+`"x"]}`),
		http.StatusForbidden:    s.client(teacher(0)).post(pollRoute, "{}"),
		http.StatusUnauthorized: client{site: s}.post(pollRoute, "{}"),
	} {
		if got.status != want {
			t.Errorf("a poll gets %d, want %d", got.status, want)
		}
	}
}

func TestSeatsAreThoseOfTheStudentsOwnType(t *testing.T) {
	t.Parallel()
	quotas := []selection.Quota{{Type: "学硕", Capacity: 1}, {Type: "专硕", Capacity: 2}}
	s := newSite(t, storetest.Cohort{Teachers: 2, Students: 4, Capacity: 3, Topics: 2, TopicCapacity: 2, Quotas: quotas})
	b := s.signIn(student(0))
	b.see(cardOf(topicID(0, 0)), "For 学硕 students, this teacher has 1 of 1 left")
	b.pausePolling()
	s.apply(storetest.ByTopic(selection.Select, storetest.Student(2), storetest.Topic(0, 1)))
	b.click(choiceButton(topicID(0, 0)))
	b.see("#notice", "no seat left for 学硕 students")
	b.see(choiceButton(topicID(0, 1)), "Full")
	b.pollNow()
	b.click("#only-open")
	b.see("#count", "2 of 4")

	// The quota's one seat is their own, so they may still change topics.
	b.click(choiceButton(topicID(1, 0)))
	b.click(choiceButton(topicID(1, 1)))
	b.agree()
	b.see("#standing", "课题1-1")
	b.signIn(student(1)).see(cardOf(topicID(0, 0)), "For 专硕 students, this teacher has 2 of 2 left")
}

func TestBackupsAreArrangedBeforeARushAndSentInOneClick(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 4, Students: 2, Capacity: 1})
	s.editRound(func(r *selection.Round) { r.Opens = time.Now().Add(30 * time.Minute) })
	b := s.signIn(student(0))
	for i := range 4 {
		b.click("#to-plan-" + teacher(i).ID)
	}
	b.click("#plan-drop-" + teacher(1).ID)
	b.click("#plan-up-" + teacher(3).ID)
	b.open("/student")
	b.see("#to-plan-"+teacher(3).ID, "Plan 2")
	b.look("plan")

	s.editRound(func(r *selection.Round) { r.Opens = time.Now().Add(-time.Minute) })
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(1), storetest.Teacher(0)))
	b.pollNow()
	b.doubleTap("#send-plan")
	b.see("#notice", "Your earlier choices were full. You got a seat with 导师3 (T0003)")
	b.seeState(selection.Selected)
	s.wantRecord(student(0), selection.Selected, teacher(3))
	s.wantCount(1, decisions+" AND student_id = ?", student(0).ID)
}

func TestTopicsFitInChineseAndShowTextAsText(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 2, Students: 1, Capacity: 6, Topics: 1, TopicCapacity: 1, Quotas: []selection.Quota{{Type: "学硕", Capacity: 4}}})
	s.editRound(func(r *selection.Round) { r.Opens = time.Now().Add(30 * time.Minute) })
	long := markup + strings.Repeat("W", 60) + strings.Repeat("名", 60)
	s.update(func(tx *store.Tx) error {
		return tx.AddTopics([]selection.Topic{
			{ID: "A1", Teacher: storetest.Teacher(0), Title: "基于图神经网络的城市交通流量预测研究", Description: "用路网的拓扑结构改进短时预测。\n需要 Python 基础。", Majors: []string{"软件工程"}, Status: selection.TopicApproved, Capacity: 2},
			{ID: `"><b>&`, Teacher: storetest.Teacher(1), Title: long, Description: strings.Repeat(long, 20), Status: selection.TopicApproved, Capacity: 1},
		})
	})
	b := s.signIn(student(0))
	b.open("/student?lang=zh")
	b.click("#to-plan-A1")
	b.click("#offers li:nth-child(3) .to-plan")
	b.see("#planned", markup)
	b.look("topics")
	for name, heading := range map[string]string{"topic": "#about-A1", "overlong-topic": "#offers li:nth-child(3) .link"} {
		b.click(heading)
		b.see("#details", "学硕")
		b.look(name)
		b.click("#close-details")
	}
}
