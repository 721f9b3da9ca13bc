package store_test

import (
	"crypto/rand"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection/store"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

func upgrade(t testing.TB, url string) {
	t.Helper()
	s, err := store.Open(t.Context(), url)
	must.Succeed(t, err)
	must.Succeed(t, s.Close())
}

// expectUpgradeRefused also checks that the old release can go on as before.
func expectUpgradeRefused(t *testing.T, url, as, want string) {
	t.Helper()
	before := contentsOf(t, url)
	if _, err := store.Open(t.Context(), as); err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("Open = %v, want %q", err, want)
	}
	expectSame(t, contentsOf(t, url), before)
	if format := storetest.Count(t, storetest.SQL(t, url), "SELECT MAX(version) FROM duoselect_schema"); format != 1 {
		t.Errorf("the format was raised to %d", format)
	}
}

func TestUpgradeWaitsForOldProcessesAndSparesAnAdminsTable(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		storetest.Restore(t, url, "format1-rush")
		db, later := storetest.SQL(t, url), time.Now().Add(time.Hour).UnixMicro()
		storetest.Exec(t, db, "UPDATE server SET host = 'web1', expires = ?", later)
		storetest.Exec(t, db, "UPDATE lease SET expires = ?", later)
		expectUpgradeRefused(t, url, url, "serves it on web1")
		storetest.Exec(t, db, "UPDATE server SET expires = 0")
		expectUpgradeRefused(t, url, url, "reconcile --watch")
		storetest.Exec(t, db, "UPDATE lease SET expires = 0")
		storetest.Exec(t, db, "CREATE TABLE first_capacity (mine INTEGER)")
		expectUpgradeRefused(t, url, url, "rename the table")
		storetest.Exec(t, db, "DROP TABLE first_capacity")
		upgrade(t, url)
	})
}

func TestUpgradeNamesTheAccountThatCan(t *testing.T) {
	for name, database := range map[string]func(testing.TB) string{"mysql": need.MySQL, "mariadb": need.MariaDB} {
		t.Run(name, func(t *testing.T) {
			root := database(t)
			storetest.Restore(t, root, "format1-midpass")
			limited, err := url.Parse(root)
			must.Succeed(t, err)
			db, user, password := storetest.SQL(t, root), "upgrade_"+rand.Text()[:8], rand.Text()
			storetest.Exec(t, db, "CREATE USER "+user+" IDENTIFIED BY '"+password+"'")
			defer storetest.Exec(t, db, "DROP USER "+user)
			limited.User = url.UserPassword(user, password)
			storetest.Exec(t, db, "GRANT SELECT, INSERT, UPDATE, DELETE ON "+limited.Path[1:]+".* TO "+user)
			expectUpgradeRefused(t, root, limited.String(), "duoselect_admin")
			storetest.Exec(t, db, "GRANT CREATE, ALTER, INDEX ON "+limited.Path[1:]+".* TO "+user)
			upgrade(t, limited.String())
		})
	}
}

func TestUpgradesThatRaceConvertOnce(t *testing.T) {
	must.Succeed(t, store.AddMigration(t, trialMigration))
	need.Databases(t, func(t *testing.T, url string) {
		storetest.Restore(t, url, "format1-midpass")
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				if s, err := store.Open(t.Context(), url); err != nil || s.Close() != nil {
					t.Errorf("Open = %v", err)
				}
			})
		}
		group.Wait()
		db := storetest.SQL(t, url)
		if n := storetest.Count(t, db, "SELECT COUNT(*) FROM choose_record WHERE trial_a <> 1"); n != 0 {
			t.Errorf("%d records were not converted exactly once", n)
		}

		storetest.Exec(t, db, "UPDATE cohort SET kind = 'rehearsal'")
		storetest.New(t, url, storetest.Cohort{})
		if storetest.Count(t, db, "SELECT COUNT(*) FROM trial") != 0 || storetest.Count(t, db, "SELECT COUNT(*) FROM trial_lasting") != 1 {
			t.Error("replacing the cohort emptied the wrong tables")
		}
	})
}

func TestUpgradeFilesHoldOnlyKnownStatements(t *testing.T) {
	for _, statement := range []string{
		"DROP TABLE lease;", "ALTER TABLE mistyped ADD COLUMN a TEXT;", "ALTER TABLE lease ADD COLUMN a TEXT, ADD COLUMN b TEXT;",
		"CREATE TABLE lease (\n  id INTEGER\n) {table};", "CREATE TABLE trial (\n  id INTEGER\n);",
	} {
		if store.AddMigration(t, statement) == nil {
			t.Errorf("accepted %s", statement)
		}
	}
}
