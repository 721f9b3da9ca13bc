//go:build unix

package loadgen_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/loadgen/driver/foreign/foreigntest"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// foreignSystem starts a system whose profile names its database, and returns the flags that aim at it.
func foreignSystem(t *testing.T, o foreigntest.Options) (s *foreigntest.System, flags string) {
	t.Helper()
	s = foreigntest.Start(t, o)
	s.Edit("${env.LEGACY_DB}", s.Database)
	return s, fmt.Sprintf(" --target %s --profile %s", s.URL, s.Profile())
}

func picks(t *testing.T, s *foreigntest.System) int {
	t.Helper()
	return storetest.Count(t, s.DB, "SELECT COUNT(*) FROM pick")
}

// These are the commands of docs/profiles.md.
func TestFromNothingToAVerdictOnAnotherSystem(t *testing.T) {
	s := foreigntest.Start(t, foreigntest.Options{Shape: foreigntest.Form, Race: foreigntest.LastSeat})
	d := workdir{t, s.Dir}
	d.expect(0, "loadgen profile init legacy.yaml", "profile check")
	d.expect(1, "loadgen profile init legacy.yaml", "never overwritten")
	flags := " --profile legacy.yaml --target " + s.URL
	d.expect(1, "loadgen profile check"+flags, "${env.LEGACY_DB} has no value")
	run := func(status int, line, answer string, phrases ...string) {
		t.Helper()
		cmd := d.command(line)
		cmd.Env, cmd.Stdin = append(cmd.Env, "LEGACY_DB=legacy.db"), strings.NewReader(answer)
		stdout, stderr := d.finish(cmd, status)
		for _, phrase := range phrases {
			if output := stdout + stderr; !strings.Contains(output, phrase) || s.Leak(output) != "" {
				t.Errorf("%s: a secret, or no %q, in\n%s", line, phrase, output)
			}
		}
	}
	run(0, "loadgen profile check"+flags, "", "> POST /login", "password=***", "< 302 Found", "matches: ok", "The profile works")
	run(3, "loadgen last-seat deadline --out storm"+flags, "y\n", s.URL, s.Database, "oversubscription", " → ok", "deadline was left out", "Verdict: violated")
	run(3, "reconcile --profile legacy.yaml", "", "oversubscription")
	run(3, "loadgen report storm --lang zh", "", "违反不变量")
	run(3, "loadgen replay storm --yes"+flags, "", "oversubscription")
	run(0, "loadgen replay storm", "", "Verdict: clean")
	must.Succeed(t, filepath.WalkDir(filepath.Join(s.Dir, "storm"), func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); s.Leak(string(text)) != "" {
			t.Errorf("%s holds a secret", path)
		}
		return err
	}))
}

func TestAnotherSystemIsNotEmptiedUnasked(t *testing.T) {
	d := newWorkdir(t)
	s, flags := foreignSystem(t, foreigntest.Options{Shape: foreigntest.JSON})
	s.Edit("reset:", "reset_command: [touch, ran]\nreset:")
	storetest.Exec(t, s.DB, "INSERT INTO pick VALUES ('S00', 1)")
	for _, line := range []string{"loadgen rush", "loadgen profile check --reset"} {
		d.expect(1, line+flags, s.URL, s.Database, "reset_command", "--yes")
	}
	if _, err := os.Stat(filepath.Join(s.Dir, "ran")); picks(t, s) != 1 || err == nil {
		t.Fatal("the system was reset without consent")
	}
	d.expect(0, "loadgen rush --yes"+flags, "Verdict: clean")
	_, err := os.Stat(filepath.Join(s.Dir, "ran"))
	must.Succeed(t, err)
	for _, line := range []string{"--profile " + s.Profile(), "--codes codes.csv" + flags, "--fault kill-server" + flags} {
		d.run(2, "loadgen "+line)
	}
}

func TestAProfileIsRefusedALiveCohort(t *testing.T) {
	d := newWorkdir(t)
	d.write("teachers.csv", []byte("id,name,capacity\nT1,Wang,2\n"))
	d.write("students.csv", []byte("id,name\nS1,Li\n"))
	d.run(0, "seed import --teachers teachers.csv --students students.csv")
	s, flags := foreignSystem(t, foreigntest.Options{Shape: foreigntest.JSON})
	d.expect(1, fmt.Sprintf("loadgen --yes --profile %s --target %s", s.Profile(), d.serve("")), "serves a live cohort")
	s.Edit(s.Database, filepath.Join(d.dir, "duoselect.db"))
	s.Edit("DELETE FROM pick", "DELETE FROM teacher")
	for _, line := range []string{"loadgen --yes", "loadgen profile check --reset --yes"} {
		d.expect(1, line+flags, "holds a live cohort")
	}
	if storetest.Count(t, d.database(), "SELECT COUNT(*) FROM teacher") != 1 {
		t.Error("the live cohort was reset")
	}
}

func TestReconcileOnlyReadsAProfilesDatabase(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		d := newWorkdir(t)
		s, _ := foreignSystem(t, foreigntest.Options{Shape: foreigntest.JSON, Database: url})
		must.Succeed(t, os.Remove(filepath.Join(s.Dir, "students.csv")))
		line := "reconcile --profile " + s.Profile()
		storetest.Exec(t, s.DB, "INSERT INTO pick VALUES ('S00', 1), ('S01', NULL)")
		d.expect(3, line, "drift")
		storetest.Exec(t, s.DB, "UPDATE advisor SET taken = 1 WHERE id = 1")
		d.run(0, line)
		s.Edit(", taken AS held", "")
		storetest.Exec(t, s.DB, "INSERT INTO pick VALUES ('S00', 2)")
		d.expect(3, line, "duplicate")
		s.Edit("students:", "seats_per_student: 2\nstudents:")
		d.expect(0, line, "no column held or remain")
		storetest.Exec(t, s.DB, "UPDATE pick SET tid = 9 WHERE tid = 2")
		d.expect(3, line, "orphan")
		storetest.Exec(t, s.DB, "UPDATE pick SET tid = 1 WHERE tid = 9")
		d.expect(3, line, "duplicate")
		query := "SELECT sid AS student_id, tid AS teacher_id FROM pick"
		for _, write := range []string{"DELETE FROM pick RETURNING sid AS student_id, tid AS teacher_id", "DELETE FROM pick", "DROP TABLE pick"} {
			s.Edit("selections: "+query, "selections: "+write)
			d.expect(1, line, "the selections query")
			query = write
		}
		if picks(t, s) != 3 {
			t.Error("the audit changed the database")
		}
	})
}
