package main

import (
	"testing"

	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/must"
)

func TestMySQL57IsRefused(t *testing.T) {
	m := startOwnMySQL(t, "mysqld-5.7")
	for _, name := range []string{"duoselect", "absent"} {
		for _, args := range [][]string{seedSmall, startServer, {"reconcile"}} {
			m.database(name).refuses(t, "Use MySQL 8.0.17 or later", args...)
		}
	}
	m.wantNothingMade(t)
}

// posingAs is the database through a relay, by which its server seems to be of another version.
func posingAs(t *testing.T, m ownMySQL, name, version string) database {
	m.setGlobal(t, "init_connect", `"SET @posed_as = '`+version+`'"`)
	via, err := testenv.Via(string(m.database(name)), startRelay(t, m.Addr(), "VERSION()", "@posed_as"))
	must.Succeed(t, err)
	return database(via)
}

// testVersions lets a real server give others' versions.
func (m ownMySQL) testVersions(t *testing.T) {
	m.database("posing").succeeds(t, seedSmall...)
	posingAs(t, m, "posing", "8.0.16-log").refuses(t, "MySQL 8.0.16-log is too old", "reconcile")
	for _, version := range []string{"8.0.17", "8.1.0", "9.0.1-commercial", "5.5.5-10.11.6-MariaDB"} {
		posingAs(t, m, "posing", version).succeeds(t, "strategy", "batch")
	}
	m.wantOnlyReading(t, posingAs(t, m, "posing", "8.0.11-TiDB-v8.5.0"), "TiDB (8.0.11-TiDB-v8.5.0) is not supported")
}

// wantOnlyReading wants the cohort in db readable, and all else refused for cause.
func (m ownMySQL) wantOnlyReading(t *testing.T, db database, cause string) {
	t.Helper()
	for _, args := range [][]string{startServer, {"reconcile", "--watch"}, {"round", "close"}} {
		db.refuses(t, cause, args...)
	}
	db.succeeds(t, "reconcile")
	db.succeeds(t, "round", "status")
	db.export(t)
	for _, name := range []string{"duoselect", "absent"} {
		db.sibling(name).refuses(t, cause, seedSmall...)
		db.sibling(name).refuses(t, cause, startServer...)
	}
	m.wantNothingMade(t)
}

func (m ownMySQL) wantNothingMade(t *testing.T) {
	t.Helper()
	const query = `SELECT (SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = 'duoselect')
		+ (SELECT COUNT(*) FROM information_schema.schemata WHERE schema_name = 'absent')`
	if made := storetest.Count(t, m.root, query); made != 0 {
		t.Errorf("refused commands made %d tables and databases", made)
	}
}
