package signon_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/duoselect/duoselect/selection/signon/signontest"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

const (
	students = 5000
	browsers = 500
)

// BenchmarkSignOns times 5,000 students, each from /sso/login to a request with their
// session, on the real program. The campus takes 200 ms over each ticket.
func BenchmarkSignOns(b *testing.B) {
	for _, protocol := range []string{"cas", "openid"} {
		b.Run(protocol+"/sqlite", func(b *testing.B) { signOnAll(b, protocol, filepath.Join(b.TempDir(), "cohort.db")) })
		b.Run(protocol+"/mysql", func(b *testing.B) { signOnAll(b, protocol, need.MySQL(b)) })
	}
}

func signOnAll(b *testing.B, protocol, db string) {
	storetest.New(b, db, storetest.Cohort{Students: students, Teachers: 1, Capacity: 1})
	campus := signontest.New(b, signontest.Faults{Delay: 200 * time.Millisecond})
	flags := []string{"--cas", campus.URL}
	if protocol == "openid" {
		flags = []string{"--oidc-issuer", campus.URL, "--oidc-client-id", signontest.ClientID, "--oidc-client-secret", signontest.ClientSecret}
	}
	addr, err := child.FreeAddr()
	must.Succeed(b, err)
	url := "http://" + addr
	cmd := exec.CommandContext(b.Context(), need.Duoselect(b), append([]string{"select-serve", "--db", db, "--listen", addr, "--metrics-listen", "off", "--public-url", url}, flags...)...)
	server, err := child.Start(cmd)
	must.Succeed(b, err)
	defer server.Kill()
	transport := &http.Transport{MaxIdleConnsPerHost: browsers}
	must.Succeed(b, server.WaitReady(b.Context(), func(ctx context.Context) error {
		_, err := get(ctx, &http.Client{Transport: transport}, url+"/readyz", http.StatusOK)
		return err
	}))

	for b.Loop() {
		group, ctx := errgroup.WithContext(b.Context())
		group.SetLimit(browsers)
		for i := range students {
			group.Go(func() error { return signOn(ctx, transport, campus, url, string(storetest.Student(i))) })
		}
		must.Succeed(b, group.Wait())
	}
	server.Kill()
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
	b.ReportMetric((cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds()/float64(b.N), "server-cpu-s/op")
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
