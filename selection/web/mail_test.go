package web_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/mailtest"
	"github.com/duoselect/duoselect/testenv/must"
)

func TestTheOfficeMailsCodesAndRemindersAndSeesWhatFailed(t *testing.T) {
	server, db := mailtest.NewStandIn(t), sqlitePath(t)
	s := serve(t, db, storetest.NewWithAddresses(t, db, storetest.Cohort{Teachers: 1, Students: 3, Capacity: 3}),
		"--smtp", "smtp://"+server.Addr, "--mail-from", "office@example.edu", "--public-url", "https://select.example.edu", "--title", "计算机学院")
	storetest.Exec(t, storetest.SQL(t, db), "UPDATE student SET email = '' WHERE id = ?", student(2).ID)
	server.Follow(func(command string) string {
		if strings.HasPrefix(command, "RCPT TO:<"+student(1).ID) {
			return "550 5.1.1 User unknown " + markup
		}
		return ""
	})
	s.client(student(0)).get("/student", "Accept-Language", "zh-CN")
	must.Eventually(t, "the reader's language is kept", func() bool {
		return storetest.Count(t, storetest.SQL(t, db), "SELECT COUNT(*) FROM reader_language") == 1
	})

	b := s.signIn(selection.Office)
	b.open("/office/mail?lang=en")
	b.preview("#remind", "People with no address, who get no mail: 1")
	b.look("preview")
	b.applyPreview()
	b.see("#troubled", "knows no such mailbox")
	b.see("#mail-sent", "1")
	if got := server.Messages()[0]; got.Subject != "[计算机学院] 教务办公室的提醒" || !strings.Contains(got.Text, "https://select.example.edu/") {
		t.Errorf("the reminder is %+v", got)
	}
	for _, lang := range []string{"zh", "en"} {
		b.open("/office/mail?lang=" + lang)
		b.look("failed")
	}

	server.Follow(nil)
	b.preview("#troubled > form[method=post]", "Send again")
	b.applyPreview()
	b.see("#mail-sent", "2")
	b.preview("#remind", "nobody to write to")
	b.click("#sheet [data-close]")

	b.click("#mail-codes [value=named]")
	b.fill("#mail-codes [name=ids]", student(0).ID)
	b.preview("#mail-codes", "Codes that will stop working")
	b.see("#holders", "学生0 (S000000)")
	b.applyPreview()
	b.see("#mail-sent", "3")
	s.codes[student(0)] = regexp.MustCompile(`\w{4}-\w{4}-\w{4}`).FindString(server.Messages()[2].Text)
	s.client(student(0)) // signs in with the mailed code
	b.open("/office/log")
	b.see("main", "had access codes mailed: students 1")
}

func TestTheMailPageSaysWhenNothingIsSent(t *testing.T) {
	for kind, says := range map[selection.Kind]string{selection.Live: "not set up", selection.Rehearsal: "mails nobody"} {
		office := newSite(t, storetest.Cohort{Teachers: 1, Students: 1, Capacity: 1, Kind: kind}).client(selection.Office)
		if page := office.get("/office/mail").body; !strings.Contains(page, says) || strings.Contains(page, `id="remind"`) {
			t.Errorf("%s: the page does not say %q, or offers reminders", kind, says)
		}
	}
}
