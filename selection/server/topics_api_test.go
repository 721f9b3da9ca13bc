package server_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

var withTopics = storetest.Cohort{Teachers: 2, Students: 3, Capacity: 2, Topics: 2, TopicCapacity: 1, Quotas: []selection.Quota{{Type: "学硕", Capacity: 2}}}

func TestDecisionsByTopic(t *testing.T) {
	s := sqliteSite(t, withTopics)
	n := s.serve("--rate-limit=off")
	student, teacher := n.student(0), n.teacher(0)
	for _, bad := range []struct{ body, says string }{
		{`{"teacher_id":"T0000"}`, "by topic"},
		{`{"teacher_id":"T0001","topic_id":"P0000-0"}`, "no topic of the teacher"},
		{`{"topic_id":"P0000-0","backups":["P0000-0"]}`, "backups is repeated"},
		{`{"topic_id":"P0000-0","backups":["1","2","3","4","5","6","7","8","9","10"]}`, "at most 9"},
	} {
		if r := student.intend(selection.Select, bad.body).expect(selection.BadRequest); !strings.Contains(r.Message, bad.says) {
			t.Errorf("%s is told %q", bad.body, r.Message)
		}
	}
	if r := student.intend(selection.Select, `{"topic_id":"P0000-0","backups":["new"]}`).expect(selection.UnknownTopic); r.Choice != "new" {
		t.Errorf("got %s", r.body)
	}
	// A topic that is made while the server runs can be chosen at once.
	storetest.Exec(t, s.sql, "INSERT INTO topic (id, teacher_id, capacity, remain) VALUES ('new', 'T0001', 1, 1)")
	student.intend(selection.Select, api.Decision{Topic: "new"}).expect(selection.OK)
	if r := student.intend(selection.Switch, api.Decision{From: "new", To: "P0000-0"}).expect(selection.OK); r.Teacher != "T0000" || r.Topic != "P0000-0" {
		t.Errorf("got %s", r.body)
	}
	me, page := decode[api.Me](t, student.get("me")), decode[api.Applicants](t, teacher.get("applicants"))
	if me.Topic != "P0000-0" || me.Type != "学硕" || page.Applicants[0].Topic != "P0000-0" || decode[api.Round](t, student.get("round")).By != "topic" {
		t.Errorf("the student sees %+v, and the teacher %+v", me, page)
	}

	teacher.judges(selection.Reject, 0).expect(selection.OK)
	again := student.intend(selection.Select, api.Decision{Topic: "P0000-1", Backups: []string{"P0000-0"}})
	refused := again.expect(selection.NotEligible)
	if refused.Cause != selection.CauseRejected || refused.Choice != "P0000-0" {
		t.Errorf("got %s", refused.body)
	}
	if r := teacher.judges(selection.Undo, 0).expect(selection.OK); r.State != selection.Selected || s.count("SELECT remain FROM topic WHERE id = 'P0000-0'") != 0 {
		t.Errorf("got %s", r.body)
	}
	if replay := again.on(s.serve()).settle(); !replay.replayed() || !bytes.Equal(replay.body, refused.body) {
		t.Errorf("got %s, and then %s", refused.body, replay.body)
	}
	student.intend(selection.Withdraw, api.Decision{Topic: "P0000-0"}).expect(selection.OK)
	s.run("reconcile")
}

func TestListsOfTopicsAndSealedQuotas(t *testing.T) {
	cohort := withTopics
	cohort.Mode = selection.Ranked
	s := sqliteSite(t, cohort)
	storetest.Exec(t, s.sql, "UPDATE selection_round SET min_choices = 2, max_per_teacher = 1, hide_grades = TRUE")
	storetest.Exec(t, s.sql, "UPDATE student SET grade = 3.5")
	n := s.serve("--rate-limit=off")
	student, teacher := n.student(0), n.teacher(1)
	list := func(ids ...selection.TopicID) intent {
		return student.intend(selection.Choose, api.Decision{Topics: ids})
	}
	if r := list("P0000-0", "P0000-1").expect(selection.BadRequest); r.Choice != "P0000-1" || r.Cause != selection.CausePerTeacher {
		t.Errorf("got %s", r.body)
	}
	if list("P0000-0").expect(selection.OK); !decode[api.Me](t, student.get("me")).Incomplete {
		t.Error("a list of one is not shown as incomplete")
	}
	list("P0000-0", "P0001-1").expect(selection.OK)

	s.run("round", "close")
	s.run("round", "advance", "--yes")
	if page := decode[api.Applicants](t, teacher.get("applicants")); page.Total != 1 || page.Applicants[0].Rank != 2 || page.Applicants[0].Grade != nil {
		t.Errorf("the teacher sees %+v", page)
	}
	teacher.judges(selection.Confirm, 0).expect(selection.OK)
	fresh := student.on(s.serve())
	me, round := decode[api.Me](t, fresh.get("me")), decode[api.Round](t, fresh.get("round"))
	if me.Topic != "P0000-0" || !slices.Equal(me.Topics, []selection.TopicID{"P0000-0", "P0001-1"}) || me.Incomplete || round.Pass != 2 || round.PassSince == nil {
		t.Errorf("the student sees %+v in %+v", me, round)
	}
	shown, own := decode[api.Teachers](t, fresh.get("teachers")).Teachers[1].Quotas[0], decode[api.Me](t, teacher.get("me")).Quotas[0]
	if shown.Remain != 2 || own.Remain != 1 {
		t.Errorf("students see %+v, and the teacher %+v", shown, own)
	}
}
