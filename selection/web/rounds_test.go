package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

// newClass is a live cohort without a round: three teachers with two seats each, and six students.
func newClass(t *testing.T, db string) *site {
	var teachers []selection.Teacher
	var students []selection.Student
	for i, name := range []string{"Ada", "Ben", "Cai"} {
		teachers = append(teachers, selection.Teacher{ID: storetest.Teacher(i), Name: name, Capacity: 2, Department: name + "'s lab", Areas: "topic " + name})
	}
	teachers[2].Majors = []string{"Physics"}
	for i, name := range []string{"Uma", "Vic", "Wen", "Xia", "Yan", "Zoe"} {
		grade := 3 + float64(i)/10
		students = append(students, selection.Student{ID: storetest.Student(i), Name: name, Major: "Physics", Grade: &grade})
	}
	students[0].Major = "Maths"
	return newSiteOf(t, db, selection.Live, teachers, students)
}

func (b *tab) createRound(mode selection.Mode) {
	b.t.Helper()
	b.open("/office/round")
	b.fill("[name=name]", "Spring")
	b.click("[name=mode][value=" + string(mode) + "]")
	b.fill("[name=closes]", time.Now().Add(48*time.Hour).Format("2006-01-02T15:04"))
	b.fill("[name=zone]", "Asia/Shanghai")
	b.takeStep("#create", "Spring")
	b.see("#round", "UTC+8")
}

func (b *tab) takeStep(form, previewSays string) {
	b.t.Helper()
	b.preview(form, previewSays)
	b.applyPreview()
}

func TestWholeRushRound(t *testing.T) {
	t.Parallel()
	s := newClass(t, sqlitePath(t))
	office := s.signIn(selection.Office)
	office.createRound(selection.Rush)

	uma := s.signIn(student(0))
	uma.see(teacherButton(teacher(2)), "Not eligible")
	uma.fill("#department", "Ben's lab")
	uma.see("#count", "1 of 3")
	uma.click(teacherButton(teacher(1)))
	uma.see("#standing", "Ben")
	uma.click("#withdraw")
	uma.agree()
	uma.seeState(selection.Init)
	uma.click(teacherButton(teacher(1)))
	uma.seeState(selection.Selected)
	uma.fill("#department", "")
	uma.click(teacherButton(teacher(0)))
	uma.agree()
	uma.see("#standing", "Ada")
	s.apply(
		storetest.ByStudent(selection.Select, storetest.Student(1), storetest.Teacher(0)),
		storetest.ByStudent(selection.Select, storetest.Student(2), storetest.Teacher(1)))

	ada := s.signIn(teacher(0))
	ada.see("#row-"+student(1).ID, "3.10")
	ada.click("#reject-" + student(1).ID)
	ada.agree()
	ada.see("#remain", "1")
	ada.click("#accept-" + student(0).ID)
	ada.agree()
	ada.see("#accepted", "1")
	ada.until(`document.querySelectorAll("[href*='/teacher/list']").length === 1 && !document.querySelector("[href*=csv]")`)
	if list := s.client(teacher(0)).get("/teacher/list?format=csv").body; !strings.Contains(list, "Uma") || strings.Contains(list, "Wen") {
		t.Errorf("the teacher's list is:\n%s", list)
	}

	office.takeStep("#close", "")
	office.takeStep("#publish", "")
	office.open("/office")
	office.see("#placed", "2")
	office.see("#audit", "Clean")
	if results := office.download(func() { office.click("#export-student-csv") }); !strings.Contains(results, "Wen,Physics,CONFIRMED,T0001") {
		t.Errorf("the export is:\n%s", results)
	}

	uma.open("/student")
	uma.see("#standing", "Your advisor is confirmed")
	uma.open("/student/history")
	uma.see(".timeline", "switched from Ben")
	uma.signIn(student(1)).see("#standing", "declined by Ada")
	uma.signIn(student(3)).see("#standing", "did not choose")
	s.wantRecord(student(0), selection.Confirmed, teacher(0))
	s.wantCount(2, "choose_record WHERE status <> 'INIT'")
}

