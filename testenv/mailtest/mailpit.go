package mailtest

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// Password is that of the account on a Mailpit.
const Password = "s3cret/pass#word"

// Mailpit is a real mail server that takes mail only over TLS, and only with the password.
type Mailpit struct {
	// URL is for --smtp. Untrusted is the same without the certificate's authority.
	URL, Untrusted string

	t   testing.TB
	api string
}

// StartMailpit serves smtp, with STARTTLS, or smtps until the test ends.
func StartMailpit(t testing.TB, scheme string) *Mailpit {
	program, dir := need.Program(t, "mailpit"), t.TempDir()
	certificate, key := filepath.Join(dir, "mail.pem"), filepath.Join(dir, "mail.key")
	must.Succeed(t, exec.CommandContext(t.Context(), need.Program(t, "openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
		"-nodes", "-subj", "/CN=mail", "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key).Run())
	smtp, err := child.FreeAddr()
	must.Succeed(t, err)
	web, err := child.FreeAddr()
	must.Succeed(t, err)
	require := map[string]string{"smtp": "--smtp-require-starttls", "smtps": "--smtp-require-tls"}[scheme]
	cmd := exec.CommandContext(t.Context(), program, "--disable-version-check", "--smtp-disable-rdns", "--max", "0", "--database", filepath.Join(dir, "mail.db"),
		"--listen", web, "--smtp", smtp, require, "--smtp-tls-cert", certificate, "--smtp-tls-key", key)
	cmd.Env = []string{"MP_SMTP_AUTH=office@example.edu:" + Password}
	process, err := child.Start(cmd)
	must.Succeed(t, err)
	t.Cleanup(process.Kill)
	account := url.URL{Scheme: scheme, User: url.UserPassword("office@example.edu", Password), Host: smtp}
	m := &Mailpit{URL: account.String() + "?tls-ca=" + url.QueryEscape(certificate), Untrusted: account.String(), t: t, api: "http://" + web + "/api/v1/"}
	must.Succeed(t, process.WaitReady(t.Context(), func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", smtp)
		if err != nil {
			return err
		}
		return errors.Join(conn.Close(), fetch(ctx, m.api+"messages", &listing{}))
	}))
	return m
}

type listing struct {
	Total    int
	Messages []struct {
		ID, Subject string
		To          []struct{ Address string }
	}
}

// Count is the number of mails accepted.
func (m *Mailpit) Count() int {
	var list listing
	must.Succeed(m.t, fetch(m.t.Context(), m.api+"messages?limit=1", &list))
	return list.Total
}

// Messages lists all that were accepted, latest first. Their texts take a request each.
func (m *Mailpit) Messages(withText bool) (messages []Message) {
	var list listing
	must.Succeed(m.t, fetch(m.t.Context(), m.api+"messages?limit=100000", &list))
	for _, summary := range list.Messages {
		var whole struct{ Text string }
		if withText {
			must.Succeed(m.t, fetch(m.t.Context(), m.api+"message/"+summary.ID, &whole))
		}
		messages = append(messages, Message{To: summary.To[0].Address, Subject: summary.Subject, Text: whole.Text})
	}
	return messages
}

func fetch[Document any](ctx context.Context, address string, into *Document) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(into)
}
