package server_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/notify/notifytest"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// monitored is a server with metrics and a chat group.
type monitored struct {
	*node
	chat *notifytest.Robot
}

func (s *site) serveMonitored(args ...string) monitored {
	chat := &notifytest.Robot{Service: "json"}
	return monitored{s.serve(append(args, "--metrics-listen=127.0.0.1:0", "--alert-webhook="+chat.Listen(s.t))...), chat}
}

func (m monitored) databaseUp() bool {
	response, err := http.Get(regexp.MustCompile(`http://[\d.:]+/metrics`).FindString(m.log()))
	must.Succeed(m.site.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must.Succeed(m.site.t, err)
	return !strings.Contains(string(body), "\nduoselect_database_up 0")
}

func (m monitored) hears(text string) {
	m.site.t.Helper()
	must.Eventually(m.site.t, "the alert "+text, func() bool { return strings.Contains(strings.Join(m.chat.Texts(), "\n"), text) })
}

// expectStall checks that all three monitors notice, and that the alert has cause in it.
func (m monitored) expectStall(cause string) {
	m.site.t.Helper()
	if ready, up := m.readyStatus(), m.databaseUp(); ready != http.StatusServiceUnavailable || up {
		m.site.t.Fatalf("while nothing commits /readyz is %d and database_up %t", ready, up)
	}
	m.hears(cause)
	m.site.t.Log(m.chat.Texts())
}

func (m monitored) expectRecovery() {
	m.site.t.Helper()
	must.Eventually(m.site.t, "ready again", func() bool { return m.readyStatus() == http.StatusOK && m.databaseUp() })
	m.hears("The database works again")
}

func onBothMySQLs(t *testing.T, test func(t *testing.T, db string)) {
	t.Parallel()
	t.Run("mysql", func(t *testing.T) { t.Parallel(); test(t, need.MySQL(t)) })
	t.Run("mariadb", func(t *testing.T) { t.Parallel(); test(t, need.MariaDB(t)) })
}

// reissue is a running `codes --reissue`.
type reissue struct {
	*child.Process
	file   string
	output strings.Builder
}

func (s *site) startReissue() *reissue {
	r := &reissue{file: filepath.Join(s.t.TempDir(), "codes.csv")}
	cmd := s.command("codes", "--out", r.file, "--reissue", studentActor(1).ID)
	cmd.Stdout, cmd.Stderr = &r.output, &r.output
	var err error
	r.Process, err = child.Start(cmd)
	must.Succeed(s.t, err)
	s.t.Cleanup(r.Kill)
	return r
}

// suspend returns once the process has stopped.
func suspend(t *testing.T, p *child.Process, signal syscall.Signal) {
	t.Helper()
	must.Succeed(t, syscall.Kill(p.PID(), signal))
	must.Eventually(t, "the process stops", func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.PID()))
		must.Succeed(t, err)
		return strings.Contains(string(stat), ") T ")
	})
}

func resume(t *testing.T, p *child.Process) { must.Succeed(t, syscall.Kill(p.PID(), syscall.SIGCONT)) }

// suspendAt stops the process that start returns while it waits to write to table, and then lets that write through.
func (s *site) suspendAt(table string, signal syscall.Signal, start func() *child.Process) {
	blocker, err := s.sql.BeginTx(s.t.Context(), nil)
	must.Succeed(s.t, err)
	defer blocker.Rollback()
	_, err = blocker.ExecContext(s.t.Context(), "SELECT 1 FROM "+table+" FOR UPDATE")
	must.Succeed(s.t, err)
	process := start()
	must.Eventually(s.t, "the write waits", func() bool {
		return s.count("SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND info REGEXP ?",
			"(?s)^(INSERT|REPLACE|DELETE|UPDATE)( .*)? "+table) > 0
	})
	suspend(s.t, process, signal)
}

func TestTheRoundGoesOnPastASuspendedCommand(t *testing.T) {
	onBothMySQLs(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", small)
		n := s.serveMonitored()
		taking := n.student(0).selects(0)
		var command *reissue
		s.suspendAt("account", syscall.SIGTSTP, func() *child.Process { command = s.startReissue(); return command.Process })
		suspended := time.Now()
		n.expectStall("The oldest holder is connection ")
		taking.expect(selection.OK)
		t.Logf("the round went on after %s", time.Since(suspended))
		n.expectRecovery()

		resume(t, command.Process)
		if err := command.Wait(); err == nil || !strings.Contains(command.output.String(), "was suspended (Ctrl-Z)") {
			t.Errorf("the command ended with %v: %s", err, &command.output)
		}
		if _, err := os.Stat(command.file); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("codes that never took effect were kept: %v", err)
		}
		n.student(1) // the old code still works
	})
}

func TestTheRoundGoesOnPastAFrozenServer(t *testing.T) {
	onBothMySQLs(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", small)
		frozen, other := s.serve(), s.serve()
		leaving, taking := frozen.student(1), other.student(0).selects(0)
		answered := make(chan reply, 1)
		// A sign-out shares the cohort's lock, so the office waits for it, and every decision for the office.
		s.suspendAt("service", syscall.SIGSTOP, func() *child.Process {
			go func() { answered <- leaving.call(http.MethodDelete, "sessions", nil) }()
			return frozen.Process
		})
		s.run("codes", "--out", filepath.Join(t.TempDir(), "codes.csv"), "--reissue", studentActor(2).ID)
		taking.expect(selection.OK)

		resume(t, frozen.Process)
		if r := <-answered; r.Code == selection.OK {
			t.Errorf("a sign-out that was undone answered %s", r.body)
		}
		leaving.selects(1).expect(selection.OK)
	})
}

