package server_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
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

// Each folder in testdata/released holds a cohort as one release wrote it: a
// rush and a ranked round, with exceptions. They are never changed, and a
// release with a new format adds its own.
func TestReleasedDatabasesOpenWhole(t *testing.T) {
	folders, err := filepath.Glob("testdata/released/*")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no released databases: %v", err)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			db, data := filepath.Join(t.TempDir(), "cohort.db"), gunzip(t, filepath.Join(folder, "database.gz"))
			if strings.HasSuffix(folder, "mysql") {
				db = need.MySQL(t)
				restore := storetest.SQL(t, db)
				for statement := range strings.SplitSeq(strings.TrimSuffix(string(data), ";\n"), ";\n") {
					storetest.Exec(t, restore, statement)
				}
			} else {
				must.Succeed(t, os.WriteFile(db, data, 0o600))
			}
			expectWhole(t, &site{t: t, db: db}, folder)
			expectBreakFound(t, &site{t: t, db: db})
		})
	}
}

func gunzip(t *testing.T, path string) []byte {
	packed, err := os.ReadFile(path)
	must.Succeed(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	must.Succeed(t, err)
	data, err := io.ReadAll(reader)
	must.Succeed(t, err)
	return data
}

// expectWhole checks that the seats are as they were, and that an old code and an old token still work.
func expectWhole(t *testing.T, s *site, folder string) {
	var then struct {
		Student, Code, Token string
		Request              api.Decision
		Answer               api.Outcome
		Seats                []string // the start of each row of an export
	}
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	must.Succeed(t, err)
	must.Succeed(t, json.Unmarshal(text, &then))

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
	r := intent{s.serve().signIn(actor), selection.Select, then.Request, then.Token}.settle()
	if r.Message = then.Answer.Message; r.Outcome != then.Answer || !r.replayed() || len(then.Seats) == 0 {
		t.Errorf("an old token got %s, want %+v replayed", r.body, then.Answer)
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
