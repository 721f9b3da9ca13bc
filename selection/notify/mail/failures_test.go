package mail

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/mailtest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestATroubledServerLosesNoMail(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(testPassword))
	for name, c := range map[string]struct {
		script mailtest.Script
		cause  selection.MailCause
	}{
		"no greeting":        {replying("", mailtest.Hang), selection.MailTimeout},
		"hangs after a mail": {replying(".", mailtest.Hang), selection.MailTimeout},
		"turns clients away": {replying("", "554 not now"), selection.MailUnreachable},
		"endless reply":      {replying("", "220-"+strings.Repeat("x", 2*maxReplyBytes)), selection.MailUnreachable},
		"wrong password":     {replying("AUTH", "535 bad "+testPassword+" "+encoded), selection.MailSignInRefused},
		"quota at MAIL":      {replying("MAIL", "550 MI:STC too many today"), selection.MailSenderRefused},
		"quota at RCPT":      {replying("RCPT", "550 RP:TRC too many today"), selection.MailAllRefused},
		"quota after a mail": {replying(".", "554 5.4.5 \xb3\xac\xb9\xfd\x1b[2J quota"), selection.MailAllRefused},
		"closing":            {replying("RCPT", "421 closing"), selection.MailSenderRefused},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := mailing(t, sqlitePath(t), storetest.Cohort{Teachers: 1, Students: 5, Capacity: 1})
			if c.cause == selection.MailTimeout {
				f.Mailer.timeout = time.Second
			}
			f.server.Follow(c.script)
			f.request(Reminders{})
			f.want(f.deliver(false))
			status := f.status()
			if reply := status.Problem.Reply; status.Problem.Cause != c.cause || status.Waiting != 5 || status.Failed != 0 ||
				strings.Contains(reply, "hunter2") || strings.Contains(reply, encoded) || strings.Contains(reply, "\x1b") {
				t.Errorf("status %+v, want the cause %s", status, c.cause)
			}
			must.Eventually(t, "every connection is closed", func() bool { return f.server.Open() == 0 })

			f.server.Follow(nil)
			f.Mailer.timeout, f.ahead = time.Minute, 10*time.Minute
			if got, status := f.deliver(false), f.status(); len(got) != 5 || status.Sent != 5 || status.Problem.Cause != "" || len(status.Troubled) != 0 {
				t.Errorf("after recovery %d arrived, and the status is %+v", len(got), status)
			}
		})
	}
}

func TestASessionThatTheServerEndsIsBegunAgain(t *testing.T) {
	f := mailing(t, sqlitePath(t), small)
	mails := 0
	f.server.Follow(func(command string) string {
		if command == "" {
			mails = 0
		} else if strings.HasPrefix(command, "MAIL") {
			if mails++; mails > 1 {
				return "451 one mail for each connection"
			}
		}
		return ""
	})
	f.request(Reminders{})
	if got := f.deliver(false); len(got) != 3 {
		t.Errorf("%d of 3 arrived", len(got))
	}
}

