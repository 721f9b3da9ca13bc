package engine

import (
	"database/sql"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/guard"
	"github.com/duoselect/duoselect/selection/metrics"
	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

var (
	signer  = auth.NewSigner(auth.NewKey())
	servers = map[string]func(testing.TB) string{"mysql": need.MySQL, "mariadb": need.MariaDB}
)

// testEngine is an engine with a store of its own, as a server has.
type testEngine struct {
	*Engine
	log      *logBuffer
	registry *metrics.Registry
	roster   selection.Roster
}

func start(t testing.TB, url string, strategy selection.Strategy) testEngine {
	s, err := store.Open(t.Context(), url)
	must.Succeed(t, err)
	t.Cleanup(func() { _ = s.Close() })
	log := new(logBuffer)
	registry := metrics.NewRegistry()
	config := Config{Store: s, Metrics: metrics.New(registry.Group("")), Log: slog.New(slog.NewTextHandler(log, nil))}
	if strategy.NeedsRedis() {
		config.Redis, err = guard.OpenRedis(need.Redis(t), config.Log)
		must.Succeed(t, err)
		t.Cleanup(func() { _ = config.Redis.Close() })
	}
	config.Guard = guard.New(guard.Limit{}, config.Redis)
	e := testEngine{Engine: New(config), log: log, registry: registry}
	t.Cleanup(e.Close)
	must.Succeed(t, s.View(t.Context(), func(snap *store.Snapshot) error {
		e.roster = snap.Cohort.Roster()
		return e.SetStrategy(strategy, snap.Cohort)
	}))
	return e
}

// selects is a student's selection with a new token.
func (e testEngine) selects(student, teacher int) *selection.Command {
	cmd := storetest.ByStudent(selection.Select, storetest.Student(student), storetest.Teacher(teacher))
	_, cmd.Token = signer.NewToken(cmd.Actor, cmd.At)
	cmd.Roster, cmd.RequestID = e.roster, string(cmd.Students[0])
	return cmd
}

// send submits cmd as arriving now.
func (e testEngine) send(cmd *selection.Command) selection.Code {
	cmd.At = time.Now()
	return e.Submit(cmd).Code
}

// settle sends cmd until its answer is final.
func (e testEngine) settle(t testing.TB, cmd *selection.Command) (code selection.Code) {
	t.Helper()
	must.Eventually(t, "a final answer", func() bool { code = e.send(cmd); return code.Final() })
	return code
}

func (e testEngine) metric(name string) string {
	page := httptest.NewRecorder()
	e.registry.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	return regexp.MustCompile(`\nduoselect_` + name + ` (.*)`).FindStringSubmatch(page.Body.String())[1]
}

// holdLock locks a row as an admin's open transaction would, until release is called.
func holdLock(t testing.TB, db *sql.DB, row string) (release func()) {
	tx, err := db.BeginTx(t.Context(), nil)
	must.Succeed(t, err)
	var found int
	must.Succeed(t, tx.QueryRowContext(t.Context(), "SELECT 1 FROM "+row+" FOR UPDATE").Scan(&found))
	return func() { must.Succeed(t, tx.Rollback()) }
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

func (b *logBuffer) has(text string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Contains(b.text.String(), text)
}
