package mail

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/office"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/mailtest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func program(t *testing.T, db, smtp string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), need.Duoselect(t), append(args, "--db", db)...)
	cmd.Env = []string{"LANG=C", "DUOSELECT_SMTP=" + smtp, "DUOSELECT_MAIL_FROM=教务办公室 <office@example.edu>", "DUOSELECT_PUBLIC_URL=https://select.example.edu"}
	return cmd
}

func serve(t *testing.T, db, smtp string) *child.Process {
	cmd := program(t, db, smtp, "select-serve", "--listen", "127.0.0.1:0", "--metrics-listen", "off", "--log-level", "warn", "--mail-rate", "5000/s")
	stdout, writer := io.Pipe()
	cmd.Stdout, cmd.Stderr = writer, t.Output()
	process, err := child.Start(cmd)
	must.Succeed(t, err)
	t.Cleanup(process.Kill)
	go func() { <-process.Done(); _ = writer.Close() }()
	_, err = bufio.NewReader(stdout).ReadString('\n')
	must.Succeed(t, err)
	return process
}

// wantRefusals tries a certificate that is not trusted, and a wrong password.
func wantRefusals(t *testing.T, db string, mailpit *mailtest.Mailpit) {
	secret := strings.TrimPrefix(url.UserPassword("", mailtest.Password).String(), ":")
	for smtp, says := range map[string]string{
		mailpit.Untrusted: "No secure connection", strings.Replace(mailpit.URL, secret, secret+"x", 1): "refused the account",
	} {
		out, err := program(t, db, smtp, "codes", "--mail").CombinedOutput()
		if err == nil || !bytes.Contains(out, []byte(says)) || bytes.Contains(out, []byte("s3cret")) {
			t.Errorf("%v: %s, want %q", err, out, says)
		}
	}
}

func TestCodesArriveAtARealServerOverTLS(t *testing.T) {
	for _, scheme := range []string{"smtp", "smtps"} {
		t.Run(scheme, func(t *testing.T) {
			mailpit, db := mailtest.StartMailpit(t, scheme), sqlitePath(t)
			f := newFaculty(t, db, small)
			f.exec("UPDATE student SET email = '' WHERE id = ?", s2)
			wantRefusals(t, db, mailpit)

			out, err := program(t, db, mailpit.URL, "codes", "--mail").CombinedOutput()
			if err != nil || !bytes.Contains(out, []byte("Codes mailed: 4.")) || !bytes.Contains(out, []byte("student 学生2 (S000002)")) {
				t.Fatalf("%v: %s", err, out)
			}
			kept := out
			files, err := filepath.Glob(db + "*")
			must.Succeed(t, err)
			for _, name := range files {
				content, err := os.ReadFile(name)
				must.Succeed(t, err)
				kept = append(kept, content...)
			}
			messages := mailpit.Messages(true)
			for _, m := range messages {
				id, _, _ := strings.Cut(m.To, "@")
				code := accessCode.FindString(m.Text)
				if !codeWorks(t, f.Store, id, code) || !strings.Contains(m.Text, "访问码："+code) || !strings.Contains(m.Text, "https://select.example.edu/") {
					t.Errorf("%s got no working code and link: %s", id, m.Text)
				}
				if bytes.Contains(kept, []byte(code)) || bytes.Contains(kept, []byte(strings.ReplaceAll(code, "-", ""))) {
					t.Errorf("the code of %s was stored or printed", id)
				}
			}
			var again CodesResult
			out, err = program(t, db, mailpit.URL, "codes", "--mail", "--json").Output()
			must.Succeed(t, err)
			if must.Succeed(t, json.Unmarshal(out, &again)); len(messages) != 4 || again.Sent != 0 || len(again.NoAddress) != 1 || mailpit.Count() != 4 {
				t.Errorf("%d mails, and then %s", len(messages), out)
			}
		})
	}
}

func TestKillingTheSenderAmid5000NoticesLosesNone(t *testing.T) {
	const students = 5000
	mailpit, db := mailtest.StartMailpit(t, "smtp"), need.MySQL(t)
	f := newFaculty(t, db, storetest.Cohort{Teachers: 1, Students: students, Capacity: 1})
	sender := serve(t, db, mailpit.URL)
	f.take(office.CloseRound{}, office.PublishRound{})
	awaitMore := func(than int) (count int) {
		must.Eventually(t, "more mail arrives", func() bool { time.Sleep(100 * time.Millisecond); count = mailpit.Count(); return count > than })
		return count
	}
	count := awaitMore(0)
	serve(t, db, mailpit.URL) // stands by
	for count < students/2 {
		count = awaitMore(count)
	}
	if sender.Kill(); mailpit.Count() >= students {
		t.Fatal("the sender was killed too late")
	}
	for count < students {
		count = awaitMore(count)
	}
	must.Eventually(t, "the queue is empty", func() bool { return f.status().Waiting == 0 })
	got, messages := map[string]bool{}, mailpit.Messages(false)
	for _, m := range messages {
		got[m.To] = strings.Contains(m.Subject, selection.MailPublished.Subject().String())
	}
	for i := range students {
		if !got[storetest.Address(storetest.Student(i))] {
			t.Fatalf("student %d got no notice", i)
		}
	}
	if t.Logf("%d came twice", len(messages)-students); len(messages) > students+1 {
		t.Error("more than the one in flight came twice")
	}
}
