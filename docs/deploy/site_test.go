//go:build unix

package deploy_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// site is a deployment on loopback, with TLS on every link.
type site struct {
	t             *testing.T
	dir, password string
	mysql, redis  string // addresses
	group         *testenv.Group
}

type server struct {
	process            *child.Process
	addr, metrics, log string
}

func newSite(t *testing.T) *site { return newSiteOf(t, 1) }

func newSiteOf(t *testing.T, mysqlNodes int) *site {
	for _, program := range []string{"mysqld", "redis-server", "nginx", "openssl"} {
		need.Program(t, program)
	}
	s := &site{t: t, dir: t.TempDir(), password: rand.Text()}
	cert, key := s.makeCertificate()

	s.redis = s.freeAddr()
	_, tlsPort, _ := net.SplitHostPort(s.redis)
	redisUser := s.only(`(?m)^user (duoselect on .*)$`, "../operations.md")
	mysqlArgs := []string{"--ssl-cert=" + cert, "--ssl-key=" + key, "--require-secure-transport=ON"}
	if mysqlNodes > 1 {
		mysqlArgs = s.groupArgs()
	}
	env, err := testenv.Start(t.Context(), testenv.Options{
		MySQLNodes: mysqlNodes, MySQLArgs: mysqlArgs,
		RedisArgs: append([]string{"--tls-port", tlsPort, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no", "--user"},
			strings.Fields(strings.Replace(redisUser, "PASSWORD", s.password, 1))...),
	})
	must.Succeed(t, err)
	t.Cleanup(func() { must.Succeed(t, env.Close()) })
	s.mysql, s.group = env.MySQL.Addr(), env.Group
	s.grant(env.MySQL)
	return s
}

func (s *site) makeCertificate() (cert, key string) {
	cert, key = s.path("site.pem"), s.path("site.key")
	s.succeed(exec.CommandContext(s.t.Context(), "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1",
		"-subj", "/CN=duoselect", "-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key))
	return cert, key
}

func (s *site) grant(server *testenv.MySQL) {
	db, err := server.Open()
	must.Succeed(s.t, err)
	defer db.Close()
	grants := s.read("grants.sql")
	statements := strings.Split(strings.TrimSuffix(grants, ";\n"), ";\n")
	for _, account := range matches(`CREATE USER (\w+)`, grants) {
		statements = append(statements, fmt.Sprintf("ALTER USER %s IDENTIFIED BY '%s' ACCOUNT UNLOCK", account, s.password))
	}
	for _, statement := range statements {
		_, err := db.ExecContext(s.t.Context(), statement)
		must.Succeed(s.t, err)
	}
}

// command is duoselect with these arguments, as one of the accounts of grants.sql.
func (s *site) command(account string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), need.Duoselect(s.t), args...)
	cmd.Dir = s.dir
	cmd.Env = []string{
		"TMPDIR=" + s.dir,
		fmt.Sprintf("DUOSELECT_DB=mysql://%s:%s@%s/duoselect?tls-ca=site.pem", account, s.password, s.mysql),
		fmt.Sprintf("DUOSELECT_REDIS=rediss://duoselect:%s@%s?tls-ca=site.pem", s.password, s.redis),
	}
	return cmd
}

func (s *site) run(account string, args ...string) {
	s.t.Helper()
	s.succeed(s.command(account, args...))
}

func (s *site) succeed(cmd *exec.Cmd) {
	s.t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
}

// startServer runs the systemd unit's command line.
func (s *site) startServer(flags ...string) server {
	addr, metrics := s.freeAddr(), s.freeAddr()
	line := strings.NewReplacer("127.0.0.1:%i", addr, "127.0.0.1:1%i", metrics).
		Replace(s.only(`(?m)^ExecStart=\S+ (.*)`, "duoselect@.service"))
	process, log := s.start(s.command("duoselect", append(strings.Fields(line), flags...)...), addr)
	return server{process, addr, metrics, log}
}

// startNginx runs nginx.conf with only its addresses, files and user changed, and returns its URL.
func (s *site) startNginx(first, second string) string {
	addr := s.freeAddr()
	me, err := user.Current()
	must.Succeed(s.t, err)
	group, err := user.LookupGroupId(me.Gid)
	must.Succeed(s.t, err)
	var limit syscall.Rlimit
	must.Succeed(s.t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	scratch := ""
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		scratch += fmt.Sprintf("%s_temp_path %s;", kind, s.path(kind))
	}
	config := strings.NewReplacer(
		"user www-data", "user "+me.Username+" "+group.Name, "nofile 65536", fmt.Sprint("nofile ", min(limit.Max, 65536)),
		"listen 443", "listen "+addr, "127.0.0.1:8081", first, "127.0.0.1:8082", second,
		"/var/log/nginx/error.log", "stderr", "/var/log/nginx", s.dir, "/run", s.dir, "/etc/duoselect", s.dir,
		"http {", "http {"+scratch,
	).Replace(s.read("nginx.conf"))
	must.Succeed(s.t, os.WriteFile(s.path("nginx.conf"), []byte(config), 0o600))
	s.start(exec.CommandContext(s.t.Context(), "nginx", "-c", s.path("nginx.conf"), "-g", "daemon off;"), addr)
	return "https://" + addr
}

// start returns once cmd listens on addr.
func (s *site) start(cmd *exec.Cmd, addr string) (_ *child.Process, logPath string) {
	log, err := os.CreateTemp(s.dir, "log")
	must.Succeed(s.t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	process, err := child.Start(cmd)
	must.Succeed(s.t, err)
	s.t.Cleanup(func() {
		process.Kill()
		if s.t.Failed() {
			s.t.Logf("%v printed:\n%s", cmd.Args, s.read(log.Name()))
		}
	})
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	must.Succeed(s.t, process.WaitReady(ctx, func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
		if err != nil {
			return err
		}
		return conn.Close()
	}))
	return process, log.Name()
}

func (s *site) freeAddr() string {
	addr, err := child.FreeAddr()
	must.Succeed(s.t, err)
	return addr
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) read(path string) string {
	text, err := os.ReadFile(path)
	must.Succeed(s.t, err)
	return string(text)
}

// only returns the one match of pattern's group in a file.
func (s *site) only(pattern, path string) string {
	found := matches(pattern, s.read(path))
	if len(found) != 1 {
		s.t.Fatalf("%s has %d matches of %s, want one", path, len(found), pattern)
	}
	return found[0]
}
