package server_test

import (
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
	"github.com/duoselect/duoselect/testenv/proxy"
)

// through puts a proxy in front of the service at *address.
func through(t *testing.T, address *string) *proxy.Proxy {
	direct, err := url.Parse(*address)
	must.Succeed(t, err)
	link, err := proxy.Start(direct.Host)
	must.Succeed(t, err)
	t.Cleanup(func() { _ = link.Close() })
	*address, err = testenv.Via(*address, link.Addr())
	must.Succeed(t, err)
	return link
}

func (n *node) readyStatus() int { return n.send(http.MethodGet, "/readyz", nil).status }

// expectOutage checks that callers get busy while the database is broken, and a seat once it is mended.
func expectOutage(t *testing.T, student user, breakIt func(broken bool)) {
	t.Helper()
	taking := student.selects(0)
	breakIt(true)
	expect(t, taking.once(), selection.Busy)
	if ready, alive := student.readyStatus(), student.send(http.MethodGet, "/healthz", nil).status; ready != 503 || alive != 200 {
		t.Errorf("in an outage /readyz is %d and /healthz %d", ready, alive)
	}
	breakIt(false)
	taking.expect(selection.OK)
	must.Eventually(t, "ready again", func() bool { return student.readyStatus() == http.StatusOK })
}

func TestCallersGetBusyWhileMySQLIsAway(t *testing.T) {
	t.Parallel()
	s := newSite(t, need.MySQL(t), "", small)
	link := through(t, &s.db)
	n := s.serve()
	expectOutage(t, n.student(0), link.SetDown)
	expectOutage(t, n.student(1), link.SetStalled)
	s.expectSeats(0, 2)
}

