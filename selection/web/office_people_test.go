package web_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

func TestOfficeSwapsBarsAllowsAndRestores(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 2, Students: 2, Capacity: 2, Topics: 2, TopicCapacity: 1})
	for i := range 2 {
		s.asOffice(office.Assign{Student: storetest.Student(i), Teacher: storetest.Teacher(i), Topic: storetest.Topic(i, 0).Topic, Reason: "agreed"})
	}
	s.update(func(tx *store.Tx) error { return tx.SetStatement(storetest.Student(0), "I like <b>graphs</b>.") })
	o := &unluckyOffice{tab: s.signIn(selection.Office)}
	with := func(form string, fields ...string) func() {
		return func() {
			for i := 0; i < len(fields); i += 2 {
				o.fill(form+" [name="+fields[i]+"]", fields[i+1])
			}
			o.fill(form+" [name=reason]", "asked")
		}
	}
	o.openPerson(student(0))
	o.see("#details", "I like <b>graphs</b>.")
	o.step("#swap", with("#swap", "other", student(1).ID), "Swap the seats", "Swapped")
	s.wantRecord(student(0), selection.Confirmed, teacher(1))
	o.look("student")
	o.click("[name=bar]")
	o.step("#unassign", with("#unassign"), "Take back", "Took back")
	o.see("#details", "Declined by")
	o.step("#allow", with("#allow"), "Let", "学生0")
	o.until(`!document.querySelector("#allow")`)
	o.step("#remove", with("#remove"), "Remove", "Removed")
	o.step("#restore", with("#restore"), "Bring", "Brought")
	s.wantCount(0, "student WHERE removed")

	o.openPerson(teacher(0))
	o.see("#students", "学生1")
	o.step("#capacity", with("#capacity", "limit", "topic:"+string(storetest.Topic(0, 0).Topic), "capacity", "2"), "Change the capacity of the topic", "Changed")
	s.wantCount(1, "topic WHERE capacity = 2 AND remain = 1")
	o.open("/office/rosters")
	o.step("#import", func() { o.upload("#file-students", "id,name,type", "N1,Nia,专硕") }, "Import rosters", "Import rosters")
	o.openPerson(teacher(0))
	o.step("#capacity", with("#capacity", "limit", "type:专硕", "capacity", "1"), "Set the quota", "Set the quota")
	o.see("#limits", "专硕")
	o.look("teacher")
	o.open("/office")
	o.see("#quotas", "专硕")
}
