package server_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// testdata/released/README.md describes the cohorts. A release with a new format adds its own.
func TestReleasedDatabasesOpenWhole(t *testing.T) {
	for _, name := range storetest.Released(t) {
		t.Run(name, func(t *testing.T) {
			need.Databases(t, func(t *testing.T, db string) {
				then := storetest.Restore(t, db, name)
				expectWhole(t, &site{t: t, db: db}, then)
				expectBreakFound(t, &site{t: t, db: db})
			})
		})
	}
}

// expectWhole checks that the seats are as they were, and that an old code and an old token still work.
func expectWhole(t *testing.T, s *site, then storetest.Fixture) {
	var request api.Decision
	var answer api.Outcome
	must.Succeed(t, json.Unmarshal(then.Request, &request))
	must.Succeed(t, json.Unmarshal(then.Answer, &answer))

	s.run("upgrade")
	s.run("reconcile")
	out := filepath.Join(t.TempDir(), "students.csv")
	s.run("export", "--by=student", "--out", out)
	exported, err := os.ReadFile(out)
	must.Succeed(t, err)
	for _, row := range then.Seats {
		if !strings.Contains(string(exported), "\n"+row) {
			t.Errorf("no row %q in\n%s", row, exported)
		}
	}

	actor := selection.Actor{Role: selection.RoleStudent, ID: then.Student}
	s.codes = map[selection.Actor]string{actor: then.Code}
	r := intent{s.serve().signIn(actor), selection.Select, request, then.Token}.settle()
	if r.Message = answer.Message; r.Outcome != answer || !r.replayed() || len(then.Seats) == 0 {
		t.Errorf("an old token got %s, want %+v replayed", r.body, answer)
	}
}

// expectBreakFound deletes an old entry that a later one has written over.
func expectBreakFound(t *testing.T, s *site) {
	admin := storetest.SQL(t, s.db)
	var row int64
	var student string
	must.Succeed(t, admin.QueryRowContext(t.Context(), `SELECT MIN(id), student_id FROM journal WHERE code = 'ok' AND after_status <> ''
		GROUP BY student_id HAVING COUNT(*) > 1 ORDER BY 1 LIMIT 1`).Scan(&row, &student))
	storetest.Exec(t, admin, "DELETE FROM journal WHERE id = ?", row)
	if output, err := s.command("reconcile").CombinedOutput(); err == nil || !strings.Contains(string(output), "--accept "+student) {
		t.Fatalf("no break was found (%v):\n%s", err, output)
	}
	s.run("reconcile", "--accept", student, "--reason", "checked")
	s.run("reconcile")
}
