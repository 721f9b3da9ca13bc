package cli_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/cmd/internal/cli"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/notify/notifytest"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/need"
)

// auditor is an admin at a terminal.
type auditor struct {
	t     *testing.T
	env   map[string]string
	stdin string
}

func (a auditor) run(ctx context.Context, line string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = cli.Run(ctx, cli.Process{
		Args: strings.Fields(line), Getenv: func(name string) string { return a.env[name] },
		Stdin: strings.NewReader(a.stdin), Stdout: &out, Stderr: &errs,
	})
	return status, out.String(), errs.String()
}

// types runs a command line, checks its status and that it printed each of wants, and returns all that it printed.
func (a auditor) types(line string, wantStatus int, wants ...string) string {
	a.t.Helper()
	status, stdout, stderr := a.run(a.t.Context(), line)
	if status != wantStatus {
		a.t.Fatalf("%s: exit %d, want %d\n%s%s", line, status, wantStatus, stdout, stderr)
	}
	if strings.Contains(line, "--json") && !json.Valid([]byte(stdout)) {
		a.t.Errorf("%s: not one JSON document:\n%s", line, stdout)
	}
	for _, want := range wants {
		if !strings.Contains(stdout+stderr, want) {
			a.t.Errorf("%s: no %q in\n%s%s", line, want, stdout, stderr)
		}
	}
	return stdout + stderr
}

// seatedCohort has students 0, 1 and 2 with teacher 0.
func seatedCohort(t *testing.T, url string, teachers int) (auditor, *sql.DB) {
	db := storetest.New(t, url, storetest.Cohort{Teachers: teachers, Students: 5, Capacity: 3})
	for i := range 3 {
		storetest.Apply(t, db, storetest.ByStudent(selection.Select, storetest.Student(i), storetest.Teacher(0)))
	}
	return auditor{t: t, env: map[string]string{"DUOSELECT_DB": url}}, storetest.SQL(t, url)
}

func wantInFile(t *testing.T, path, want string) {
	t.Helper()
	if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), want) {
		t.Errorf("no %q in %s (%v)", want, text, err)
	}
}

func TestReconcileFromFindingToClean(t *testing.T) {
	need.Databases(t, func(t *testing.T, url string) {
		admin, db := seatedCohort(t, url, 2)
		junit := filepath.Join(t.TempDir(), "audit.xml")
		admin.types("reconcile", 0, "teachers: 2. Students: 5. Seats held: 3.", "Warning: unhandled messages in the outbox: 3", "Verdict: clean")

		storetest.Exec(t, db, "UPDATE teacher SET capacity = 2 WHERE id = 'T0000'")
		admin.types("reconcile --junit "+junit, 3, "T0000 导师0 │ seats held │ at most 2 │ 3", "S000002 学生2",
			"Fix: duoselect reconcile --repair --evict", "duoselect capacity T0000 3 --reason audit")
		wantInFile(t, junit, `tests="8" failures="2"`)
		admin.types("reconcile --lang zh", 3, "超额：1 项", "结论：不一致")
		admin.types("reconcile --json", 3, `"verdict": "violated"`, `"kind": "drift"`, `"expected": "-1"`, `"S000001"`)
		admin.types("reconcile --repair --evict --dry-run", 3, "nothing was changed", "evict │ S000002 学生2")
		admin.types("reconcile --repair --dry-run --json", 3, `"step": "recount"`)
		admin.types("reconcile --evict", 2, "add --repair")
		admin.types("reconcile --repair --evict", 1, "S000002 学生2", "[y/N]", "nothing was changed")
		if storetest.Count(t, db, "SELECT COUNT(*) FROM journal") != 3 {
			t.Fatal("something changed without consent")
		}

		admin.types("reconcile --repair", 3, "remain 0 │ remain -1", "findings: 1")
		admin.types("reconcile --repair", 3, "Nothing can be repaired without taking a seat")
		admin.stdin = "y\n"
		admin.types("reconcile --repair --evict --json --junit "+junit, 0, `"verdict": "clean"`, `"takes_seat": true`)
		wantInFile(t, junit, `tests="8" failures="0"`)
		admin.types("reconcile --repair --json", 0, `"repairs": []`)
		admin.types("history S000002", 0, "more students than seats")
	})
}

