package mail

import (
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/roster"
	"github.com/duoselect/duoselect/testenv/mailtest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// mailCodes returns the result with the codes that arrived, by ID.
func (f *faculty) mailCodes(request roster.CodeRequest) (CodesResult, map[string]string) {
	f.t.Helper()
	result, err := f.MailCodes(f.t.Context(), selection.Office, request)
	must.Succeed(f.t, err)
	codes := map[string]string{}
	for _, m := range f.server.Messages()[f.seen:] {
		id, _, _ := strings.Cut(m.To, "@")
		if codes[id] = accessCode.FindString(m.Text); !codeWorks(f.t, f.Store, id, codes[id]) {
			f.t.Errorf("the code mailed to %s does not work", id)
		}
		f.seen++
	}
	return result, codes
}

// quota accepts n more mails.
func quota(n int) mailtest.Script {
	return func(command string) string {
		if command == "." {
			if n--; n < 0 {
				return "550 daily quota"
			}
		}
		return ""
	}
}

func TestMailingCodesResumesAndKeepsOldCodesUntilThen(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		f := newFaculty(t, url, small)
		f.exec("UPDATE teacher SET email = '' WHERE id = ?", t1)
		result, old := f.mailCodes(roster.CodeRequest{})
		if result.Sent != 4 || len(old) != 4 || result.Unsent != 0 || len(result.NoAddress) != 1 || result.NoAddress[0].ID != string(t1) {
			t.Fatalf("%+v, and %d arrived", result, len(old))
		}
		if result, again := f.mailCodes(roster.CodeRequest{}); result.Sent != 0 || len(again) != 0 {
			t.Errorf("a second run: %+v", result)
		}

		everyone := roster.CodeRequest{ReissueAll: true}
		f.server.Follow(quota(1))
		result, first := f.mailCodes(everyone)
		if result.Sent != 1 || result.Unsent != 3 || len(result.Troubled) != 3 {
			t.Errorf("under a quota: %+v", result)
		}
		for id, code := range old {
			if _, replaced := first[id]; codeWorks(t, f.Store, id, code) == replaced {
				t.Errorf("%s: replaced %v, and the old code says otherwise", id, replaced)
			}
		}
		for run, want := range []CodesResult{{Sent: 1, Skipped: 1, Unsent: 2}, {Sent: 2, Skipped: 2}} {
			f.server.Follow(quota(want.Sent))
			if got, _ := f.mailCodes(everyone); got.Sent != want.Sent || got.Skipped != want.Skipped || got.Unsent != want.Unsent {
				t.Errorf("resumed run %d: %+v, want %+v", run, got, want)
			}
		}
		if f.seen != 8 {
			t.Errorf("%d mails, want two for each of four people", f.seen)
		}
	})
}

func TestOneUnknownMailboxDoesNotGetEveryoneACodeAtEachRun(t *testing.T) {
	f := newFaculty(t, sqlitePath(t), small)
	f.server.Follow(replying("RCPT TO:<"+string(s1), "550 User not found"))
	everyone := roster.CodeRequest{ReissueAll: true}
	for run, want := range []int{4, 0, 0} {
		if result, got := f.mailCodes(everyone); len(got) != want || result.Unsent != 1 {
			t.Errorf("run %d mailed %d: %+v", run, len(got), result)
		}
	}
	if _, got := f.mailCodes(roster.CodeRequest{Reissue: []string{string(s0)}}); len(got) != 1 {
		t.Errorf("a named person got %d codes", len(got))
	}
	f.ahead = resumeWindow
	if _, got := f.mailCodes(everyone); len(got) != 4 {
		t.Errorf("a day later %d were mailed", len(got))
	}
}

func TestAQueuedCodeReplacesNoLaterOneAndReachesNobodyRemoved(t *testing.T) {
	f := mailing(t, sqlitePath(t), small)
	f.request(Codes{roster.CodeRequest{Role: selection.RoleStudent}})
	var onPaper string
	_, err := office.New(f.Store, f.Now).Registrar().IssueCodes(t.Context(), roster.CodeRequest{Reissue: []string{string(s0)}}, "",
		func(codes []roster.AccessCode) error { onPaper = codes[0].Code; return nil })
	must.Succeed(t, err)
	f.take(office.Remove{ID: string(s1), Reason: "left"})
	f.want(f.deliver(false), to(s2, selection.MailCode, "Role: Student", f.Link), to(s1, selection.MailChanged, "removed"))
	if !codeWorks(t, f.Store, string(s0), onPaper) {
		t.Error("the code on paper was replaced")
	}
}

func TestAWrongPasswordQueuesNoCode(t *testing.T) {
	f := newFaculty(t, sqlitePath(t), small)
	f.server.Follow(replying("AUTH", "535 no"))
	if _, err := f.MailCodes(t.Context(), selection.Office, roster.CodeRequest{}); err == nil || !strings.Contains(err.Error(), "password") || f.status().Waiting != 0 {
		t.Errorf("%v, with %+v", err, f.status())
	}
}