func TestTheOfficeSeesWhatFailedAndSendsItAgain(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		f := mailing(t, url, storetest.Cohort{Teachers: 1, Students: 5, Capacity: 5})
		s3, s4 := storetest.Student(3), storetest.Student(4)
		f.exec("UPDATE student SET email = '' WHERE id = ?", s0)
		f.exec("UPDATE student SET email = ? WHERE id = ?", "a@example.edu\r\nBcc: b@example.edu", s1)
		f.exec("UPDATE student SET name = ? WHERE id = ?", "李\r\nBcc: b@example.edu\r\n.\r\n四", s4)
		f.Title = "学院\r\nBcc: b@example.edu"
		f.server.Follow(func(command string) string {
			return replying("RCPT TO:<"+string(s2), "550 5.1.1 User unknown")(command) + replying("RCPT TO:<"+string(s3), "550 rejected by policy")(command)
		})
		for _, id := range []selection.StudentID{s0, s1, s2, s3, s4} {
			f.apply(selects(id, t0), storetest.ByTeacher(selection.Confirm, t0, id))
		}
		got := f.deliver(false)
		if f.want(got, to(s4, selection.MailAccepted, "Dear 李 Bcc: b@example.edu . 四")); got[0].Header.Get("Bcc") != "" {
			t.Errorf("a line break made a header: %v", got[0].Header)
		}
		causes := []selection.MailCause{selection.MailRefused, selection.MailNoMailbox, selection.MailBadAddress, selection.MailNoAddress}
		status := f.status()
		if status.Failed != 3 || status.Waiting != 1 || status.Problem.Cause != "" || len(status.NoAddress) != 1 ||
			!slices.EqualFunc(status.Troubled, causes, func(m query.TroubledMail, cause selection.MailCause) bool { return m.Problem.Cause == cause }) {
			t.Fatalf("status %+v", status)
		}

		// A refusal that might be a quota is given up only after more than a day.
		for f.status().Waiting > 0 && f.ahead < 72*time.Hour {
			f.ahead += 2 * time.Hour
			f.want(f.deliver(false))
		}
		if f.ahead < 24*time.Hour || f.status().Failed != 4 {
			t.Errorf("after %v: %+v", f.ahead, f.status())
		}

		f.server.Follow(nil)
		f.exec("UPDATE student SET email = ? WHERE id = ?", storetest.Address(s1), s1)
		if plan := f.request(Retry{}); plan.Students != 3 || len(plan.NoAddress) != 1 {
			t.Errorf("retried %+v", plan)
		}
		f.want(f.deliver(false), to(s1, selection.MailAccepted), to(s2, selection.MailAccepted), to(s3, selection.MailAccepted))
	})
}

func TestBadSettingsAreRefusedWithoutThePassword(t *testing.T) {
	const from = "office@example.edu"
	for _, c := range []struct{ url, from, says string }{
		{"mail.example.edu:465", from, "smtps://"},
		{"https://u:SECRET@mail.example.edu", from, "smtps://"},
		{"smtps://u:SECRET/x@mail.example.edu", from, "%2F"},
		{"smtps://u:12#SECRET@mail.example.edu", from, "%23"},
		{"smtps://u:12?SECRET@mail.example.edu", from, "options"},
		{"smtps://u:SECRET@mail.example.edu:70000", from, "port"},
		{"smtp://u:SECRET@mail.example.edu?tls=off", from, "this machine"},
		{"smtps://u:SECRET@mail.example.edu?tls-ca=missing.pem", from, "certificate authority"},
		{"smtps://u:SECRET@mail.example.edu", "office", "--mail-from"},
		{"smtps://u:SECRET@mail.example.edu", from + "\r\nBcc: b@example.edu", "--mail-from"},
	} {
		if _, err := NewMailer(Account{URL: c.url, From: c.from}); err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s from %q: %v, want %q", c.url, c.from, err, c.says)
		}
	}
	for text, want := range map[string]time.Duration{"30/m": 2 * time.Second, "100/15m": 9 * time.Second, "24/d": time.Hour, "0/m": 0, "5": 0, "5/x": 0, "-1/s": 0} {
		var rate Rate
		if err := rate.Set(text); time.Duration(rate) != want || (err != nil) != (want == 0) {
			t.Errorf("the rate %s is %v, %v", text, rate, err)
		}
	}
}

func TestOnlyThisMachineIsWrittenToInTheClear(t *testing.T) {
	server := mailtest.NewStandIn(t)
	mailer := newMailer(t, server, 0)
	must.Succeed(t, mailer.Check(t.Context()))
	mailer.server.local = false
	server.Follow(func(command string) string {
		if strings.HasPrefix(command, "AUTH") {
			t.Error("the password was sent without TLS")
		}
		return ""
	})
	if err := mailer.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "No secure connection") {
		t.Errorf("a server without STARTTLS gave %v", err)
	}
}
