package testenv

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/go-sql-driver/mysql"
)

const firstDatabase = "duoselect"

// Durability is spelt out, so that no image's or build's own defaults can
// flatter a measurement.
var mysqlSettings = []string{
	"--innodb-flush-log-at-trx-commit=1",
	"--sync-binlog=1",
	"--max-connections=1000",
	"--loose-mysqlx=0",
}

// MySQL is a running MySQL server, or MariaDB where that is the mysqld on
// PATH or the image. Its URL names an empty database.
type MySQL struct{ service }

// StartMySQL is Start for MySQL alone.
func StartMySQL(ctx context.Context, opts Options) (*MySQL, error) {
	m, err := newMySQL()
	if err != nil {
		return nil, err
	}
	m.probe = func(ctx context.Context) error { return m.execute(ctx, "CREATE DATABASE IF NOT EXISTS "+firstDatabase) }
	args := slices.Concat(mysqlSettings, opts.MySQLArgs)
	m.host, err = hostFor(opts,
		func() (host, error) { return m.local(args) },
		func() (host, error) {
			env := map[string]string{"MYSQL_ROOT_PASSWORD": m.password(), "MYSQL_ROOT_HOST": "%"}
			return newContainer(ctx, cmp.Or(opts.MySQLImage, DefaultMySQLImage), "3306/tcp", m.Addr(), env, args)
		})
	if err != nil {
		return nil, err
	}
	if err := m.start(ctx); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func newMySQL() (*MySQL, error) {
	base, err := newService("MySQL", "mysql", "root")
	base.url.Path = "/" + firstDatabase
	return &MySQL{base}, err
}

// Version returns the version that the server reports.
func (m *MySQL) Version(ctx context.Context) (string, error) {
	db, err := m.Open()
	if err != nil {
		return "", err
	}
	defer db.Close()
	var version string
	err = db.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version)
	return version, err
}

// Open returns a pool of root connections with no database chosen.
func (m *MySQL) Open() (*sql.DB, error) {
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", m.Addr()
	config.User, config.Passwd = m.url.User.Username(), m.password()
	config.TLSConfig = "preferred" // MySQLArgs may make the server require TLS
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// execute runs the statements in one session.
func (m *MySQL) execute(ctx context.Context, statements ...string) error {
	db, err := m.Open()
	if err != nil {
		return err
	}
	defer db.Close()
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (m *MySQL) local(args []string) (host, error) {
	l, err := newLocal("mysqld")
	if err != nil {
		return nil, err
	}
	// MySQL looks for its plugins beside the path that it was started by.
	if l.program, err = filepath.EvalSymlinks(l.program); err != nil {
		return nil, errors.Join(err, l.remove())
	}
	// Without a tmpdir of its own, a starting server deletes other servers'
	// temporary tables.
	files := []string{"--no-defaults", "--datadir=" + l.path("data"), "--tmpdir=" + l.dir}
	if os.Geteuid() == 0 {
		files = append(files, "--user=root")
	}
	l.args = slices.Concat(files, []string{
		"--bind-address=" + m.url.Hostname(),
		"--port=" + m.url.Port(),
		"--socket=mysql.sock", // relative, since a socket's path has a short limit
		"--init-file=" + l.path("password.sql"),
		"--console",
	}, args)
	l.install = func(ctx context.Context) error {
		if err := l.writeSecret("password.sql", rootPasswordSQL(m.password())); err != nil {
			return err
		}
		return installMySQL(ctx, l, files)
	}
	return l, nil
}

// rootPasswordSQL runs at every start, so it stays out of the binary log.
func rootPasswordSQL(password string) string {
	return "SET sql_log_bin = 0;\nALTER USER root@localhost IDENTIFIED BY '" + password + "';\n"
}

func installMySQL(ctx context.Context, l *local, files []string) error {
	version, err := exec.CommandContext(ctx, l.program, "--no-defaults", "--version").Output()
	if err != nil {
		return fmt.Errorf("%s --version: %w", l.program, err)
	}
	if bytes.Contains(version, []byte("MariaDB")) {
		return l.run(ctx, "mariadb-install-db", append(files, "--skip-test-db")...)
	}
	return l.run(ctx, l.program, append(files, "--initialize-insecure", "--console")...)
}
