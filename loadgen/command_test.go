//go:build unix

package loadgen_test

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/pem"
	"encoding/xml"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/loadgen/report"
	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/need"
)

const small = " --teachers 12 --students 300 --capacity 10 --clients 60 --duration 1s --rand-seed 1"

// A workdir is a directory in which the real program is run. It is its temporary directory too.
type workdir struct {
	testing.TB
	dir string
}

func newWorkdir(t *testing.T) workdir { return workdir{t, t.TempDir()} }

func (d workdir) command(line string) *exec.Cmd {
	cmd := exec.CommandContext(d.Context(), need.Duoselect(d), strings.Fields(line)...)
	cmd.Dir, cmd.Env = d.dir, []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + d.dir}
	return cmd
}

func (d workdir) finish(cmd *exec.Cmd, status int) (stdout, stderr string) {
	d.Helper()
	var out, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaints
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		d.Fatalf("%s: %v, want status %d\n%.3000s%s", cmd.Args[1:], err, status, &out, &complaints)
	}
	return out.String(), complaints.String()
}

func (d workdir) run(status int, line string) string {
	d.Helper()
	stdout, stderr := d.finish(d.command(line), status)
	return stdout + stderr
}

func (d workdir) expect(status int, line string, phrases ...string) {
	d.Helper()
	output := d.run(status, line)
	for _, phrase := range phrases {
		if !strings.Contains(output, phrase) {
			d.Errorf("%s: no %q in\n%s", line, phrase, output)
		}
	}
}

func (d workdir) report(status int, line string) report.Report {
	d.Helper()
	stdout, _ := d.finish(d.command(line+" --json"), status)
	return decoded[report.Report](strings.NewReader(stdout))
}

func (d workdir) read(name string) []byte {
	d.Helper()
	content, err := os.ReadFile(filepath.Join(d.dir, name))
	if err != nil {
		d.Fatal(err)
	}
	return content
}

func (d workdir) write(name string, content []byte) {
	d.Helper()
	if err := os.WriteFile(filepath.Join(d.dir, name), content, 0o600); err != nil {
		d.Fatal(err)
	}
}

func (d workdir) glob(pattern string) []string {
	found, _ := filepath.Glob(filepath.Join(d.dir, pattern))
	return found
}

// serve starts a server on the workdir's cohort, with its default limits, and returns its URL.
func (d workdir) serve(flags string) string {
	d.Helper()
	cmd := d.command("select-serve --listen 127.0.0.1:0 --metrics-listen off " + flags)
	stdout, _ := cmd.StdoutPipe()
	process, err := child.Start(cmd)
	if err != nil {
		d.Fatal(err)
	}
	d.Cleanup(process.Kill)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		d.Fatal("the server did not start: ", err)
	}
	return strings.Fields(line)[1]
}

func (d workdir) database() *sql.DB { return storetest.SQL(d, filepath.Join(d.dir, "duoselect.db")) }

func (d workdir) seed(size string) {
	d.Helper()
	d.run(0, "seed "+size)
	d.run(0, "codes --out codes.csv")
}

func TestEveryScenarioIsCleanAndLeavesNothingBehind(t *testing.T) {
	d := newWorkdir(t)
	r := d.report(0, "loadgen --servers 2 --db untouched.db"+small)
	sent := int64(0)
	for i, storm := range r.Storms {
		if sent += int64(storm.Requests); storm.Scenario != plan.Scenarios[i] || storm.Races == 0 {
			t.Errorf("storm %d is %s with %d races", i, storm.Name, storm.Races)
		}
	}
	if len(r.Storms) != len(plan.Scenarios) || r.Requests <= sent || len(d.glob("*")) > 0 {
		t.Errorf("%d storms, %d requests in all and %d in them; left behind: %v", len(r.Storms), r.Requests, sent, d.glob("*"))
	}
}

func TestTheNaiveControlIsCaughtWithEvidence(t *testing.T) {
	d := newWorkdir(t)
	r := d.report(3, "loadgen rush tabs --strategy naive"+small+" --students 100 --capacity 4")
	for _, kind := range []check.Kind{check.Oversubscription, check.Drift, check.Duplicate} {
		if !slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return f.Kind == kind }) {
			t.Errorf("no %s was found", kind)
		}
	}
	if output := d.run(3, "loadgen report "+r.Evidence); strings.Contains(output, "inherited") {
		t.Errorf("the second storm began on the damage of the first:\n%s", output)
	}
	d.expect(3, "loadgen report "+r.Evidence, "Verdict: violated", " → ok (SELECTED", "Repeat with: "+r.Repeat)
	d.run(3, strings.TrimPrefix(r.Repeat, "duoselect"))
	tables := filepath.Join(r.Evidence, "tables", "1-rush-")
	d.run(3, fmt.Sprintf("reconcile --teachers %steachers.csv --selections %sselections.csv", tables, tables))
	d.expect(0, "loadgen replay "+r.Evidence, "batch", "tabs", "Verdict: clean")
}

