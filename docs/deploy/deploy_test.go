//go:build unix

// Package deploy_test runs the example files beside it as an admin would.
package deploy_test

import (
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func TestExamplesServeARound(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.run("duoselect_admin", "seed", "--teachers", "12", "--students", "200", "--capacity", "10")
	s.run("duoselect", "codes", "--out", s.path("codes.csv"))
	first, second := s.startServer(), s.startServer()
	url := s.startNginx(first.addr, second.addr)
	storm := func(scenarios ...string) {
		s.run("duoselect", append([]string{"loadgen", "--clients", "40", "--target", url,
			"--codes", s.path("codes.csv"), "--ca-cert", s.path("site.pem")}, scenarios...)...)
	}

	storm("rush", "duplicates")
	metrics := get(t, "http://"+second.metrics+"/metrics")
	if !strings.Contains(metrics, "duoselect_redis_fallback 0") || strings.Contains(s.read(second.log), "Redis failed") {
		t.Errorf("the server could not use Redis:\n%s", s.read(second.log))
	}
	first.process.Kill()
	storm("rush")

	// The same files serve several cohorts, of which one is missing here.
	several := s.startServer("--cohort=cs=mysql://duoselect:"+s.password+"@"+s.mysql+"/duoselect?tls-ca=site.pem", "--cohort=ee=missing.db")
	url = s.startNginx(several.addr, first.addr) + "/cs"
	storm("rush")

	s.run("duoselect_reader", "reconcile")
	if out, err := s.command("duoselect_reader", "strategy", "pessimistic").CombinedOutput(); err == nil || !strings.Contains(string(out), "denied") {
		t.Errorf("a write as the reader: %v, %s; want it denied", err, out)
	}

	served := matches(`(?m)^# TYPE (duoselect_\w+)`, metrics)
	if documented := matches("(?m)^\\| `(duoselect_\\w+)` \\| (?:counter|gauge|histogram) ", s.read("../operations.md")); !slices.Equal(documented, served) {
		t.Errorf("the manual lists %v, but a server has %v", documented, served)
	}
	for _, name := range matches(`\b(duoselect_\w+)`, s.read("alerts.yml")) {
		if !slices.Contains(matches(`(?m)^(\w+)`, metrics), name) {
			t.Errorf("alerts.yml uses %s, which a server does not have", name)
		}
	}
}

func TestAlertsFireOnlyInTrouble(t *testing.T) {
	for _, args := range [][]string{{"check", "config", "prometheus.yml"}, {"test", "rules", "testdata/alerts_test.yml"}} {
		if out, err := exec.CommandContext(t.Context(), need.Program(t, "promtool"), args...).CombinedOutput(); err != nil {
			t.Errorf("promtool %v: %v\n%s", args, err, out)
		}
	}
}

func TestEveryAlertHasItsRemedy(t *testing.T) {
	s := &site{t: t}
	rules := matches(`alert: (\w+)`, s.read("alerts.yml"))
	if remedies := matches("(?m)^\\| `(Duoselect\\w+)`", s.read("../operations.md")); len(rules) == 0 || !slices.Equal(remedies, rules) {
		t.Errorf("the manual explains %v, but the rules are %v", remedies, rules)
	}
}

// matches returns the distinct texts of pattern's first group, in order.
func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	must.Succeed(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must.Succeed(t, err)
	return string(body)
}
