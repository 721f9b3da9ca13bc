package web_test

import (
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
)

// teachersRound is the page of the first of two teachers, who have two seats each.
type teachersRound struct{ studentsRound }

func (r teachersRound) asks(students ...int) {
	for _, i := range students {
		cmd := storetest.ByStudent(selection.Select, storetest.Student(i), storetest.Teacher(0))
		cmd.Topic = r.choice(0).Topic
		r.apply(cmd)
	}
}

func (r teachersRound) lists(i int, teachers ...int) {
	cmd := fileList(storetest.Student(i))
	for _, teacher := range teachers {
		cmd.Choices = append(cmd.Choices, r.choice(teacher))
	}
	r.apply(cmd)
}

// answerStudent presses a student's button, agrees, and waits for the result and the list after it.
func (b *tab) answerStudent(button string, i int, says string) {
	b.t.Helper()
	b.click("#" + button + "-" + student(i).ID)
	b.see("#question", student(i).ID)
	b.agree()
	b.seeResult(says)
}

func (b *tab) seeResult(says string) {
	b.t.Helper()
	b.see("#notice", says)
	b.until(`!("deciding" in document.body.dataset)`)
}

func (b *tab) seeRows(students ...int) {
	b.t.Helper()
	ids := make([]string, len(students))
	for i, n := range students {
		ids[i] = student(n).ID
	}
	b.until(`[...document.querySelectorAll("#applicants tbody tr:not([hidden])")].map((row) => row.dataset.student).join() === %q`, strings.Join(ids, ","))
}

func TestATeachersWholeRound(t *testing.T) {
	t.Parallel()
	plays := map[selection.Mode]func(teachersRound){selection.Rush: teachersRound.rush, selection.Apply: teachersRound.applying, selection.Ranked: teachersRound.ranked}
	for mode, play := range plays {
		for by, topics := range map[string]int{"teacher": 0, "topic": 2} {
			t.Run(string(mode)+"-by-"+by, func(t *testing.T) {
				t.Parallel()
				cohort := storetest.Cohort{Teachers: 2, Students: 4, Capacity: 2, Mode: mode, Topics: topics, TopicCapacity: 2}
				r := teachersRound{studentsRound{byTopic: topics > 0}}
				if mode == selection.Ranked && r.byTopic {
					r.tab = onTwoServers(t, cohort)
				} else {
					r.tab = newSite(t, cohort).newTab()
				}
				r.update(func(tx *store.Tx) error { return tx.SetStatement(storetest.Student(1), "I like graphs.\n"+markup) })
				play(r)
				r.open("/teacher?show=accepted")
				r.see("#advice", "The round has ended")
				r.seeRows(0, 1)
				r.until(`!document.querySelector("[data-action=undo]")`)
				r.wantCount(2, "choose_record WHERE status = 'CONFIRMED' AND teacher_id = ? AND COALESCE(topic_id, '') = ?", teacher(0).ID, string(r.choice(0).Topic))
			})
		}
	}
}

func (r teachersRound) rush() {
	r.asks(0, 1)
	r.signIn(teacher(0))
	r.answerStudent("accept", 0, "Accepted: 学生0 (S000000)")
	r.answerStudent("reject", 1, "Rejected: 学生1 (S000001)")
	r.click("#show-rejected")
	r.answerStudent("undo", 1, "waits for your answer again")
	r.click("#show-waiting")
	r.seeRows(1)
	r.click("#reject-" + student(1).ID)
	r.asOffice(office.CloseRound{})
	r.publish()
	r.agree()
	r.see("#notice", "Your rejection of 学生1 (S000001)")
	r.seeResult("confirmed everyone who held one of your seats")
}

func (r teachersRound) applying() {
	r.asks(0, 1, 2)
	r.signIn(teacher(0))
	r.click("#tick-all")
	r.click("#accept-ticked")
	r.agree()
	r.seeResult("too few seats")
	r.click("#tick-" + student(1).ID)
	r.click("#accept-ticked")
	if r.byTopic {
		r.see("#question", "学生0 (S000000), 学生2 (S000002) for “课题0-0”")
	}
	r.agree()
	r.seeResult("Accepted: 学生0 (S000000), 学生2 (S000002).")
	r.see("#row-"+student(1).ID, "no seat left")
	r.click("#read-" + student(1).ID)
	r.see("#row-"+student(1).ID, "I like graphs.")
	r.look("waiting")
	r.click("#show-accepted")
	r.answerStudent("undo", 2, "waits for your answer again")
	r.look("accepted")
	r.click("#show-waiting")
	r.answerStudent("accept", 1, "Accepted: 学生1")
	r.asOffice(office.CloseRound{})
	r.publish()
}

func (r teachersRound) ranked() {
	r.lists(0, 0)
	r.lists(1, 1, 0)
	r.lists(2, 1, 0)
	r.lists(3, 0, 1)
	r.signIn(teacher(0))
	r.see("#nobody", "until the deadline")
	r.asOffice(office.CloseRound{})
	r.open("/teacher")
	r.seeRows(0, 3)
	r.answerStudent("accept", 0, "Accepted: 学生0")
	r.click("#accept-" + student(3).ID)
	r.asOffice(office.AdvanceRound{})
	r.agree()
	r.see("#notice", "Your acceptance of 学生3 (S000003)")
	r.seeResult("begun pass 2")

	r.click("#show-ranking")
	r.seeRows(0, 1, 2, 3)
	r.until(`document.querySelector(".place:enabled")`)
	r.fill("#place-"+student(2).ID, "1")
	r.fill("#place-"+student(1).ID, "1")
	r.open("/teacher?show=ranking")
	r.see("#unsaved", "Not saved")
	r.click("#save")
	r.see("#notice", "Students in order: 2")
	r.seeRows(1, 2, 0, 3)
	r.until(`!/导师1|P0001|T0001/.test(document.body.innerHTML)`)
	r.look("ranking")
	r.apply(storetest.ByTeacher(selection.Confirm, storetest.Teacher(1), storetest.Student(3)))
	r.asOffice(office.SetCapacity{Teacher: storetest.Teacher(1), Capacity: 1, Reason: "on leave"})
	r.asOffice(office.PlaceStudents{Method: selection.FromStable})
	r.publish()
}