func TestFifteenSeatsForTwoHundredAndFifty(t *testing.T) {
	newWorkdir(t).expect(0, "loadgen rush --teachers 1 --students 250 --capacity 15 --servers 2", "235 full, 15 ok")
}

func TestRealStudentsAreLeftOutOnlyWhenAllTheirTeachersAreFull(t *testing.T) {
	d, from := newWorkdir(t), filepath.Join(need.Data(t), "wpi", "2017")
	d.expect(0, "loadgen rush --out kept --from "+from, "928 students, 46 teachers")
	run, err := history.Read(bytes.NewReader(d.read("kept/history.jsonl")))
	if err != nil {
		t.Fatal(err)
	}
	seated, free := map[string]bool{}, map[string]bool{}
	for _, record := range run.Storms[0].After.Records {
		seated[record.StudentID] = record.HoldsSeat()
	}
	for _, teacher := range run.Storms[0].After.Teachers {
		free[teacher.ID] = teacher.Remain > 0
	}
	choices, err := os.ReadFile(filepath.Join(from, "choices.csv"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(choices)) {
		if cells := strings.Split(line, ","); !seated[cells[0]] && free[cells[1]] {
			t.Errorf("%s has no seat, though %s is on their list and has one", cells[0], cells[1])
		}
	}
}

func TestFaultsThatNeedNoDatabaseServer(t *testing.T) {
	r := newWorkdir(t).report(0, "loadgen rush --servers 2 --fault kill-server,drop-replies"+small)
	for _, storm := range r.Storms {
		if storm.Fault.To == 0 || storm.Outcomes["no_reply"] == 0 {
			t.Errorf("%s was not felt: %v", storm.Name, storm.Outcomes)
		}
	}
}

func TestEvidenceAndThresholds(t *testing.T) {
	d := newWorkdir(t)
	d.expect(4, "loadgen rush --out kept --threshold p99<1us --threshold errors<1"+small, "missed p99<1us", "1 threshold(s) missed")
	var junit struct {
		Failures int `xml:"failures,attr"`
	}
	if err := xml.Unmarshal(d.read("kept/junit.xml"), &junit); err != nil || junit.Failures != 1 {
		t.Errorf("JUnit has %d failures: %v", junit.Failures, err)
	}
	if !bytes.Contains(d.read("kept/logs/server-1.log"), []byte("Serving")) || !bytes.Contains(d.read("kept/report.html"), []byte("<svg")) {
		t.Error("the log or the page is not what it should be")
	}
	d.expect(1, "loadgen rush --out kept"+small, "never overwritten")
	d.expect(0, "loadgen report kept/history.jsonl --threshold p99<1m --lang zh", "结论：通过")
	whole := d.read("kept/history.jsonl")
	d.write("cut.jsonl", whole[:len(whole)/2])
	d.expect(1, "loadgen report cut.jsonl", "truncated")
	d.expect(1, "loadgen replay cut.jsonl", "truncated")
}

func TestCompare(t *testing.T) {
	newWorkdir(t).expect(0, "loadgen compare"+small, "rush batch", "rush optimistic", "rush pessimistic", "redis-lock was left out")
}

func TestARehearsalIsStormedTwiceOverHTTPS(t *testing.T) {
	d := newWorkdir(t)
	d.seed("--teachers 1 --students 100 --capacity 15")
	plain := d.serve("")
	upstream, _ := url.Parse(plain)
	secure := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(upstream))
	defer secure.Close()
	d.write("ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}))
	line := fmt.Sprintf("loadgen rush tabs --codes codes.csv --target %s --target %s", secure.URL, plain)
	d.expect(1, line, "--ca-cert")
	for range 2 {
		d.expect(0, line+" --ca-cert ca.pem", "85 full, 15 ok", "tabs was left out")
	}
}

func TestDamageThatATargetAlreadyHadIsToldApart(t *testing.T) {
	d := newWorkdir(t)
	d.seed("--teachers 3 --students 60")
	storetest.Exec(t, d.database(), "UPDATE teacher SET remain = 2")
	d.expect(3, "loadgen rush --codes codes.csv --target "+d.serve("--reconcile-every off"), "drift", "false_full", "already damaged")
}

func TestALiveCohortIsRefusedUntouched(t *testing.T) {
	d := newWorkdir(t)
	d.write("teachers.csv", []byte("id,name,capacity\nT1,Wang,2\n"))
	d.write("students.csv", []byte("id,name\nS1,Li\n"))
	d.run(0, "seed import --teachers teachers.csv --students students.csv")
	d.run(0, "codes --out codes.csv")
	const rows = "SELECT (SELECT COUNT(*) FROM journal) + (SELECT COUNT(*) FROM selection_round)"
	before := storetest.Count(t, d.database(), rows) // the import and the codes are journalled
	d.expect(1, "loadgen --codes codes.csv --target "+d.serve(""), "live cohort")
	if changes := storetest.Count(t, d.database(), rows) - before; changes != 0 {
		t.Errorf("the cohort gained %d rounds and journal rows", changes)
	}
}

func TestBadInputIsNeverAPass(t *testing.T) {
	d, other := newWorkdir(t), newWorkdir(t)
	d.seed("--teachers 3 --students 30")
	other.seed("--teachers 3 --students 30")
	target := " --target " + other.serve("")
	dead := httptest.NewServer(nil)
	dead.Close()
	other.run(0, "codes --out new.csv --role student --reissue-all")
	d.write("reissued.csv", other.read("codes.csv"))
	for line, cause := range map[string]string{
		"--codes codes.csv --threshold p99<1h --target " + dead.URL: "connection refused",
		"--codes codes.csv" + target:                                "another cohort",
		"rush --codes reissued.csv" + target:                        "were reissued",
		"tabs --codes reissued.csv" + target:                        "were reissued",
		"--codes missing.csv" + target:                              "missing.csv",
		"--fault kill-redis":                                        "needs Redis",
		"--fault slow-db":                                           "needs MySQL",
		"--strategy redis-lock":                                     "needs Redis",
		"--from nowhere":                                            "teachers.csv",
		"last-seat --teachers 2 --students 5 --capacity 9":          "left out",
		"report codes.csv":                                          "not a storm history",
	} {
		d.expect(1, "loadgen "+line, cause)
	}
	if r := d.report(1, "loadgen --codes codes.csv --target "+dead.URL); r.Verdict != check.Undetermined || r.Requests != 1 {
		t.Errorf("a dead target gave %+v", r)
	}
	for _, line := range []string{
		"stampede", "--fault meteor", "--env cloud", "--strategy hope", "--threshold p99", "--rate fast", "--clients 0", target,
		"--codes codes.csv --fault kill-server" + target, "--codes codes.csv --target 127.0.0.1:1",
	} {
		d.run(2, "loadgen "+line)
	}
}

func TestTooFewFileDescriptors(t *testing.T) {
	d := newWorkdir(t)
	cmd := d.command("loadgen rush")
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -n 128 && exec "$@"`, "sh"}, cmd.Args...)
	if _, stderr := d.finish(cmd, 1); !strings.Contains(stderr, "too few file descriptors") {
		t.Error(stderr)
	}
}

func TestAnInterruptedStormIsStillSettledCheckedAndReported(t *testing.T) {
	d := newWorkdir(t)
	d.seed("--teachers 12 --students 300")
	cmd := d.command("loadgen mixed --duration 1h --clients 20 --json --out kept --codes codes.csv --target " + d.serve(""))
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	db := d.database()
	for giveUp := time.Now().Add(time.Minute); storetest.Count(t, db, "SELECT COUNT(teacher_id) FROM choose_record") < 50 && time.Now().Before(giveUp); {
		time.Sleep(10 * time.Millisecond)
	}
	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
	r := decoded[report.Report](&stdout)
	if status := cmd.ProcessState.ExitCode(); status != 130 || r.Verdict != check.Undetermined || len(r.Storms) != 1 {
		t.Fatalf("status %d with %+v", status, r)
	}
	if storm := r.Storms[0]; storm.Seated == 0 || strings.Contains(strings.Join(storm.Inconclusive, ""), "final") {
		t.Errorf("it was not settled and audited: %+v", storm)
	}
	d.expect(1, "loadgen report kept", "interrupted")
}