func TestOwnServicesOverTLSWithAFailover(t *testing.T) {
	t.Parallel()
	need.Program(t, "mysqld")
	need.Program(t, "redis-server")
	certFile, keyFile := certificateFiles(t)
	redisTLS, err := child.FreeAddr()
	must.Succeed(t, err)
	env, err := testenv.Start(t.Context(), testenv.Options{
		MySQLArgs: []string{"--ssl-cert=" + certFile, "--ssl-key=" + keyFile, "--innodb-flush-log-at-trx-commit=2"},
		RedisArgs: []string{
			"--tls-port", redisTLS[strings.LastIndex(redisTLS, ":")+1:], "--tls-cert-file", certFile, "--tls-key-file", keyFile, "--tls-auth-clients", "no",
		},
	})
	must.Succeed(t, err)
	t.Cleanup(func() { _ = env.Close() })
	s := newSite(t, env.MySQL.URL(), strings.Replace(env.Redis.URLVia(redisTLS), "redis://", "rediss://", 1)+"?tls-ca="+certFile, small)

	s.db = env.MySQL.URL() + "?tls=true"
	if output, err := s.command("strategy").CombinedOutput(); err == nil || !strings.Contains(string(output), "certificate") {
		t.Errorf("an unknown authority gave %v: %s", err, output)
	}
	s.db = env.MySQL.URL() + "?tls-ca=" + certFile
	n := s.serve()
	expectOutage(t, n.student(0), func(broken bool) {
		storetest.Exec(t, s.sql, map[bool]string{true: "SET GLOBAL super_read_only = ON", false: "SET GLOBAL read_only = OFF"}[broken])
	})
	if s.count("SELECT variable_value FROM performance_schema.global_status WHERE variable_name = 'Ssl_finished_accepts'") < 2 {
		t.Error("MySQL was not reached over TLS")
	}
	direct, _ := url.Parse(env.MySQL.URL())
	password, _ := direct.User.Password()
	must.Eventually(t, "Redis is in use", func() bool { return strings.Count(n.log(), "Redis failed") == strings.Count(n.log(), "Redis is back") })
	if log := n.log(); !strings.Contains(log, "innodb_flush_log_at_trx_commit is 2") || strings.Contains(log, password) {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestARushOutlivesAServerAndThenRedis(t *testing.T) {
	t.Parallel()
	const students, teachers = 300, 20
	s := newSite(t, need.MySQL(t), need.Redis(t), storetest.Cohort{Teachers: teachers, Students: students, Capacity: students / teachers})
	redis, database := through(t, &s.redis), s.db
	held := through(t, &s.db)
	doomed := s.serve()
	s.db = database
	survivor := s.serve()
	intents := atOnce(students, func(i int) intent { return survivor.student(i).selects(i % teachers) })

	// The server dies holding leases: its requests have passed the guard, and wait for MySQL.
	held.SetStalled(true)
	atOnce(100, func(i int) reply { return intents[i].on(doomed).once() })
	doomed.Kill()
	held.SetDown(true)
	for i := range 100 {
		intents[i] = intents[i].selects(i % teachers) // a new token has to outwait the lease
	}
	expectCodes(t, race(intents[:200]...), map[selection.Code]int{selection.OK: 200})

	redis.SetDown(true)
	expectCodes(t, race(intents[200:]...), map[selection.Code]int{selection.OK: 100})
	redis.SetDown(false)
	must.Eventually(t, "Redis is used again", func() bool { return strings.Contains(survivor.log(), "Redis is back") })
	for i := range teachers {
		s.expectSeats(i, students/teachers)
	}
}

func TestAfterARestoreNothingReplaysWhatTheDatabaseLost(t *testing.T) {
	s := newSite(t, need.MySQL(t), need.Redis(t), storetest.Cohort{Teachers: 1, Students: 2, Capacity: 1})
	n := s.serve()
	taking := n.student(0).selects(0)
	taking.expect(selection.OK)
	for _, statement := range []string{
		"DELETE FROM journal", "UPDATE teacher SET remain = 1", "UPDATE choose_record SET status = 'INIT', teacher_id = NULL, version = 1",
	} {
		storetest.Exec(t, s.sql, statement)
	}
	n.student(1).selects(0).expect(selection.OK)
	taking.expect(selection.Full)
}

func TestOneBadRowDoesNotFailItsBatch(t *testing.T) {
	need.Databases(t, func(t *testing.T, db string) {
		const students = 60
		s := newSite(t, db, "", storetest.Cohort{Teachers: 1, Students: students, Capacity: students})
		storetest.Exec(t, s.sql, "UPDATE choose_record SET choices = 'damaged' WHERE student_id = ?", string(storetest.Student(7)))
		n := s.serve()
		intents := atOnce(students, func(i int) intent { return n.student(i).selects(0) })
		for i, r := range atOnce(students, func(i int) reply { return intents[i].once() }) {
			if (r.Code == selection.OK) == (i == 7) {
				t.Errorf("student %d got %s", i, r.body)
			}
		}
	})
}

func TestSIGTERMAnswersWhatWasAccepted(t *testing.T) {
	s := newSite(t, need.MySQL(t), "", small)
	n := s.serve()
	taking := n.student(0).selects(0)
	blocker, err := s.sql.BeginTx(t.Context(), nil)
	must.Succeed(t, err)
	defer blocker.Rollback()
	_, err = blocker.ExecContext(t.Context(), "UPDATE teacher SET name = 'held'")
	must.Succeed(t, err)

	answer, stopped := make(chan reply, 1), make(chan error, 1)
	go func() { answer <- taking.once() }()
	must.Eventually(t, "the request waits for its teacher", func() bool {
		return len(answer) > 0 || s.count("SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE '%FROM teacher%FOR UPDATE'") > 0
	})
	go func() { stopped <- n.Stop(time.Minute) }()
	must.Eventually(t, "the server stops accepting", func() bool { return n.send(http.MethodGet, "/healthz", nil).status == 0 })
	must.Succeed(t, blocker.Rollback())
	must.Succeed(t, <-stopped)
	if r := <-answer; r.Code == selection.OK {
		s.expectSeats(0, 1)
	} else {
		expect(t, r, selection.Busy) // on a machine slow enough to time out
	}
}

func TestMetricsAndTheLogLeadToTheJournal(t *testing.T) {
	s := newSite(t, need.MySQL(t), "", small)
	n := s.serve("--metrics-listen=127.0.0.1:0", "--log-level=debug")
	student := n.student(0)
	id := student.selects(0).expect(selection.OK).header.Get(api.HeaderRequestID)
	intent{student, selection.Select, "{}", "forged"}.expect(selection.TokenInvalid)
	if s.count("SELECT COUNT(*) FROM journal WHERE request_id = ?", id) != 1 || !strings.Contains(n.log(), `"request_id":"`+id+`"`) {
		t.Errorf("request %q is not in both the journal and the log:\n%s", id, n.log())
	}
	if log := n.log(); strings.Contains(log, student.session) || strings.Contains(log, s.codes[student.actor]) {
		t.Errorf("a secret is in the log:\n%s", log)
	}

	base := regexp.MustCompile(`(http://[\d.:]+)/metrics`).FindStringSubmatch(n.log())[1]
	fetch := func(path string) string {
		response, err := http.Get(base + path)
		must.Succeed(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must.Succeed(t, err)
		return string(body)
	}
	scraped := fetch("/metrics")
	for _, want := range []string{
		`outcomes_total{code="ok"} 1`, `outcomes_total{code="full"} 0`, "token_failures_total 1", "batch_size_count 1", "decision_seconds_count",
		"queue_depth 0", "version_conflicts_total 0", "retries_total 0", "rate_limited_total 0", "redis_fallback 0", "database_up 1", "innodb_row_lock_waits_total",
	} {
		if !strings.Contains(scraped, "\nduoselect_"+want) {
			t.Errorf("no %s", want)
		}
	}
	if !strings.Contains(fetch("/debug/pprof/goroutine?debug=1"), "engine") || strings.Contains(fetch("/debug/pprof/cmdline"), "select-serve") {
		t.Error("pprof should show goroutines, and not the command line")
	}
}
