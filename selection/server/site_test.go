package server_test

import (
	"bufio"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// site is a cohort in which everyone has a code, for real server processes to serve.
type site struct {
	t         *testing.T
	db, redis string // as servers and commands get them
	store     *store.Store
	sql       *sql.DB
	codes     map[selection.Actor]string
	signer    *auth.Signer
}

// atOnce runs n calls together.
func atOnce[Result any](n int, call func(i int) Result) []Result {
	results, start := make([]Result, n), make(chan struct{})
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { <-start; results[i] = call(i) })
	}
	close(start)
	group.Wait()
	return results
}

func studentActor(i int) selection.Actor {
	return selection.Actor{Role: selection.RoleStudent, ID: string(storetest.Student(i))}
}

func teacherActor(i int) selection.Actor {
	return selection.Actor{Role: selection.RoleTeacher, ID: string(storetest.Teacher(i))}
}

func sqliteSite(t *testing.T, cohort storetest.Cohort) *site {
	return newSite(t, filepath.Join(t.TempDir(), "cohort.db"), "", cohort)
}

func newSite(t *testing.T, db, redis string, cohort storetest.Cohort) *site {
	s := &site{t: t, db: db, redis: redis, store: storetest.New(t, db, cohort), sql: storetest.SQL(t, db), codes: map[selection.Actor]string{}}
	everyone := []selection.Actor{selection.Office}
	for i := range cohort.Students {
		everyone = append(everyone, studentActor(i))
	}
	for i := range cohort.Teachers {
		everyone = append(everyone, teacherActor(i))
	}
	s.issueCodes(everyone...)
	return s
}

func (s *site) issueCodes(actors ...selection.Actor) {
	accounts := make([]store.Account, len(actors))
	for i, actor := range actors {
		accounts[i].Actor = actor
		s.codes[actor], accounts[i].Credential = auth.NewCode()
	}
	must.Succeed(s.t, s.store.Update(s.t.Context(), func(tx *store.Tx) error {
		key, err := tx.SigningKey()
		if s.signer = auth.NewSigner(key); err != nil {
			return err
		}
		return tx.SaveAccounts(accounts)
	}))
}

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.Command(need.Duoselect(s.t), args...)
	cmd.Env = append(os.Environ(), "DUOSELECT_DB="+s.db, "DUOSELECT_REDIS="+s.redis, "LC_ALL=C", "TZ=UTC")
	return cmd
}

// run runs a command that must succeed, and returns what it printed.
func (s *site) run(args ...string) string {
	s.t.Helper()
	output, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (s *site) count(query string, args ...any) int {
	s.t.Helper()
	return storetest.Count(s.t, s.sql, query, args...)
}

// expectSeats checks a teacher's seats, by the records and by the counter.
func (s *site) expectSeats(teacher, want int) {
	s.t.Helper()
	id := string(storetest.Teacher(teacher))
	held := s.count("SELECT COUNT(*) FROM choose_record WHERE teacher_id = ? AND status IN ('SELECTED', 'CONFIRMED')", id)
	if counted := s.count("SELECT capacity - remain FROM teacher WHERE id = ?", id); held != want || counted != want {
		s.t.Errorf("%s holds %d and counts %d, want %d", id, held, counted, want)
	}
}

// node is one running select-serve.
type node struct {
	*child.Process
	site    *site
	url     string
	logPath string
}

// serve starts a server. Self-healing is off, so that it cannot hide a fault.
func (s *site) serve(args ...string) *node {
	s.t.Helper()
	cmd := s.command(append([]string{"select-serve", "--listen=127.0.0.1:0", "--metrics-listen=off", "--reconcile-every=off"}, args...)...)
	log, err := os.Create(filepath.Join(s.t.TempDir(), "server.log"))
	must.Succeed(s.t, err)
	defer log.Close()
	stdout, writer, err := os.Pipe()
	must.Succeed(s.t, err)
	defer stdout.Close()
	cmd.Stdout, cmd.Stderr = writer, log
	n := &node{site: s, logPath: log.Name()}
	n.Process, err = child.Start(cmd)
	must.Succeed(s.t, err)
	must.Succeed(s.t, writer.Close())
	s.t.Cleanup(n.Kill)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		s.t.Fatalf("the server did not start: %s", n.log())
	}
	n.url = strings.TrimSpace(strings.TrimPrefix(line, "Serving "))
	return n
}

// restart kills the server and starts another on its address.
func (n *node) restart(args ...string) {
	n.Kill()
	n.Process = n.site.serve(append(args, "--listen="+n.address())...).Process
}

func (n *node) address() string { return n.url[strings.Index(n.url, "//")+2:] }

func (n *node) log() string {
	text, err := os.ReadFile(n.logPath)
	must.Succeed(n.site.t, err)
	return string(text)
}
