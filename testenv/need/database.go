package need

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
)

const statementTimeout = time.Minute

// MySQL returns the URL of a new, empty database on the server named by
// DUOSELECT_TEST_MYSQL. The database is dropped when the test ends.
func MySQL(t testing.TB) string {
	t.Helper()
	return freshDatabase(t, variable(t, "DUOSELECT_TEST_MYSQL", "MySQL",
		"run `duoselect testenv up` and export the variables it prints"))
}

// MariaDB is MySQL for the server named by DUOSELECT_TEST_MARIADB.
func MariaDB(t testing.TB) string {
	t.Helper()
	return freshDatabase(t, variable(t, "DUOSELECT_TEST_MARIADB", "MariaDB",
		"start one and set DUOSELECT_TEST_MARIADB=mysql://USER:PASSWORD@HOST:PORT/"))
}

// Databases runs test as the subtests sqlite, mysql and mariadb, each with the
// URL of a database of its own. SQLite's is the path of a file not yet made.
func Databases(t *testing.T, test func(t *testing.T, url string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "duoselect.db")) })
	t.Run("mysql", func(t *testing.T) { test(t, MySQL(t)) })
	t.Run("mariadb", func(t *testing.T) { test(t, MariaDB(t)) })
}

func freshDatabase(t testing.TB, serverURL string) string {
	t.Helper()
	server, err := url.Parse(serverURL)
	if err != nil || server.Scheme != "mysql" {
		t.Fatal("the test server's URL must look like mysql://USER:PASSWORD@HOST:PORT/")
	}
	name := "duoselect_test_" + strings.ToLower(rand.Text()[:12])
	execute(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { execute(t, server, "DROP DATABASE IF EXISTS "+name) })

	database := *server
	database.Path = "/" + name
	return database.String()
}

// execute holds no connection afterwards: parallel tests would otherwise use
// up the server's 151.
func execute(t testing.TB, server *url.URL, statement string) {
	t.Helper()
	config := mysql.NewConfig()
	config.Net, config.Addr, config.User = "tcp", server.Host, server.User.Username()
	config.Passwd, _ = server.User.Password()
	connector, err := mysql.NewConnector(config)
	if err != nil {
		t.Fatalf("connect to %s: %v", server.Redacted(), err)
	}
	db := sql.OpenDB(connector)
	defer db.Close()

	// Not t.Context, which is cancelled before clean-up runs.
	ctx, cancel := context.WithTimeout(context.Background(), statementTimeout)
	defer cancel()
	if _, err := db.ExecContext(ctx, statement); err != nil {
		t.Fatalf("%s on %s: %v", statement, server.Redacted(), err)
	}
}
