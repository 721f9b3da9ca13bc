//go:build unix

package deploy_test

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestAnAlertAndItsEndAreMailed(t *testing.T) {
	for _, program := range []string{"prometheus", "prometheus-alertmanager", "mailpit", "openssl"} {
		need.Program(t, program)
	}
	t.Parallel()
	s := &site{t: t, dir: t.TempDir(), password: rand.Text()}
	s.makeCertificate()
	var databaseUp atomic.Bool
	metrics := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("duoselect_database_up " + map[bool]string{true: "1\n", false: "0\n"}[databaseUp.Load()]))
	}))
	defer metrics.Close()
	server := metrics.Listener.Addr().String()
	smtp, inbox := s.startMailServer()
	s.startPrometheus(s.startAlertmanager(smtp), server)

	awaitMail := func(subject string) {
		query := `to:on-call@example.edu subject:"` + subject + `" "` + server + ` cannot write to the database"`
		must.Eventually(t, "a mail that matches "+query, func() bool {
			return strings.Contains(get(t, inbox+"/api/v1/search?query="+url.QueryEscape(query)), `"Subject"`)
		})
	}
	awaitMail("duoselect: 1 firing")
	databaseUp.Store(true)
	awaitMail("0 firing, 1 resolved")
}

// startMailServer takes mail only over TLS, and only with the site's password.
func (s *site) startMailServer() (smtp, inboxURL string) {
	smtp, web := s.freeAddr(), s.freeAddr()
	cmd := exec.CommandContext(s.t.Context(), "mailpit", "--disable-version-check", "--smtp-disable-rdns", "--database", s.path("mail.db"),
		"--listen", web, "--smtp", smtp, "--smtp-require-starttls", "--smtp-tls-cert", s.path("site.pem"), "--smtp-tls-key", s.path("site.key"))
	cmd.Env = []string{"MP_SMTP_AUTH=duoselect@example.edu:" + s.password}
	s.start(cmd, web)
	return smtp, "http://" + web
}

func (s *site) startAlertmanager(smtp string) (addr string) {
	addr = s.freeAddr()
	must.Succeed(s.t, os.WriteFile(s.path("smtp-password"), []byte(s.password), 0o600))
	config := s.hastened("alertmanager.yml", "smtp.example.edu:587", smtp, "/etc/prometheus", s.dir)
	args := strings.Fields(strings.Replace(s.only(`ARGS="(.*)"`, "alertmanager.yml"), "127.0.0.1:9093", addr, 1))
	cmd := exec.CommandContext(s.t.Context(), "prometheus-alertmanager", append(args, "--config.file", config, "--storage.path", s.path("alertmanager"))...)
	cmd.Env = []string{"SSL_CERT_FILE=" + s.path("site.pem")}
	s.start(cmd, addr)
	return addr
}

func (s *site) startPrometheus(alertmanager, server string) {
	addr := s.freeAddr()
	// Prometheus takes some seconds to find its targets, in which no server answers.
	s.hastened("alerts.yml", `absent(up{job="duoselect"} == 1)`, "absent(vector(1))")
	config := s.hastened("prometheus.yml", "127.0.0.1:9093", alertmanager, `"127.0.0.1:18081", "127.0.0.1:18082"`, `"`+server+`"`)
	s.start(exec.CommandContext(s.t.Context(), "prometheus", "--config.file", config, "--web.listen-address", addr,
		"--storage.tsdb.path", s.path("prometheus"), "--rules.alert.resend-delay", "1s"), addr)
}

// hastened copies an example with each wait cut to a second and the pairs replaced, and returns its path.
func (s *site) hastened(name string, pairs ...string) string {
	text := regexp.MustCompile(`(for|_wait|_interval): \d+s`).ReplaceAllString(s.read(name), "$1: 1s")
	must.Succeed(s.t, os.WriteFile(s.path(name), []byte(strings.NewReplacer(pairs...).Replace(text)), 0o600))
	return s.path(name)
}
