package web_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

// mishap is what befalls the reply to a step that the office has confirmed.
type mishap int

const (
	replyLost mishap = iota
	pageReloaded
	requestLost
)

// unluckyOffice is an office none of whose confirmed steps gets its reply. The mishaps take turns.
type unluckyOffice struct {
	*tab
	turn int
}

// step confirms a form until its step is made, and checks that the page says what became of each try.
func (o *unluckyOffice) step(form string, fill func(), asks, done string) {
	o.t.Helper()
	for made := false; !made; o.turn++ {
		what := mishap(o.turn % 3)
		made = what != requestLost
		fill()
		o.preview(form, asks)
		o.script(`const send = fetch, [reaches, reloads] = [%t, %t];
			window.before = true;
			window.fetch = async (address, options) => {
				if (!options.body?.has("stamp")) return send(address, options);
				window.fetch = send;
				if (reaches) await send(address, options);
				if (reloads) return new Promise(() => location.reload());
				throw new TypeError("lost");
			}`, made, what == pageReloaded)
		o.click("#sheet [data-stamp]")
		if !made {
			o.see("#notice", "was not made, and nothing has changed: "+asks)
			o.click("#notice-close")
		}
	}
	o.until(`!window.before`)
	o.see("#notice", "the step was made. "+done)
	o.click("#notice-close")
}

func (o *unluckyOffice) openPerson(who selection.Actor) {
	o.open("/office/person?role=" + string(who.Role) + "&id=" + who.ID)
}

func TestTheOfficesWholeRound(t *testing.T) {
	t.Parallel()
	for _, mode := range []selection.Mode{selection.Rush, selection.Apply, selection.Ranked} {
		for by, topics := range map[string]int{"teacher": 0, "topic": 2} {
			t.Run(string(mode)+"-by-"+by, func(t *testing.T) {
				t.Parallel()
				cohort := storetest.Cohort{Teachers: 3, Students: 4, Capacity: 1, Topics: topics, TopicCapacity: 1}
				o := &unluckyOffice{turn: len(mode) + topics}
				if mode == selection.Ranked && topics > 0 {
					o.tab = onTwoServers(t, cohort)
				} else {
					o.tab = newSite(t, cohort).newTab()
				}
				o.asOffice(office.CancelRound{Reason: "the test makes its own"})
				o.signIn(selection.Office)
				o.playRound(mode, topics > 0)
			})
		}
	}
}

func (o *unluckyOffice) playRound(mode selection.Mode, byTopic bool) {
	nothing := func() {}
	o.open("/office/round")
	o.step("#create", func() {
		o.fill("[name=name]", "Spring")
		o.click("[name=mode][value=" + string(mode) + "]")
		o.fill("[name=closes]", time.Now().Add(48*time.Hour).Format("2006-01-02T15:04"))
		if mode == selection.Ranked {
			o.fill("[name=min-choices]", "2")
		}
		o.look("create")
	}, "Create the round", "Created the round")
	o.wantCount(1, "selection_round WHERE name = 'Spring' AND mode = ? AND by_topic = ?", string(mode), byTopic)
	o.studentsChoose(mode, byTopic)
	o.step("#close", nothing, "Close the round", "Closed the round")
	if mode == selection.Ranked {
		o.see("#pass", "Pass 1")
		o.step("#advance", nothing, "Begin pass 2", "Began pass 2")
		o.see("#pass", "Pass 2")
		o.wantCount(1, "selection_round WHERE advances = 1")
	}
	o.step("#place", func() { o.script(`document.querySelector("[name=fill]").checked = true`) }, "Place", "Placed")
	o.see("#pass", "A placement has been applied")
	o.see("#steps", "stable placement")
	o.look("round")

	o.openPerson(student(3))
	o.step("#assign", func() {
		o.fill("#assign [name=teacher]", teacher(0).ID)
		if topic := string(storetest.Topic(0, 0).Topic); byTopic {
			o.until(`document.querySelector("[name=topic] [value='%s']")`, topic)
			o.fill("[name=topic]", topic)
		}
		o.script(`document.querySelector("[name=add-seat]").checked = true`)
		o.fill("#assign [name=reason]", "agreed")
	}, "Add a seat", "Assigned")
	o.open("/office/round")
	o.step("#publish", nothing, "Publish the round", "Published the round")
	o.open("/office")
	o.see("#placed", "4")
	o.see("#audit", "Clean")
	o.look("overview")
	if file := o.download(func() { o.click("#export-student-csv") }); strings.Count(file, "导师0") != 2 {
		o.t.Errorf("the export is:\n%s", file)
	}
}

// studentsChoose has three of the four students each ask for another teacher.
func (s *site) studentsChoose(mode selection.Mode, byTopic bool) {
	choice := studentsRound{byTopic: byTopic}.choice
	for i := range 3 {
		cmd := storetest.ByStudent(selection.Select, storetest.Student(i), "")
		if mode == selection.Ranked {
			cmd.Action, cmd.Choices = selection.Choose, []selection.Choice{choice(i), choice((i + 1) % 3)}
		} else {
			cmd.Teacher, cmd.Topic = choice(i).Teacher, choice(i).Topic
		}
		s.apply(cmd)
	}
}

func TestAStepThatArrivesAfterItWasToldAsNotMadeIsRefused(t *testing.T) {
	t.Parallel()
	s, meddle := newSite(t, small).behindProxy("/office/round/close")
	b := s.signIn(selection.Office)
	b.open("/office/round")
	b.preview("#close", "Close the round")
	held, release, late := make(chan struct{}), make(chan struct{}), make(chan *httptest.ResponseRecorder)
	meddle(func(_ http.ResponseWriter, r *http.Request, server http.Handler) {
		body, _ := io.ReadAll(r.Body)
		r = r.WithContext(t.Context())
		r.Body = io.NopCloser(bytes.NewReader(body))
		close(held)
		select {
		case <-release:
			reply := httptest.NewRecorder()
			server.ServeHTTP(reply, r)
			late <- reply
		case <-t.Context().Done():
		}
	})
	b.click("#sheet [data-stamp]")
	<-held
	b.open("/office/round")
	b.see("#notice", "was not made")
	close(release)
	if reply := <-late; reply.Code != http.StatusConflict {
		t.Errorf("the late step is answered %d: %s", reply.Code, reply.Body)
	}
	s.wantCount(0, "selection_round WHERE status = 'closed'")
}
