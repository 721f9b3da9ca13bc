package signon_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection/signon/signontest"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestACampusWithItsOwnAuthorityIsTrustedOnlyWhenThatIsNamed(t *testing.T) {
	for _, protocol := range []string{"cas", "openid"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			db, authority := filepath.Join(t.TempDir(), "cohort.db"), filepath.Join(t.TempDir(), "ca.pem")
			storetest.New(t, db, storetest.Cohort{Students: 1, Teachers: 1, Capacity: 1})
			campus, student := signontest.NewTLS(t, signontest.Faults{}), string(storetest.Student(0))
			must.Succeed(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: campus.Certificate().Raw}), 0o600))

			trusting := serve(t, db, protocol, campus, "--sso-ca-cert", authority)
			must.Succeed(t, signOn(t.Context(), http.DefaultTransport, campus, trusting.url, student))

			wary := serve(t, db, protocol, campus)
			err := signOn(t.Context(), http.DefaultTransport, campus, wary.url, student)
			log, _ := os.ReadFile(wary.log)
			if err == nil || !strings.Contains(err.Error(), "502 Bad Gateway") || !strings.Contains(string(log), "certificate") {
				t.Errorf("without --sso-ca-cert: %v\n%s", err, log)
			}
		})
	}
}

// server is the real program, with sign-on.
type server struct {
	*child.Process
	cmd      *exec.Cmd
	url, log string
}

func serve(t testing.TB, db, protocol string, campus *signontest.Campus, flags ...string) server {
	if protocol == "openid" {
		flags = append(flags, "--oidc-issuer", campus.URL, "--oidc-client-id", signontest.ClientID, "--oidc-client-secret", signontest.ClientSecret)
	} else {
		flags = append(flags, "--cas", campus.URL)
	}
	addr, err := child.FreeAddr()
	must.Succeed(t, err)
	s := server{url: "http://" + addr, log: filepath.Join(t.TempDir(), "server.log")}
	log, err := os.Create(s.log)
	must.Succeed(t, err)
	defer log.Close()
	s.cmd = exec.CommandContext(t.Context(), need.Duoselect(t),
		append([]string{"select-serve", "--db", db, "--listen", addr, "--metrics-listen", "off", "--public-url", s.url}, flags...)...)
	s.cmd.Stderr = log
	s.Process, err = child.Start(s.cmd)
	must.Succeed(t, err)
	t.Cleanup(s.Kill)
	must.Succeed(t, s.WaitReady(t.Context(), func(ctx context.Context) error {
		_, err := get(ctx, http.DefaultClient, s.url+"/readyz", http.StatusOK)
		return err
	}))
	return s
}

func signOn(ctx context.Context, transport http.RoundTripper, campus *signontest.Campus, url, id string) error {
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Transport: transport, Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	login, err := get(ctx, browser, url+"/sso/login", http.StatusFound)
	if err != nil {
		return err
	}
	if _, err := get(ctx, browser, campus.LogIn(login, id, ""), http.StatusSeeOther); err != nil {
		return err
	}
	_, err = get(ctx, browser, url+"/api/v1/me", http.StatusOK)
	return err
}

func get(ctx context.Context, browser *http.Client, url string, status int) (location string, _ error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	response, err := browser.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != status {
		return "", fmt.Errorf("%s answered %s: %s", request.URL.Path, response.Status, body)
	}
	return response.Header.Get("Location"), err
}
