package mail

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestARushIsToldFromFirstAnswerToResults(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		f := mailing(t, url, small)
		f.apply(selects(s0, t0), selects(s1, t0))
		f.want(f.deliver(false))
		f.want(f.deliver(true), to(t0, selection.MailDigest, "waiting for your answer: 2", "学生0", "学生1", f.Link))

		f.apply(storetest.ByTeacher(selection.Confirm, t0, s0), storetest.ByTeacher(selection.Reject, t0, s1))
		f.want(f.deliver(true), to(s0, selection.MailAccepted, "Your advisor is now 导师0"), to(s1, selection.MailRejected, "no advisor", "You can choose until"))

		f.take(office.Assign{Student: s1, Teacher: t1, Reason: "a private reason"})
		changed := f.deliver(true)
		f.want(changed, to(s1, selection.MailChanged, "assigned", "导师1"), to(t1, selection.MailAssigned, "学生1"))
		if strings.Contains(changed[0].Text+changed[1].Text, "private") {
			t.Error("the office's reason was mailed")
		}

		f.take(office.CloseRound{}, office.PublishRound{})
		f.want(f.deliver(true), to(s0, selection.MailPublished, "导师0"), to(s1, selection.MailPublished, "导师1"), to(s2, selection.MailPublished, "no advisor"),
			to(t0, selection.MailPublished, "学生0"), to(t1, selection.MailPublished, "学生1"))

		// A second round concerns only those whom the first left without a seat.
		f.take(office.CreateRound{Name: "second", Mode: selection.Rush, Opens: "now", Closes: time.Now().Add(time.Hour).Format(time.RFC3339)})
		f.apply(selects(s2, t1))
		f.take(office.CloseRound{}, office.PublishRound{})
		f.want(f.deliver(true), to(s2, selection.MailPublished, "second", "导师1"), to(t1, selection.MailPublished, "学生1", "学生2"))
		f.want(f.deliver(true))
	})
}

func TestNothingSealedIsMailed(t *testing.T) {
	ends := map[string]struct {
		step office.Step
		mail []expected
	}{
		"published": {office.PublishRound{}, []expected{
			to(s0, selection.MailPublished, "导师0"), to(s1, selection.MailPublished, "no advisor"), to(s2, selection.MailPublished, "导师1"),
			to(t0, selection.MailPublished, "学生0"), to(t1, selection.MailPublished, "学生2"),
		}},
		"cancelled": {office.CancelRound{Reason: "a mistake"}, []expected{
			to(s0, selection.MailCancelled, "no advisor"), to(s1, selection.MailCancelled, "no advisor"),
			to(s2, selection.MailCancelled, "导师1"), // the office's assignment outlives the round
		}},
	}
	for name, end := range ends {
		for when, running := range map[string]bool{"read meanwhile": true, "read afterwards": false} {
			t.Run(name+"/"+when, func(t *testing.T) {
				f := mailing(t, sqlitePath(t), storetest.Cohort{Teachers: 2, Students: 3, Capacity: 2, Mode: selection.Ranked})
				f.apply(lists(s0, t0), lists(s1, t0, t1), lists(s2, t0))
				if running {
					f.want(f.deliver(true))
				}
				f.take(office.CloseRound{})
				f.apply(storetest.ByTeacher(selection.Confirm, t0, s0), storetest.ByTeacher(selection.Reject, t0, s1))
				f.take(office.Assign{Student: s2, Teacher: t1, Reason: "agreed"}, office.AdvanceRound{})
				if running {
					digest := f.deliver(true)
					if f.want(digest, to(t1, selection.MailDigest, "waiting for your answer: 1")); strings.Contains(digest[0].Text, "学生") {
						t.Errorf("a sealed round's digest names a student: %s", digest[0].Text)
					}
				}
				f.take(end.step)
				f.want(f.deliver(true), end.mail...)

				f.take(office.Unassign{Student: s2, Reason: "left"})
				f.want(f.deliver(true), to(s2, selection.MailChanged, "no advisor"), to(t1, selection.MailAssigned))
			})
		}
	}
}

func TestALateMailTellsNothingOfARoundSealedSince(t *testing.T) {
	f := mailing(t, sqlitePath(t), storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1})
	f.take(office.CloseRound{}, office.PublishRound{})
	must.Succeed(t, f.follow(t.Context(), false))
	f.take(office.CreateRound{Name: "second", Mode: selection.Ranked, Opens: "now", Closes: time.Now().Add(time.Hour).Format(time.RFC3339)})
	f.apply(lists(s0, t0))
	f.take(office.CloseRound{})
	f.apply(storetest.ByTeacher(selection.Confirm, t0, s0))
	late := f.deliver(true)
	if f.want(late, to(s0, selection.MailPublished, "Your list is on file")); strings.Contains(late[0].Text, "导师0") {
		t.Errorf("the mail names the sealed teacher: %s", late[0].Text)
	}
}

func TestAnApplicantIsToldOnceThatTheTeacherIsFull(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		f := mailing(t, url, storetest.Cohort{Teachers: 2, Students: 4, Capacity: 1, Mode: selection.Apply})
		s3 := storetest.Student(3)
		f.apply(selects(s0, t0), selects(s1, t0), selects(s2, t0), selects(s3, t1), storetest.ByTeacher(selection.Confirm, t0, s0))
		must.Succeed(t, f.follow(t.Context(), false))
		f.apply(storetest.ByStudent(selection.Withdraw, s2, t0)) // before their mail's turn
		f.want(f.deliver(false), to(s0, selection.MailAccepted), to(s1, selection.MailFull, "may switch", "导师0"))
		f.apply(storetest.ByTeacher(selection.Reject, t1, s3))
		f.want(f.deliver(true), to(s3, selection.MailRejected))
		f.apply(storetest.ByTeacher(selection.Undo, t0, s0))
		f.want(f.deliver(false), to(s0, selection.MailChanged, "Your application is now with 导师0"))
	})
}

