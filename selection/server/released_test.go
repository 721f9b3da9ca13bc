package server_test

import (
	"encoding/json"
	"fmt"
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
	t.Parallel()
	for _, name := range storetest.Released(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			need.Databases(t, func(t *testing.T, db string) {
				then := storetest.Restore(t, db, name)
				expectWhole(t, &site{t: t, db: db}, then)
				expectBreakFound(t, &site{t: t, db: db})
			})
		})
	}
}

// expectWhole checks that the cohort reads as it did, and that old codes and an old token still work.
func expectWhole(t *testing.T, s *site, then storetest.Fixture) {
	var request api.Decision
	var answer api.Outcome
	must.Succeed(t, json.Unmarshal(then.Request, &request))
	must.Succeed(t, json.Unmarshal(then.Answer, &answer))

	s.run("upgrade")
	s.run("reconcile")
	out := filepath.Join(t.TempDir(), "students.csv")
	s.run("export", "--by=student", "--lang=en", "--out", out)
	exported, err := os.ReadFile(out)
	must.Succeed(t, err)
	for _, row := range then.Seats {
		if !strings.Contains(string(exported), "\n"+row) {
			t.Errorf("no row %q in\n%s", row, exported)
		}
	}

	actor := selection.Actor{Role: selection.RoleStudent, ID: then.Student}
	s.codes = map[selection.Actor]string{actor: then.Code}
	n := s.serve()
	expectReads(t, n, then)
	r := intent{n.signIn(actor), selection.Select, request, then.Token}.settle()
	if r.Message = answer.Message; r.Outcome != answer || !r.replayed() || len(then.Seats) == 0 {
		t.Errorf("an old token got %s, want %+v replayed", r.body, answer)
	}
}

func expectReads(t *testing.T, n *node, then storetest.Fixture) {
	for _, read := range then.Reads.Commands {
		var got any
		must.Succeed(t, json.Unmarshal([]byte(n.site.run(append(read.Args, "--json")...)), &got))
		expectKept(t, strings.Join(read.Args, " "), got, read.Want)
	}
	for _, read := range then.Reads.Requests {
		reader := selection.Actor{Role: read.Role, ID: read.ID}
		n.site.codes[reader] = then.Codes[read.ID]
		expectKept(t, read.Path, decode[any](t, n.signIn(reader).get(read.Path)), read.Want)
	}
}

// expectKept compares two JSON values. A later release may add fields to an object.
func expectKept(t *testing.T, where string, got, want any) {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name := range want {
			expectKept(t, where+"."+name, object[name], want[name])
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			t.Errorf("%s has %d items, want %d", where, len(list), len(want))
			return
		}
		for i := range want {
			expectKept(t, fmt.Sprintf("%s[%d]", where, i), list[i], want[i])
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", where, got, want)
		}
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
