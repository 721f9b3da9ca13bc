package mail

import (
	"context"
	"log/slog"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/reconcile/audit"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/query"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/mailtest"
	"github.com/duoselect/duoselect/testenv/must"
)

const testPassword = `hunter2-se"cret`

var (
	s0, s1, s2 = storetest.Student(0), storetest.Student(1), storetest.Student(2)
	t0, t1     = storetest.Teacher(0), storetest.Teacher(1)
	small      = storetest.Cohort{Teachers: 2, Students: 3, Capacity: 2}
)

func student(id selection.StudentID) selection.Actor {
	return selection.Actor{Role: selection.RoleStudent, ID: string(id)}
}

// faculty is a cohort whose sender the test steps by hand.
type faculty struct {
	*Sender
	t      *testing.T
	url    string
	server *mailtest.StandIn
	ahead  time.Duration // of the sender's clock
	seen   int           // messages
}

func sqlitePath(t testing.TB) string { return filepath.Join(t.TempDir(), "cohort.db") }

func newMailer(t testing.TB, server *mailtest.StandIn, rate time.Duration) *Mailer {
	mailer, err := NewMailer(Account{URL: "smtp://office:" + url.QueryEscape(testPassword) + "@" + server.Addr, From: "教务 <office@example.edu>", Rate: Rate(rate)})
	must.Succeed(t, err)
	return mailer
}

// newFaculty has not yet turned mail on.
func newFaculty(t *testing.T, url string, c storetest.Cohort) *faculty {
	f := &faculty{t: t, url: url, server: mailtest.NewStandIn(t)}
	f.Sender = NewSender(Config{
		Mailer: newMailer(t, f.server, time.Microsecond), Store: storetest.NewWithAddresses(t, url, c), Log: slog.New(slog.DiscardHandler),
		Link: "https://select.example.edu/cs/", Lang: selection.English, Now: func() time.Time { return time.Now().Add(f.ahead) },
	})
	return f
}

func mailing(t *testing.T, url string, c storetest.Cohort) *faculty {
	f := newFaculty(t, url, c)
	must.Succeed(t, f.Begin(t.Context()))
	return f
}

func (f *faculty) apply(commands ...*selection.Command) {
	f.t.Helper()
	for i, outcome := range storetest.Apply(f.t, f.Store, commands...) {
		if outcome.Code != selection.OK {
			f.t.Fatalf("%+v: %s", commands[i], outcome.Code)
		}
	}
}

func (f *faculty) take(steps ...office.Step) {
	f.t.Helper()
	for _, step := range steps {
		_, err := office.New(f.Store, time.Now).WithAudit(audit.RequireClean).Do(f.t.Context(), step, "")
		must.Succeed(f.t, err)
	}
}

func (f *faculty) request(request Request) Plan {
	f.t.Helper()
	plan, err := f.Desk(selection.Office).Queue(f.t.Context(), request, "")
	must.Succeed(f.t, err)
	return plan
}

func (f *faculty) exec(statement string, args ...any) {
	storetest.Exec(f.t, storetest.SQL(f.t, f.url), statement, args...)
}

// deliver does all that is due, and returns the new mail.
func (f *faculty) deliver(withDigests bool) []mailtest.Message {
	f.t.Helper()
	must.Succeed(f.t, f.follow(f.t.Context(), withDigests))
	must.Succeed(f.t, f.sendDue(f.t.Context(), ""))
	fresh := f.server.Messages()[f.seen:]
	f.seen += len(fresh)
	return fresh
}

// expected is one mail, with parts of its text.
type expected struct {
	to   string
	kind selection.MailKind
	says []string
}

func to[ID ~string](id ID, kind selection.MailKind, says ...string) expected {
	return expected{storetest.Address(id), kind, says}
}

// want fails unless got is exactly the expected mail, in any order.
func (f *faculty) want(got []mailtest.Message, all ...expected) {
	f.t.Helper()
	left := slices.Clone(got)
	for _, e := range all {
		i := slices.IndexFunc(left, func(m mailtest.Message) bool {
			return m.To == e.to && strings.Contains(m.Subject, e.kind.Subject().String()) &&
				!slices.ContainsFunc(e.says, func(part string) bool { return !strings.Contains(m.Text, part) })
		})
		if i < 0 {
			f.t.Fatalf("no mail %+v among %+v", e, got)
		}
		left = slices.Delete(left, i, i+1)
	}
	if len(left) > 0 {
		f.t.Fatalf("unexpected mail: %+v", left)
	}
}

func (f *faculty) status() query.MailStatus {
	status, err := query.New(f.Store, time.Now).MailStatus(f.t.Context())
	must.Succeed(f.t, err)
	return status
}

var accessCode = regexp.MustCompile(`\b[0-9A-Z]{4}-[0-9A-Z]{4}-[0-9A-Z]{4}\b`)

func codeWorks(t testing.TB, s *store.Store, id, code string) (works bool) {
	must.Succeed(t, s.View(context.Background(), func(snap *store.Snapshot) error {
		accounts, err := snap.Accounts()
		works = slices.ContainsFunc(accounts, func(a store.Account) bool { return a.Actor.ID == id && a.Credential.Matches(code) })
		return err
	}))
	return works
}

func selects(student selection.StudentID, teacher selection.TeacherID) *selection.Command {
	return storetest.ByStudent(selection.Select, student, teacher)
}

func lists(student selection.StudentID, teachers ...selection.TeacherID) *selection.Command {
	command := storetest.ByStudent(selection.Choose, student, "")
	command.Choices = selection.ChoicesOf(teachers...)
	return command
}

// replying is a script that gives one reply to each command with the prefix.
func replying(prefix, reply string) mailtest.Script {
	return func(command string) string {
		if command == prefix || prefix != "" && strings.HasPrefix(command, prefix) {
			return reply
		}
		return ""
	}
}