func TestATeacherGetsOneDigestInFourHours(t *testing.T) {
	f := mailing(t, sqlitePath(t), storetest.Cohort{Teachers: 1, Students: 3, Capacity: 3})
	f.apply(selects(s0, t0))
	f.ahead = time.Minute
	f.want(f.deliver(true), to(t0, selection.MailDigest, "answer: 1"))
	for _, id := range []selection.StudentID{s1, s2} {
		command := selects(id, t0)
		f.ahead += time.Minute
		command.At = f.Now()
		f.apply(command)
		f.want(f.deliver(true))
	}
	f.ahead += digestGap
	f.want(f.deliver(true), to(t0, selection.MailDigest, "answer: 3"))
	f.ahead += 2 * digestGap
	f.want(f.deliver(true))
}

func TestThePastIsNotMailed(t *testing.T) {
	f := newFaculty(t, sqlitePath(t), small)
	f.apply(selects(s0, t0), storetest.ByTeacher(selection.Confirm, t0, s0))
	f.take(office.CloseRound{}, office.PublishRound{})
	must.Succeed(t, f.Begin(t.Context()))
	f.want(f.deliver(true))

	// Nor is it when mail has been off for a while.
	f.take(office.Assign{Student: s1, Teacher: t0, Reason: "late"})
	f.ahead = 4 * 24 * time.Hour
	must.Succeed(t, f.Begin(t.Context()))
	f.want(f.deliver(true))
}

func TestARehearsalMailsNobody(t *testing.T) {
	f := mailing(t, sqlitePath(t), storetest.Cohort{Teachers: 1, Students: 2, Capacity: 2, Kind: selection.Rehearsal})
	f.apply(selects(s0, t0), selects(s1, t0), storetest.ByTeacher(selection.Confirm, t0, s0))
	for _, request := range []Request{Codes{}, Reminders{}, Retry{}} {
		if _, err := f.Desk(selection.Office).Queue(t.Context(), request, ""); !errors.Is(err, ErrRehearsal) {
			t.Errorf("%T: %v", request, err)
		}
	}
	f.want(f.deliver(true))
	f.take(office.CloseRound{}, office.PublishRound{})
	f.want(f.deliver(true))
}

func TestADecisionThatCommitsLateIsStillMailed(t *testing.T) {
	url := need.MySQL(t)
	f := mailing(t, url, small)
	f.apply(selects(s0, t0), selects(s1, t1))
	other, err := store.Open(t.Context(), url)
	must.Succeed(t, err)
	defer other.Close()
	must.Succeed(t, other.UpdateShared(t.Context(), func(tx *store.Tx) error {
		err := tx.Require(storetest.ByTeacher(selection.Confirm, t0, s0))
		f.apply(storetest.ByTeacher(selection.Confirm, t1, s1))
		f.want(f.deliver(false), to(s1, selection.MailAccepted))
		return err
	}))
	f.want(f.deliver(false), to(s0, selection.MailAccepted))
	f.want(f.deliver(false))
}

func TestRemindersReachOnlyThoseWhoOweSomething(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		f := mailing(t, url, small)
		f.apply(selects(s0, t0))
		desk := f.Desk(selection.Office)
		preview, err := desk.Preview(t.Context(), Reminders{})
		must.Succeed(t, err)
		plan, err := desk.Queue(t.Context(), Reminders{}, preview.Stamp)
		if must.Succeed(t, err); plan.Students != 2 || plan.Teachers != 1 {
			t.Errorf("queued %+v", plan.MailTotals)
		}
		if _, err := desk.Queue(t.Context(), Reminders{}, preview.Stamp); !errors.Is(err, query.ErrChanged) {
			t.Errorf("a double click gave %v", err)
		}
		f.apply(selects(s2, t1)) // before their mail's turn
		f.want(f.deliver(false), to(s1, selection.MailReminder, "You can choose until"), to(t0, selection.MailReminder, "学生0"))
		if again := f.request(Reminders{Role: selection.RoleStudent}); again.Total() != 0 || again.Skipped != 1 {
			t.Errorf("within the hour: %+v", again)
		}
	})
}

func TestMailIsInItsReadersLanguage(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		f := mailing(t, url, small)
		f.Lang = ""
		for _, lang := range []selection.Lang{selection.English, selection.Chinese} {
			f.NoteLanguage(student(s0), lang)
			f.NoteLanguage(student(s1), selection.English)
			must.Succeed(t, f.saveLanguages(t.Context()))
		}
		f.request(Reminders{})
		subjects := map[string]string{}
		for _, m := range f.deliver(false) {
			subjects[m.To] = m.Subject
		}
		for id, want := range map[selection.StudentID]string{
			s0: "] 教务办公室的提醒", s1: "[Thesis advisor selection] A reminder from the office", s2: "] 教务办公室的提醒 / A reminder from the office",
		} {
			if got := subjects[storetest.Address(id)]; !strings.HasSuffix(got, want) {
				t.Errorf("%s got %q, want %q", id, got, want)
			}
		}
	})
}
