package main

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// ownMySQL is a server whose global settings a test may change.
type ownMySQL struct {
	*testenv.MySQL
	root *sql.DB
}

// startOwnMySQL runs program as mysqld. It has an account without privileges,
// since init_connect and read_only pass over root.
func startOwnMySQL(t *testing.T, program string, args ...string) ownMySQL {
	dir := t.TempDir()
	must.Succeed(t, os.Symlink(need.Program(t, program), filepath.Join(dir, "mysqld")))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	server, err := testenv.StartMySQL(t.Context(), testenv.Options{MySQLArgs: args})
	must.Succeed(t, err)
	t.Cleanup(func() { must.Succeed(t, server.Close()) })
	m := ownMySQL{server, storetest.SQL(t, server.URL())}
	m.exec(t, "CREATE USER office@localhost IDENTIFIED BY 'secret'")
	m.exec(t, "GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX ON *.* TO office@localhost")
	return m
}

func (m ownMySQL) exec(t *testing.T, statement string) {
	t.Helper()
	storetest.Exec(t, m.root, statement)
}

// setGlobal holds until the test ends.
func (m ownMySQL) setGlobal(t *testing.T, name, value string) {
	t.Helper()
	m.exec(t, "SET GLOBAL "+name+" = "+value)
	t.Cleanup(func() {
		_, err := m.root.ExecContext(context.Background(), "SET GLOBAL "+name+" = DEFAULT")
		must.Succeed(t, err)
	})
}

// database is the unprivileged account's URL for a database that need not exist.
func (m ownMySQL) database(name string) database {
	return database((&url.URL{Scheme: "mysql", User: url.UserPassword("office", "secret"), Host: m.Addr(), Path: name}).String())
}

// database is a URL for --db.
type database string

// sibling is another database by the same route.
func (db database) sibling(name string) database {
	return db[:strings.LastIndex(string(db), "/")+1] + database(name)
}

func (db database) run(t *testing.T, args ...string) (output string, status int) {
	t.Helper()
	program := need.Duoselect(t)
	// A server that should have refused to start ends here.
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"DUOSELECT_DB=" + string(db)}
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

func (db database) succeeds(t *testing.T, args ...string) string {
	t.Helper()
	output, status := db.run(t, args...)
	if status != 0 {
		t.Fatalf("%v: exit %d: %s", args, status, output)
	}
	return output
}

func (db database) export(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "results.csv")
	db.succeeds(t, "export", "--out", path)
	text, err := os.ReadFile(path)
	must.Succeed(t, err)
	return string(text)
}

func (db database) refuses(t *testing.T, cause string, args ...string) {
	t.Helper()
	output, status := db.run(t, args...)
	if status != 1 || !strings.Contains(output, cause) || strings.Contains(output, "cannot reach") {
		t.Errorf("%v: exit %d: %s\nwant exit 1 and %q", args, status, output, cause)
	}
}

var (
	seedSmall   = []string{"seed", "--teachers", "3", "--students", "9", "--capacity", "3"}
	startServer = []string{"select-serve", "--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0"}
)