func TestWholeRankedRound(t *testing.T) {
	t.Parallel()
	s := newClass(t, need.MySQL(t))
	office := s.signIn(selection.Office)
	office.createRound(selection.Ranked)

	vic := s.signIn(student(1))
	for i := range 3 {
		vic.click(teacherButton(teacher(i)))
		vic.see(teacherButton(teacher(i)), "Choice")
	}
	vic.click("#drop-" + teacher(0).ID)
	vic.see(teacherButton(teacher(0)), "Add to list")
	vic.click("#up-" + teacher(2).ID)
	vic.see(teacherButton(teacher(2)), "Choice 1")

	office.open("/office/rosters")
	office.upload("#file-choices", "学号,第一志愿,第二志愿", "S000000,T0000,T0001", "S000002,T0000,T0001", "S000003,T0000,T0001", "S000004,T0000,T0001")
	office.takeStep("#lists", "Spring")
	ada := s.signIn(teacher(0))
	ada.see("#nobody", "until the deadline")
	office.open("/office/round")
	office.takeStep("#close", "")

	ada.open("/teacher")
	ada.click("#tick-all")
	ada.click("#accept-ticked")
	ada.agree()
	ada.see("#notice", "too few seats")
	ada.until(`!("deciding" in document.body.dataset)`) // a click is lost if its row is being redrawn
	ada.click("#tick-" + student(0).ID)
	ada.click("#tick-" + student(2).ID)
	ada.click("#accept-ticked")
	ada.agree()
	ada.see("#accepted", "2")

	office.takeStep("#advance", "Vic")
	office.click("[name=fill]")
	office.takeStep("#place", "Zoe")
	vic.open("/student")
	vic.see("#standing", "once the office publishes")
	office.takeStep("#publish", "")
	vic.open("/student")
	vic.see("#standing", "Cai")
	s.wantRecord(student(0), selection.Confirmed, teacher(1))
	s.wantCount(6, "choose_record WHERE status = 'CONFIRMED'")
}

func TestOfficeMakesExceptions(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	b := s.signIn(selection.Office)
	b.open("/office/people?q=学生2")
	b.click(".people a")
	b.fill("#assign [name=teacher]", teacher(1).ID)
	b.fill("#assign [name=reason]", "joint project")
	b.preview("#assign", "导师1")
	b.doubleTap("#sheet [data-stamp]")
	b.see("#done", "")
	b.closeAndReload()
	b.see(".timeline", "joint project")
	s.wantCount(1, "journal WHERE action = 'assign' AND actor_id = 'office' AND reason = 'joint project'")

	c := s.client(selection.Office)
	for _, step := range []struct{ path, form, leaves string }{
		{"/office/capacity", "id=T0001&capacity=5", "teacher WHERE capacity = 5 AND remain = 4"},
		{"/office/unassign", "id=S000002", "teacher WHERE remain = 5"},
		{"/office/remove", "id=S000002&role=student", "student WHERE removed"},
		{"/office/remove", "id=T0001&role=teacher", "teacher WHERE removed"},
		{"/office/round/edit", "closes=2099-01-01T08:00&zone=Asia/Shanghai", "selection_round WHERE closes = 4070908800000000"},
		{"/office/round/cancel", "", "selection_round WHERE status = 'cancelled'"},
	} {
		form := c.stamped(step.path, step.form+"&reason=asked")
		s.wantCount(0, step.leaves)
		if first, again := c.post(step.path, form), c.post(step.path, form); first.status != http.StatusOK || again.status != http.StatusConflict {
			t.Errorf("%s is answered %d and then %d:\n%s", step.path, first.status, again.status, first.body)
		}
		s.wantCount(1, step.leaves)
	}
}

func TestStepIsRefusedIfTheDataChangedSinceItsPreview(t *testing.T) {
	t.Parallel()
	s := newSite(t, small)
	s.apply(storetest.ByStudent(selection.Select, storetest.Student(0), storetest.Teacher(0)))
	s.closeRound()
	c := s.client(selection.Office)
	form := c.stamped("/office/round/publish", "")
	s.apply(storetest.ByTeacher(selection.Reject, storetest.Teacher(0), storetest.Student(0)))
	if got := c.post("/office/round/publish", form); !strings.Contains(got.body, "changed since the preview") {
		t.Errorf("the answer is %d:\n%s", got.status, got.body)
	}
	s.wantCount(0, "selection_round WHERE status = 'published'")
}
