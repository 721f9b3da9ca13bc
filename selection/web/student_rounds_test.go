package web_test

import (
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// onTwoServers serves a cohort from MySQL, behind an HTTPS proxy that takes two servers in turn.
func onTwoServers(t *testing.T, cohort storetest.Cohort) *tab {
	db, flags := need.MySQL(t), []string{"--redis", need.Redis(t), "--trusted-proxy", "127.0.0.1"}
	s := serve(t, db, storetest.New(t, db, cohort), flags...)
	second, _ := startProgram(t, nil, append(flags, "--db", db, "--rate-limit", "1000/1s")...)
	var servers [2]*url.URL
	for i, address := range []string{s.url, second.URL} {
		var err error
		servers[i], err = url.Parse(address)
		must.Succeed(t, err)
	}
	var turn atomic.Uint32
	proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(servers[turn.Add(1)%2])
		r.SetXForwarded()
		r.Out.Host = r.In.Host
	}})
	proxy.Config.ErrorLog = log.New(t.Output(), "", 0)
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	s.url = proxy.URL
	b := s.newTab()
	_, err := chromedp.Call(b.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true}) // the proxy's is self-signed
	must.Succeed(t, err)
	return b
}

// studentsRound is one student's page, in a cohort whose three teachers have one seat each.
type studentsRound struct {
	*tab
	byTopic bool
}

func (r studentsRound) choice(i int) selection.Choice {
	if r.byTopic {
		return storetest.Topic(i, 0)
	}
	return selection.Choice{Teacher: storetest.Teacher(i)}
}

func (r studentsRound) button(i int) string { return choiceButton(r.choice(i).String()) }

func (r studentsRound) answer(action selection.Action, teacher, student int) {
	r.apply(storetest.ByTeacher(action, storetest.Teacher(teacher), storetest.Student(student)))
	r.pollNow()
}

// publish runs the command, which audits first.
func (r studentsRound) publish() {
	r.t.Helper()
	if output, err := exec.Command(need.Duoselect(r.t), "round", "publish", "--yes", "--db", r.db).CombinedOutput(); err != nil {
		r.t.Fatalf("publish: %v\n%s", err, output)
	}
}

func TestAStudentsWholeRound(t *testing.T) {
	t.Parallel()
	plays := map[selection.Mode]func(studentsRound){selection.Rush: studentsRound.rush, selection.Apply: studentsRound.applying, selection.Ranked: studentsRound.ranked}
	for mode, play := range plays {
		for by, topics := range map[string]int{"teacher": 0, "topic": 2} {
			t.Run(string(mode)+"-by-"+by, func(t *testing.T) {
				t.Parallel()
				cohort := storetest.Cohort{Teachers: 3, Students: 2, Capacity: 1, Mode: mode, Topics: topics, TopicCapacity: 1}
				r := studentsRound{byTopic: topics > 0}
				if mode == selection.Apply && r.byTopic {
					r.tab = onTwoServers(t, cohort)
				} else {
					r.tab = newSite(t, cohort).newTab()
				}
				r.signIn(student(0))
				play(r)
				r.publish()
				r.pollNow()
				r.see("#round", "Published")
				r.see("#standing", "This is final")
				r.see(r.button(2), "Your seat")
				r.wantCount(1, "choose_record WHERE status = 'CONFIRMED' AND student_id = ? AND teacher_id = ? AND COALESCE(topic_id, '') = ?",
					student(0).ID, teacher(2).ID, string(r.choice(2).Topic))
			})
		}
	}
}

func (r studentsRound) rush() {
	r.click(r.button(0))
	r.seeState(selection.Selected)
	r.click(r.button(1))
	r.agree()
	r.see("#standing h3", "导师1")
	r.answer(selection.Reject, 1, 0)
	r.see("#notice", "declined by 导师1")
	r.click(r.button(2))
	r.seeState(selection.Selected)
	r.look("seat")
	r.closeRound()
}

func (r studentsRound) applying() {
	r.click(r.button(1))
	r.see("#notice", "You applied to 导师1")
	r.click("#withdraw")
	r.agree()
	r.seeState(selection.Init)
	r.click(r.button(0))
	r.see(r.button(0), "Applied")
	r.apply(storetest.ByTopic(selection.Select, storetest.Student(1), r.choice(0)))
	r.answer(selection.Confirm, 0, 1)
	r.see("#notice", "no seat left for you here")
	r.see("#filled", "You can switch")
	r.look("filled")
	r.click(r.button(1))
	r.agree()
	r.see(r.button(1), "Applied")
	r.answer(selection.Reject, 1, 0)
	r.see("#notice", "declined by 导师1")
	r.click(r.button(2))
	r.seeState(selection.Selecting)
	r.answer(selection.Confirm, 2, 0)
	r.see("#notice", "accepted by 导师2")
	r.closeRound()
}

func (r studentsRound) ranked() {
	r.editRound(func(round *selection.Round) {
		if round.MinChoices = 2; r.byTopic {
			round.MaxPerTeacher = 1
		}
	})
	r.click(r.button(0))
	r.see("#incomplete", "1 of the 2")
	if r.byTopic {
		r.see(choiceButton(topicID(0, 1)), "Limit for one teacher")
	}
	r.look("incomplete")
	r.click(r.button(2))
	r.click(r.button(1))
	r.see(r.button(1), "Choice 3")
	r.click("#up-" + r.choice(1).String())
	r.see(r.button(1), "Choice 2")
	r.click("#drop-" + r.choice(0).String())
	r.see("#notice", "导师0 (T0000)")
	r.see(r.button(2), "Choice 2")
	r.closeRound()
	r.answer(selection.Reject, 1, 0)
	r.asOffice(office.AdvanceRound{})
	r.answer(selection.Confirm, 2, 0)
	r.see("#pass", "pass 2")
	r.see("#standing", "Your list is on file")
	r.until(`!document.querySelector("#news")`)
}
