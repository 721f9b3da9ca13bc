package testenv_test

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// eachKind runs test on local programs and on containers, and then checks
// that it left no file and no container behind.
func eachKind(t *testing.T, test func(t *testing.T, opts testenv.Options)) {
	t.Run("local", func(t *testing.T) {
		need.Program(t, "mysqld")
		need.Program(t, "redis-server")
		dir := t.TempDir()
		t.Setenv("TMPDIR", dir)
		test(t, testenv.Options{Kind: testenv.Local})
		if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
			t.Errorf("left behind: %v (%v)", left, err)
		}
	})
	t.Run("containers", func(t *testing.T) {
		need.Docker(t)
		// Other packages' tests run containers too, so an argument marks these.
		mark := "--loose-mark-" + filepath.Base(filepath.Dir(t.TempDir()))
		test(t, testenv.Options{Kind: testenv.Containers, MySQLArgs: []string{mark}})
		if all := containers(t); strings.Contains(all, mark) {
			t.Errorf("left behind:\n%s", all)
		}
	})
}

func containers(t *testing.T) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "docker", "ps", "--all", "--no-trunc", "--format", "{{.Command}} {{.Ports}}").Output()
	must.Succeed(t, err)
	return string(out)
}

func wantClosed(t *testing.T, addr string) {
	t.Helper()
	dialer := net.Dialer{Timeout: time.Second}
	if conn, err := dialer.DialContext(t.Context(), "tcp", addr); err == nil {
		conn.Close()
		t.Errorf("%s accepts connections", addr)
	}
}

func TestServersSurviveFaults(t *testing.T) {
	eachKind(t, func(t *testing.T, opts testenv.Options) {
		env, err := testenv.Start(t.Context(), opts)
		must.Succeed(t, err)
		t.Run("only on 127.0.0.1", func(t *testing.T) {
			// A server on every interface would answer on all of 127/8.
			wantClosed(t, strings.Replace(env.MySQL.Addr(), "127.0.0.1", "127.0.0.2", 1))
			wantClosed(t, strings.Replace(env.Redis.Addr(), "127.0.0.1", "127.0.0.2", 1))
		})
		t.Run("MySQL keeps commits", func(t *testing.T) { testMySQLKeepsCommits(t, env.MySQL) })
		t.Run("Redis forgets", func(t *testing.T) { testRedisForgets(t, env.Redis) })
		must.Succeed(t, env.Close())
		wantClosed(t, env.MySQL.Addr())
		wantClosed(t, env.Redis.Addr())
	})
}

func testMySQLKeepsCommits(t *testing.T, server *testenv.MySQL) {
	ctx := t.Context()
	db, err := server.Open()
	must.Succeed(t, err)
	defer db.Close()
	table := filepath.Base(server.URL()) + ".kept"
	_, err = db.ExecContext(ctx, "CREATE TABLE "+table+" AS SELECT 42 AS answer")
	must.Succeed(t, err)

	must.Succeed(t, server.Kill(ctx))
	wantClosed(t, server.Addr())
	must.Succeed(t, server.Restart(ctx))

	var answer, flush, sync int
	must.Succeed(t, db.QueryRowContext(ctx, "SELECT answer, @@innodb_flush_log_at_trx_commit, @@sync_binlog FROM "+table).Scan(&answer, &flush, &sync))
	if answer != 42 || flush != 1 || sync != 1 {
		t.Errorf("answer, flush and sync are %d, %d and %d, want 42, 1 and 1", answer, flush, sync)
	}
	if log, err := server.Log(ctx); err != nil || strings.Count(log, "ready for connections") < 2 {
		t.Errorf("the log does not show both starts (%v):\n%s", err, log)
	}
	if version, err := server.Version(ctx); err != nil || !strings.Contains(version, ".") {
		t.Errorf("version %q (%v)", version, err)
	}
}

func testRedisForgets(t *testing.T, server *testenv.Redis) {
	ctx := t.Context()
	config, err := redis.ParseURL(server.URL())
	must.Succeed(t, err)
	client := redis.NewClient(config)
	defer client.Close()
	for name, fault := range map[string]func(context.Context) error{"Flush": server.Flush, "Restart": server.Restart} {
		must.Succeed(t, client.Set(ctx, "key", "value", 0).Err())
		must.Succeed(t, fault(ctx))
		if err := client.Get(ctx, "key").Err(); !errors.Is(err, redis.Nil) {
			t.Errorf("GET after %s: %v, want no such key", name, err)
		}
	}
	stranger := redis.NewClient(&redis.Options{Addr: server.Addr()})
	defer stranger.Close()
	if err := stranger.Ping(ctx).Err(); !redis.IsAuthError(err) {
		t.Errorf("PING without the password: %v, want a refusal", err)
	}
	if version, err := server.Version(ctx); err != nil || !strings.Contains(version, ".") {
		t.Errorf("version %q (%v)", version, err)
	}
}

func TestFailedStartQuotesTheLogAndLeavesNothing(t *testing.T) {
	eachKind(t, func(t *testing.T, opts testenv.Options) {
		opts.RedisArgs = []string{"--no-such-setting", "1"}
		_, err := testenv.Start(t.Context(), opts)
		if err == nil || !strings.Contains(err.Error(), "start Redis") || !strings.Contains(err.Error(), "no-such-setting") {
			t.Errorf("got %v, want Redis's own complaint", err)
		}
	})
}

func TestInterruptedStartLeavesNothing(t *testing.T) {
	eachKind(t, func(t *testing.T, opts testenv.Options) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := testenv.Start(ctx, opts); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the context's error", err)
		}
	})
}

func TestMariaDBServesAsLocalMySQL(t *testing.T) {
	need.Program(t, "mariadb-install-db")
	dir := t.TempDir()
	must.Succeed(t, os.Symlink(need.Program(t, "mariadbd"), filepath.Join(dir, "mysqld")))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	server, err := testenv.StartMySQL(t.Context(), testenv.Options{})
	must.Succeed(t, err)
	defer server.Close()
	if version, err := server.Version(t.Context()); err != nil || !strings.Contains(version, "MariaDB") {
		t.Errorf("version %q (%v), want MariaDB", version, err)
	}
	testMySQLKeepsCommits(t, server)
}

func TestMissingProgramNamesTheOtherWays(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := testenv.Start(t.Context(), testenv.Options{Kind: testenv.Local})
	if !errors.Is(err, testenv.ErrUnavailable) ||
		!strings.Contains(err.Error(), "--env containers") || !strings.Contains(err.Error(), "--env embedded") {
		t.Errorf("got %v, want the other environments named", err)
	}
}

func TestViaKeepsCredentialsAndDatabase(t *testing.T) {
	got, err := testenv.Via("mysql://root:secret@127.0.0.1:1/name", "127.0.0.1:2")
	if want := "mysql://root:secret@127.0.0.1:2/name"; err != nil || got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}
