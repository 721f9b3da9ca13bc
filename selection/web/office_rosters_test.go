package web_test

import (
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

func TestRostersComeWithTopicsQuotasAndOneCapacityForAll(t *testing.T) {
	t.Parallel()
	s := newEmptySite(t)
	b := s.signIn(selection.Office)
	b.open("/office/rosters")
	b.upload("#file-teachers", "工号,姓名,名额", "007,陈静,", "008,周明,5")
	b.upload("#file-students", "学号,姓名,学生类别", "001,赵一,学硕", "002,钱二,专硕")
	b.upload("#file-topics", "课题编号,导师工号,课题名称,名额", "K1,007,图的着色,2")
	b.upload("#file-quotas", "工号,学生类别,名额", "008,学硕,1")
	b.fill("[name=capacity]", "1000001")
	b.preview("#import", "must be a whole number from 0")
	b.click("#sheet [data-close]")
	b.fill("[name=capacity]", "3")
	b.preview("#import", "图的着色")
	b.see("#sheet .tally", "Quotas")
	b.look("preview")
	b.applyPreview()
	s.wantCount(2, "teacher WHERE (id = '007' AND capacity = 3) OR (id = '008' AND capacity = 5)")
	s.wantCount(1, "topic WHERE id = 'K1' AND teacher_id = '007' AND capacity = 2 AND status = 'approved'")
	b.open("/office")
	b.see("#quotas", "周明 008 · 学硕")

	b.open("/office/person?role=teacher&id=008")
	b.fill("#capacity [name=capacity]", "4")
	b.fill("#capacity [name=reason]", "on leave")
	b.takeStep("#capacity", "周明")
	b.open("/office/rosters")
	b.upload("#file-teachers", "工号,姓名,名额", "008,周明,6")
	b.preview("#import", "This is a preview")
	b.see("#sheet .callout", "Also undo the office's removals and capacities")
	b.click("#sheet [data-close]")
	b.click("[name=override]")
	b.takeStep("#import", "4 → 6")
	s.wantCount(1, "teacher WHERE id = '008' AND capacity = 6")
}

func TestASurveysListsAreReadAsTheFormSays(t *testing.T) {
	t.Parallel()
	s := newSite(t, storetest.Cohort{Teachers: 2, Students: 2, Capacity: 2, Mode: selection.Ranked})
	s.apply(fileList(storetest.Student(0), storetest.Teacher(0)))
	o := &unluckyOffice{tab: s.signIn(selection.Office)}
	o.open("/office/rosters")
	o.upload("#file-choices", "学号,Advisors [T0000],Advisors [T0001]", "S000000,1,2", "S000001,2,1")
	o.upload("#file-rankings", "工号,学号,排名", "T0000,S000001,1")
	o.preview("#lists", "First choice in a column for each teacher or topic")
	o.click("#sheet [data-close]")
	o.fill("[name=best]", "highest")
	o.preview("#lists", "Replace lists that are already on file")
	o.click("#sheet [data-close]")
	o.click("[name=replace]")
	o.step("#lists", func() {}, "Import lists", "Import lists")
	s.wantRecord(student(0), selection.Selecting, teacher(1))
	s.wantRecord(student(1), selection.Selecting, teacher(0))
	s.closeRound()
	o.signIn(teacher(0)).open("/teacher?show=ranking")
	o.seeRows(1, 0)
}