func TestTheCommandsThatFindingsNameDoMendThem(t *testing.T) {
	admin, db := seatedCohort(t, filepath.Join(t.TempDir(), "cohort.db"), 2)
	storetest.Exec(t, db, "UPDATE teacher SET capacity = 2 WHERE id = 'T0000'")
	storetest.Exec(t, db, "UPDATE choose_record SET status = 'CONFIRMED', teacher_id = 'T0001' WHERE student_id = 'S000003'")
	storetest.Exec(t, db, "UPDATE choose_record SET status = 'SELECTED', teacher_id = 'T0001' WHERE student_id = 'S000004'")
	storetest.Exec(t, db, "DELETE FROM student WHERE id = 'S000000'")
	roster := filepath.Join(t.TempDir(), "students.csv")
	if err := os.WriteFile(roster, []byte("id,name\nS000000,学生0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var report struct{ Findings []struct{ Otherwise string } }
	if err := json.Unmarshal([]byte(admin.types("reconcile --repair --json", 3)), &report); err != nil {
		t.Fatal(err)
	}
	for _, finding := range report.Findings {
		for command := range strings.SplitSeq(strings.Replace(finding.Otherwise, "FILE", roster, 1), " && ") {
			admin.types(strings.TrimPrefix(command, "duoselect "), 0)
		}
	}
	admin.types("reconcile", 0, "Seats held: 5.")
}

func TestThousandsOfFindingsDoNotFlood(t *testing.T) {
	admin, db := seatedCohort(t, filepath.Join(t.TempDir(), "cohort.db"), 3000)
	storetest.Exec(t, db, "UPDATE teacher SET remain = -2000000000, name = name || char(27) || '[2J'")
	printed := admin.types("reconcile", 3, "drift: 3000", "and 2985 more") + admin.types("reconcile --repair", 0, "and 2985 more")
	if lines := strings.Count(printed, "\n"); lines > 60 || strings.Contains(printed, "\x1b") {
		t.Errorf("%d lines:\n%q", lines, printed)
	}
}

func TestWhatIsNoCohortIsNeverClean(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	for name, content := range map[string]string{"empty.db": "", "notes.txt": strings.Repeat("not a database\n", 20)} {
		if err := os.WriteFile(in(name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	storetest.Exec(t, storetest.SQL(t, in("foreign.db")), "CREATE TABLE teacher (id TEXT)")
	storetest.New(t, in("nobody.db"), storetest.Cohort{})
	_, broken := seatedCohort(t, in("broken.db"), 1)
	storetest.Exec(t, broken, "DROP TABLE journal")
	for name, cause := range map[string]string{
		"typo.db": "no duoselect cohort", "empty.db": "no duoselect cohort", "notes.txt": "not a database",
		"foreign.db": "another program", "nobody.db": "nothing to audit", "broken.db": "journal",
	} {
		auditor{t: t}.types("reconcile --repair --junit "+in("audit.xml")+" --db "+in(name), 1, cause)
		wantInFile(t, in("audit.xml"), `errors="1"`)
	}
	if _, err := os.Stat(in("typo.db")); err == nil {
		t.Error("the audit created a file")
	}
}

func TestOurOwnExportsAuditLikeAnotherSystems(t *testing.T) {
	dir := t.TempDir()
	admin, db := seatedCohort(t, filepath.Join(dir, "cohort.db"), 2)
	storetest.Exec(t, db, "UPDATE teacher SET remain = 1 WHERE id = 'T0001'")
	for _, format := range []string{"csv", "xlsx"} {
		for _, lang := range []string{"en", "zh"} {
			teachers, students := filepath.Join(dir, lang+"-teachers."+format), filepath.Join(dir, lang+"-students."+format)
			admin.types("export --by teacher --lang "+lang+" --out "+teachers, 0)
			admin.types("export --by student --lang "+lang+" --out "+students, 0)
			files := "reconcile --teachers " + teachers + " --selections " + students
			auditor{t: t}.types(files, 3, "Students: 5. Seats held: 3.", "drift: 1", "findings: 1", "not checked: needs a duoselect database")
			auditor{t: t}.types(files+" --repair", 2)
		}
	}
}

func TestAlertTest(t *testing.T) {
	robot := &notifytest.Robot{Service: "feishu", Secret: "SEC5d1e8b7a"}
	admin := auditor{t: t, env: map[string]string{}}
	admin.types("alert test", 2, "DUOSELECT_ALERT_WEBHOOK")
	admin.env["DUOSELECT_ALERT_WEBHOOK"], admin.env["DUOSELECT_ALERT_SECRET"] = robot.Listen(t), robot.Secret
	printed := admin.types("alert test --alert-service feishu --lang zh", 0, "已接收") +
		admin.types("alert test --alert-service feishu --alert-secret wrong", 1, "code 19021") +
		admin.types("alert test --alert-service slack", 2, "not signed") +
		admin.types("alert test --help", 0)
	if strings.Contains(printed, notifytest.Token) || strings.Contains(printed, robot.Secret) {
		t.Errorf("a secret was printed:\n%s", printed)
	}
	if texts := robot.Texts(); len(texts) != 1 || !strings.Contains(texts[0], "测试消息") {
		t.Errorf("the robot got %q", texts)
	}
}

func TestDriftIsHealedAndToldByEveryKindOfWatcher(t *testing.T) {
	for _, line := range []string{"reconcile --watch", "select-serve --listen 127.0.0.1:0"} {
		t.Run(strings.Fields(line)[0], func(t *testing.T) {
			t.Parallel()
			need.Databases(t, func(t *testing.T, url string) { watchHealAndTell(t, url, line) })
		})
	}
}

func watchHealAndTell(t *testing.T, url, line string) {
	const healed = "T0001 导师1: remain 0 → remain 3"
	admin, db := seatedCohort(t, url, 2)
	robot := &notifytest.Robot{Service: "dingtalk", Secret: "SEC5d1e8b7a"}
	admin.env["DUOSELECT_ALERT_WEBHOOK"], admin.env["DUOSELECT_ALERT_SECRET"] = robot.Listen(t), robot.Secret
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	go func() {
		defer stop()
		for damaged := false; ctx.Err() == nil && !strings.Contains(strings.Join(robot.Texts(), ""), healed); {
			time.Sleep(20 * time.Millisecond)
			var unhandled int
			if !damaged && db.QueryRowContext(ctx, "SELECT COUNT(*) FROM outbox").Scan(&unhandled) == nil && unhandled == 0 {
				_, err := db.ExecContext(ctx, "UPDATE teacher SET remain = 0 WHERE id = 'T0001'")
				damaged = err == nil
			}
		}
	}()
	status, _, log := admin.run(ctx, line+" --reconcile-every 200ms --alert-service dingtalk")
	if status != 0 || !strings.Contains(strings.Join(robot.Texts(), ""), healed) || !strings.Contains(log, healed) || strings.Contains(log, notifytest.Token) {
		t.Errorf("exit %d, alerts %q, log:\n%s", status, robot.Texts(), log)
	}
	admin.types("reconcile", 0)
}

func TestNoStepOfTheOfficeLeavesAFinding(t *testing.T) {
	inFolderWith(t, map[string]string{
		"teachers.csv": "id,name,capacity\nT1,王伟,1\nT2,李静,1\nT3,陈明,2\nT4,刘洋,1\n",
		"students.csv": "id,name\nS1,张三\nS2,李四\nS3,赵五\nS4,钱六\nS5,孙七\n",
		"choices.csv":  "student_id,teacher_id,rank\nS1,T1,1\nS1,T4,2\nS2,T1,1\nS2,T2,2\nS3,T4,1\nS4,T4,1\nS4,T1,2\nS4,T3,3\n",
	})
	const create = " --mode ranked --opens now --closes 2099-01-01T00:00:00Z"
	admin := auditor{t: t}
	for _, line := range []string{
		"seed import --teachers teachers.csv --students students.csv",
		"round create one" + create, "choices import --choices choices.csv", "round close",
		"place --method stable --apply", "round cancel --reason x --yes",
		"round create two" + create, "choices import --choices choices.csv", "assign S1 T1 --reason x",
		"remove T4 --reason x", "round close", "unassign S1 --reason x", "round advance --yes", "remove S2 --reason x",
		"capacity T3 3 --reason x", "place --method optimal --fill --apply", "round publish --yes",
		"seed import --teachers teachers.csv --students students.csv", "round create three" + create,
	} {
		admin.types(line, 0)
		t.Log("after", line)
		admin.types("reconcile", 0)
	}
}

func TestTheLogNamesWhoRanARepair(t *testing.T) {
	a, db := seatedCohort(t, filepath.Join(t.TempDir(), "cohort.db"), 2)
	storetest.Exec(t, db, "UPDATE teacher SET remain = remain + 1")
	a.types("reconcile --repair", 0)
	a.types("log", 0, "[system user ", "A repair recounted the seats of")
}
