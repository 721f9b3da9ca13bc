package server_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestRacingAcceptancesOfOneTopicSeatOneAndTellTheRest(t *testing.T) {
	const applicants = 8
	cohort := storetest.Cohort{Teachers: 1, Students: applicants, Capacity: 5, Topics: 2, TopicCapacity: 1, Mode: selection.Apply}
	need.Databases(t, func(t *testing.T, url string) {
		p := &pair{site: newSite(t, url, "", cohort)}
		p.nodes = [2]*node{p.serve("--rate-limit=off"), p.serve("--rate-limit=off", "--strategy=optimistic")}
		students, teacher := p.newStudents(applicants), p.nodes[0].teacher(0)
		applying := everyone(students, func(u user) intent { return u.intend(selection.Select, api.Decision{Topic: "P0000-0"}) })
		expectCodes(t, race(applying...), map[selection.Code]int{selection.OK: applicants})
		if page := decode[api.Applicants](t, teacher.get("applicants")); page.Total != applicants {
			t.Errorf("the teacher sees %+v", page)
		}

		accepting := atOnce(applicants, func(i int) intent { return teacher.on(p.nodes[i%2]).judges(selection.Confirm, i) })
		expectCodes(t, race(accepting...), map[selection.Code]int{selection.OK: 1, selection.Full: applicants - 1})
		p.expectSeats(0, 1)
		for _, student := range students {
			me := decode[api.Me](t, student.get("me"))
			if me.State == selection.Confirmed {
				continue
			}
			student.intend(selection.Switch, api.Decision{From: "P0000-0", To: "P0000-1"}).expect(selection.OK)
			if after := decode[api.Me](t, student.get("me")); me.Full != selection.TopicLimit || after.Full != "" || after.State != selection.Selecting {
				t.Errorf("the student sees %+v, and then %+v", me, after)
			}
		}
	})
}
