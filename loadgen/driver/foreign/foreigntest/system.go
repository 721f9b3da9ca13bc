// Package foreigntest runs small selection systems of other shapes than
// duoselect's, each with its profile, mended or with a race planted in it.
package foreigntest

import (
	"cmp"
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
)

// The size of every system.
const (
	Students = 40
	Teachers = 3
	Capacity = 6
)

// A Race is a gap between a check and the write that relies on it.
type Race int

// The races. A request waits in the gap for its rival, so that the race is certain.
const (
	Mended Race = iota
	// LastSeat lets two students past the check of a teacher's last seat. The stored counter stays right.
	LastSeat
	// SameStudent lets two of one student's requests past the check that they hold no seat.
	SameStudent
)

// Options describe a system.
type Options struct {
	Shape Shape
	Race  Race
	// Database is an empty database's URL. The default is a new SQLite file.
	Database string
	// Wrap, if set, stands in front of the system.
	Wrap func(http.Handler) http.Handler
}

// A System is a running system. Dir holds its profile.yaml and students.csv.
type System struct {
	URL, Dir, Database string
	DB                 *sql.DB

	t       testing.TB
	race    Race
	mu      sync.Mutex
	waiting map[string]chan struct{}
	secrets sync.Map
}

// Password is that of a student. It needs escaping wherever it goes.
func Password(student string) string { return `p&a"s/s+=密%` + student }

// Start runs a system until the test ends.
func Start(t testing.TB, o Options) *System {
	t.Helper()
	s := &System{Dir: t.TempDir(), t: t, race: o.Race, waiting: map[string]chan struct{}{}}
	s.Database = cmp.Or(o.Database, filepath.Join(s.Dir, "legacy.db"))
	s.DB = storetest.SQL(t, s.Database)
	s.DB.SetMaxOpenConns(1)
	if !strings.HasPrefix(s.Database, "mysql://") {
		storetest.Exec(t, s.DB, "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF")
	}
	storetest.Exec(t, s.DB, "CREATE TABLE advisor (id INTEGER PRIMARY KEY, quota INTEGER, taken INTEGER)")
	storetest.Exec(t, s.DB, "CREATE TABLE pick (sid VARCHAR(20), tid INTEGER)")
	for id := 1; id <= Teachers; id++ {
		storetest.Exec(t, s.DB, "INSERT INTO advisor VALUES (?, ?, 0)", id, Capacity)
	}
	students := "id,password\n"
	for n := range Students {
		id := fmt.Sprintf("S%02d", n)
		students += id + `,"` + strings.ReplaceAll(Password(id), `"`, `""`) + "\"\n"
	}
	s.Write("students.csv", students)
	s.Write("profile.yaml", o.Shape.profile)
	handler := o.Shape.routes(s)
	if o.Wrap != nil {
		handler = o.Wrap(handler)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Profile is the path of the system's profile.
func (s *System) Profile() string { return filepath.Join(s.Dir, "profile.yaml") }

// Getenv is the environment that the profile needs.
func (s *System) Getenv(name string) string { return map[string]string{"LEGACY_DB": s.Database}[name] }

// Write puts a file beside the profile.
func (s *System) Write(name, text string) {
	s.t.Helper()
	must.Succeed(s.t, os.WriteFile(filepath.Join(s.Dir, name), []byte(text), 0o600))
}

// Edit replaces the first occurrence of old in the profile, and returns the number of its line.
func (s *System) Edit(old, replacement string) int {
	s.t.Helper()
	text, err := os.ReadFile(s.Profile())
	before, after, found := strings.Cut(string(text), old)
	if err != nil || !found {
		s.t.Fatalf("the profile has no %q: %v", old, err)
	}
	s.Write("profile.yaml", before+replacement+after)
	return strings.Count(before, "\n") + 1
}

// An outcome is a decision, in the words of the starter profile.
type outcome string

const (
	granted outcome = "操作成功"
	full    outcome = "名额已满"
	already outcome = "不能重复选择"
	notHeld outcome = "尚未选择"
	failed  outcome = "系统错误"
)

func (s *System) choose(student, teacher string) outcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	var own, taken, quota int
	err := s.DB.QueryRow("SELECT (SELECT COUNT(*) FROM pick WHERE sid = ?), taken, quota FROM advisor WHERE id = ?", student, teacher).Scan(&own, &taken, &quota)
	count := "taken + 1"
	switch {
	case err != nil:
		return failed
	case own > 0:
		return already
	case taken >= quota:
		return full
	case s.race == LastSeat && taken == quota-1:
		s.meet(teacher, time.Minute)
		count = "quota"
	case s.race == SameStudent:
		s.meet(student, 300*time.Millisecond) // some requests have no rival, and one pair that meets is enough
	}
	if _, err := s.DB.Exec("INSERT INTO pick VALUES (?, ?)", student, teacher); err != nil {
		return failed
	}
	return s.setTaken(teacher, count)
}

// meet lets go of the lock until a rival with the same key is past its check too, or none has come.
func (s *System) meet(key string, within time.Duration) {
	if rival, waits := s.waiting[key]; waits {
		close(rival)
		delete(s.waiting, key)
		return
	}
	met := make(chan struct{})
	s.waiting[key] = met
	s.mu.Unlock()
	select {
	case <-met:
	case <-time.After(within):
	}
	s.mu.Lock()
	if s.waiting[key] == met {
		delete(s.waiting, key)
	}
}

func (s *System) drop(student, teacher string) outcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	result, err := s.DB.Exec("DELETE FROM pick WHERE sid = ? AND tid = ?", student, teacher)
	if err != nil {
		return failed
	}
	if deleted, _ := result.RowsAffected(); deleted == 0 {
		return notHeld
	}
	return s.setTaken(teacher, "taken - 1")
}

func (s *System) setTaken(teacher, to string) outcome {
	if _, err := s.DB.Exec("UPDATE advisor SET taken = "+to+" WHERE id = ?", teacher); err != nil {
		return failed
	}
	return granted
}
