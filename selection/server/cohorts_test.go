package server_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

var smallCohort = storetest.Cohort{Teachers: 2, Students: 3, Capacity: 1}

// under is the same server, as the clients of one of its cohorts see it.
func (n *node) under(name string, s *site) *node {
	return &node{Process: n.Process, site: s, url: n.url + "/" + name, logPath: n.logPath}
}

func (n *node) expectStatus(path string, want int) reply {
	n.site.t.Helper()
	r := n.send(http.MethodGet, path, nil)
	if r.status != want {
		n.site.t.Errorf("%s%s answers %d %s, want %d", n.url, path, r.status, r.body, want)
	}
	return r
}

func (n *node) awaitReady() {
	n.site.t.Helper()
	must.Eventually(n.site.t, n.url+" to be ready", func() bool { return n.send(http.MethodGet, "/readyz", nil).status == http.StatusOK })
}

// scrape needs a server that was started with --metrics-listen.
func (n *node) scrape() string {
	t, address := n.site.t, regexp.MustCompile(`http://[\d.:]+/metrics`)
	must.Eventually(t, "the address of the metrics", func() bool { return address.MatchString(n.log()) })
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address.FindString(n.log()), nil)
	must.Succeed(t, err)
	response, err := http.DefaultClient.Do(request)
	must.Succeed(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must.Succeed(t, err)
	return string(page)
}

func expectAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in:\n%s", part, text)
		}
	}
}

func TestCohortsOnOneServerShareNoSeatsSessionsOrMetrics(t *testing.T) {
	t.Parallel()
	cs, ee := sqliteSite(t, smallCohort), sqliteSite(t, smallCohort)
	n := cs.serve("--cohort=cs="+cs.db, "--cohort=ee="+ee.db, "--metrics-listen=127.0.0.1:0", "--rate-limit=1/5m")
	inCS, inEE := n.under("cs", cs), n.under("ee", ee)
	inCS.awaitReady()
	inEE.awaitReady()

	// The same ID is two people, each with a rate limit of their own.
	student := inCS.student(0)
	student.selects(0).expect(selection.OK)
	ee.expectSeats(0, 0)
	inEE.student(0).selects(0).expect(selection.OK)
	inEE.student(1).selects(0).expect(selection.Full)
	expect(t, student.on(inEE).get("me"), selection.Unauthorized)
	expect(t, inEE.trySignIn(selection.Office, cs.codes[selection.Office]), selection.Unauthorized)

	signIn := api.SignIn{Role: student.actor.Role, ID: student.actor.ID, Code: cs.codes[student.actor], Cookie: true}
	expectAll(t, inCS.send(http.MethodPost, "sessions", signIn).header.Get("Set-Cookie"), "path=/cs/;")
	for path, want := range map[string]string{"/cs?lang=zh": "/cs/?lang=zh", "/cs/": "/cs/sign-in", "/ee/office": "/ee/", "/ee/sign-in?lang=zh": "/ee/sign-in"} {
		if got := n.expectStatus(path, http.StatusSeeOther).header.Get("Location"); got != want {
			t.Errorf("%s leads to %s, want %s", path, got, want)
		}
	}
	expectAll(t, string(n.expectStatus("/", http.StatusOK).body), `href="/cs/"`, `href="/ee/"`)
	for _, path := range []string{"/me/", "/css/healthz", "/office", "/api/v1/none"} {
		n.expectStatus(path, http.StatusNotFound)
	}
	expectAll(t, n.scrape(), `duoselect_outcomes_total{code="full",cohort="cs"} 0`, `duoselect_outcomes_total{code="full",cohort="ee"} 1`)

	// Only a cohort's own office may send it a large body.
	large := strings.Repeat("x", 100<<10)
	if r := inCS.signIn(selection.Office).call(http.MethodPost, "/office/import", large); r.status == 0 || r.Code == selection.BadRequest {
		t.Errorf("the office's upload got %d %s", r.status, r.body)
	}
}

func TestACohortThatIsDownAtTheStartIsServedOnceItIsUp(t *testing.T) {
	t.Parallel()
	cs, late := sqliteSite(t, smallCohort), filepath.Join(t.TempDir(), "late.db")
	n := cs.serve("--cohort=cs="+cs.db, "--cohort=late="+late, "--metrics-listen=127.0.0.1:0")
	n.awaitReady()
	n.under("cs", cs).student(0).selects(0).expect(selection.OK)

	expect(t, n.expectStatus("/late/api/v1/round", http.StatusServiceUnavailable), selection.Busy)
	n.expectStatus("/late/readyz", http.StatusServiceUnavailable)
	n.expectStatus("/late/healthz", http.StatusOK)
	page := string(n.expectStatus("/late/sign-in", http.StatusServiceUnavailable).body)
	if expectAll(t, page, "not available"); strings.Contains(page, "late.db") {
		t.Errorf("the page names the database:\n%s", page)
	}
	expectAll(t, string(n.expectStatus("/", http.StatusOK).body), "Not available")
	expectAll(t, n.scrape(), `duoselect_database_up{cohort="late"} 0`)
	must.Eventually(t, "the cause in the log", func() bool { return strings.Contains(n.log(), "there is no duoselect cohort in "+late) })
	if _, err := os.Stat(late); err == nil {
		t.Error("the server made a database")
	}

	lateSite := newSite(t, late, "", smallCohort)
	inLate := n.under("late", lateSite)
	inLate.awaitReady()
	inLate.student(0).selects(0).expect(selection.OK)
}

// A rush that cannot commit holds more connections, and for longer, than any that can.
func TestACohortThatIsStuckInARushLeavesTheOthersTheirConnections(t *testing.T) {
	t.Parallel()
	const students = 60
	stuck := newSite(t, need.MySQL(t), "", storetest.Cohort{Teachers: 2, Students: students, Capacity: students})
	other := newSite(t, need.MySQL(t), "", smallCohort)
	n := stuck.serve("--cohort=stuck="+stuck.db, "--cohort=other="+other.db, "--db-connections=14", "--strategy=pessimistic")
	inStuck, inOther := n.under("stuck", stuck), n.under("other", other)
	rush := atOnce(students, func(i int) intent { return inStuck.student(i).selects(0) })

	lock, err := stuck.sql.BeginTx(t.Context(), nil)
	must.Succeed(t, err)
	defer lock.Rollback()
	var rows int
	must.Succeed(t, lock.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM cohort FOR UPDATE").Scan(&rows))
	codes := make(chan map[selection.Code]int, 1)
	go func() { codes <- race(rush...) }()

	inStuck.expectStatus("/readyz", http.StatusServiceUnavailable)
	n.awaitReady()
	inOther.student(0).selects(0).expect(selection.OK)
	stuck.expectSeats(0, 0)
	must.Succeed(t, lock.Rollback())
	if got := <-codes; got[selection.OK] != students {
		t.Errorf("the rush ended with %v", got)
	}
}