// startSlowReissue returns once the command is inside its SQLite transaction.
func (s *site) startSlowReissue() *reissue {
	storetest.Exec(s.t, s.sql, `CREATE TRIGGER slow AFTER UPDATE ON cohort BEGIN
		SELECT COUNT(*) FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000) SELECT i FROM n); END`)
	command := s.startReissue()
	writing := regexp.MustCompile(fmt.Sprintf(`WRITE +%d \S+ 120 `, command.PID()))
	must.Eventually(s.t, "the command has the write lock", func() bool {
		locks, err := os.ReadFile("/proc/locks")
		must.Succeed(s.t, err)
		return writing.Match(locks)
	})
	return command
}

func TestOnSQLiteCtrlZWaitsForTheTransaction(t *testing.T) {
	t.Parallel()
	s := sqliteSite(t, small)
	taking, version := s.serve().student(0).selects(0), s.count("SELECT roster_version FROM cohort")
	command := s.startSlowReissue()
	suspend(t, command.Process, syscall.SIGTSTP)
	if s.count("SELECT roster_version FROM cohort") == version {
		t.Fatal("the command stopped before its commit")
	}
	taking.expect(selection.OK)
	resume(t, command.Process)
	if err := command.Wait(); err != nil {
		t.Errorf("the command ended with %v: %s", err, &command.output)
	}
}

func TestTheAlertNamesWhoHoldsSQLitesLock(t *testing.T) {
	t.Parallel()
	s := sqliteSite(t, small)
	n := s.serveMonitored()
	command := s.startSlowReissue()
	suspend(t, command.Process, syscall.SIGSTOP)
	n.expectStall(fmt.Sprintf("Process %d (duoselect", command.PID()))
	resume(t, command.Process)
	n.expectRecovery()
}

func TestAFullDiskUnderSQLiteIsNamed(t *testing.T) {
	s := sqliteSite(t, small)
	disk, copied := t.TempDir(), filepath.Join(t.TempDir(), "copy.db")
	storetest.Exec(t, s.sql, "VACUUM INTO ?", copied)
	// The server gets a small disk that only it can see.
	wrapper := filepath.Join(t.TempDir(), "on-a-small-disk")
	script := fmt.Sprintf("#!/bin/sh\nexec %s --map-root-user --mount sh -c 'mount -t tmpfs -o size=8m none %s && cp %s %[2]s && exec \"$@\"' sh %[4]s \"$@\"\n",
		need.Unshare(t), disk, copied, need.Duoselect(t))
	must.Succeed(t, os.WriteFile(wrapper, []byte(script), 0o700))
	t.Setenv("DUOSELECT_TEST_BINARY", wrapper)
	s.db = filepath.Join(disk, "copy.db")
	n := s.serveMonitored()
	n.student(0).selects(0).expect(selection.OK)
	taking := n.student(1).selects(0)

	filler := fmt.Sprintf("/proc/%d/root%s/filler", n.PID(), disk)
	if err := os.WriteFile(filler, make([]byte, 8<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk gave %v", err)
	}
	expect(t, taking.once(), selection.Busy)
	n.expectStall("copy.db is full")
	must.Succeed(t, os.Remove(filler))
	taking.expect(selection.OK)
	n.expectRecovery()
}

func TestAStalledReplicaDoesNotUseUpMySQLsConnections(t *testing.T) {
	t.Parallel()
	// Started through a link, mysqld looks for its plugins beside the link.
	mysqld, err := filepath.EvalSymlinks(need.Program(t, "mysqld"))
	must.Succeed(t, err)
	const students, documentedLimit = 40, 22
	source, err := testenv.StartMySQL(t.Context(), testenv.Options{
		MySQLArgs: []string{
			"--basedir=" + filepath.Dir(filepath.Dir(mysqld)), "--plugin-load-add=semisync_source.so", "--rpl-semi-sync-source-timeout=4294967295",
		},
	})
	must.Succeed(t, err)
	t.Cleanup(func() { _ = source.Close() })
	s := newSite(t, source.URL(), "", storetest.Cohort{Teachers: students, Students: students, Capacity: 1})
	storetest.Exec(t, s.sql, "CREATE USER serving IDENTIFIED BY 'serving'")
	storetest.Exec(t, s.sql, "GRANT SELECT, INSERT, UPDATE, DELETE ON duoselect.* TO serving")
	s.db = "mysql://serving:serving@" + source.Addr() + "/duoselect"
	// One commit for each request abandons connections fastest.
	n := s.serveMonitored("--strategy=optimistic", "--rate-limit=off")
	intents := atOnce(students, func(i int) intent { return n.student(i).selects(i) })

	// With no replica connected, no commit is ever acknowledged.
	storetest.Exec(t, s.sql, "SET GLOBAL rpl_semi_sync_source_enabled = ON")
	most := 0
	// The server gives up on a commit after 5 s, so this abandons each connection twice.
	for began := time.Now(); time.Since(began) < 12*time.Second; {
		for _, r := range atOnce(students, func(i int) reply { return intents[i].once() }) {
			if !r.Code.Retryable() {
				t.Fatalf("an unacknowledged commit was answered: %s", r.body)
			}
		}
		most = max(most, s.count("SELECT COUNT(*) FROM information_schema.processlist WHERE user = 'serving'"))
	}
	if t.Logf("at most %d connections", most); most > documentedLimit {
		t.Errorf("the server had %d connections", most)
	}
	n.expectStall("semi-synchronous replica")

	storetest.Exec(t, s.sql, "SET GLOBAL rpl_semi_sync_source_enabled = OFF")
	expectCodes(t, race(intents...), map[selection.Code]int{selection.OK: students})
	n.expectRecovery()
	for i := range students {
		s.expectSeats(i, 1)
	}
}
