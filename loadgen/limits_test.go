//go:build unix

package loadgen_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/loadgen/check"
	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/plan"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/api"
	"github.com/duoselect/duoselect/testenv/need"
)

const tiny = " --teachers 6 --students 160 --capacity 8 --clients 60 --rand-seed 1"

func (d workdir) history(dir string) *history.Run {
	d.Helper()
	run, err := history.Read(bytes.NewReader(d.read(dir + "/history.jsonl")))
	if err != nil {
		d.Fatal(err)
	}
	return run
}

func countRequests(storm *history.Storm, matches func(history.Request) bool) int {
	return len(slices.DeleteFunc(slices.Clone(storm.Requests), func(r history.Request) bool { return !matches(r) }))
}

func TestTopicsAndApplyMeetEveryLimitAndUndo(t *testing.T) {
	d := newWorkdir(t)
	d.run(0, "loadgen topics apply --servers 2 --out kept"+tiny)
	for _, storm := range d.history("kept").Storms {
		for _, limit := range []history.Limit{history.TeacherLimit, history.QuotaLimit, history.TopicLimit} {
			if countRequests(storm, func(r history.Request) bool { return r.Limit == limit }) == 0 {
				t.Errorf("%s: no %s was full", storm.Name(), limit)
			}
		}
		if countRequests(storm, func(r history.Request) bool { return r.Op == plan.Undo && r.Code == history.OK }) == 0 {
			t.Errorf("%s: nothing was undone", storm.Name())
		}
	}
	d.expect(0, "loadgen replay kept", "topics", "apply", "Verdict: clean")
}

func TestTopicsAndApplyAreCleanUnderEveryStrategy(t *testing.T) {
	t.Parallel()
	need.Program(t, "mysqld")
	need.Program(t, "redis-server")
	r := newWorkdir(t).run(0, "loadgen compare topics apply --env local --servers 2"+tiny)
	for _, strategy := range selection.Strategies {
		if !strings.Contains(r, "topics "+string(strategy)) || !strings.Contains(r, "apply "+string(strategy)) {
			t.Errorf("%s is missing from\n%s", strategy, r)
		}
	}
}

func TestTheNaiveControlIsCaughtByTopicsAndApply(t *testing.T) {
	d := newWorkdir(t)
	r := d.report(3, "loadgen topics apply --strategy naive --servers 2 --backups"+tiny)
	for _, storm := range r.Storms {
		if storm.Verdict != check.Violated {
			t.Errorf("%s is %s", storm.Name, storm.Verdict)
		}
	}
	if !strings.Contains(r.Repeat, "--backups=true") || !strings.Contains(r.Repeat, "--topics 18 --types 2") {
		t.Errorf("%q does not repeat the run", r.Repeat)
	}
}

func TestWithBackupsAStudentMakesThreeRequests(t *testing.T) {
	d := newWorkdir(t)
	d.run(0, "loadgen rush tabs --backups --out kept"+tiny)
	storms := d.history("kept").Storms
	rush, tabs := storms[0], storms[1]
	gotABackup := func(r history.Request) bool {
		return r.Op == plan.Select && r.Code == history.OK && r.Held != r.Teacher
	}
	if answered := countRequests(rush, func(r history.Request) bool { return r.Code.Final() }); answered != 3*160 || countRequests(rush, gotABackup) == 0 {
		t.Errorf("%d answers for 160 students, of whom %d got a backup", answered, countRequests(rush, gotABackup))
	}
	if countRequests(tabs, func(r history.Request) bool { return r.Op == plan.FetchToken }) == 0 {
		t.Error("no storm asked for a token")
	}
}

func TestAServerThatTriesBackupsFirstIsCaught(t *testing.T) {
	job := planted(t, plan.Rush, func(w http.ResponseWriter, r *http.Request, honest http.Handler) {
		if selects(r) {
			asked := decoded[api.Decision](r.Body)
			asked.Teacher, asked.Backups[0] = selection.TeacherID(asked.Backups[0]), string(asked.Teacher)
			body, _ := json.Marshal(asked)
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		}
		honest.ServeHTTP(w, r)
	})
	job.Backups, job.Orders[0].Shape.Clients = true, 4
	if judged, _ := run(t, job); judged.Results[0].Counts[check.FalseFull] == 0 || len(judged.Storms[0].After.Findings) > 0 {
		t.Errorf("the checker found %v and the audit %v", judged.Results[0].Counts, judged.Storms[0].After.Findings)
	}
}

func TestRealWishesForTopics(t *testing.T) {
	d, from := newWorkdir(t), filepath.Join(need.Data(t), "glasgow", "8")
	d.expect(0, "loadgen rush topics --out kept --from "+from, "51 students, 37 teachers")
	run, choices := d.history("kept"), string(workdir{t, from}.read("choices.csv"))
	for _, visit := range run.Storms[1].Plan.Race {
		last := visit[len(visit)-1]
		for _, wish := range last.Teachers {
			if line := run.Cohort.StudentID(last.Student) + "," + run.Cohort.TopicID(wish) + ","; visit[0].Op == plan.SignIn && !strings.Contains(choices, line) {
				t.Errorf("%s is not in the file", line)
			}
		}
	}
	d.run(0, "seed import --rehearsal --teachers "+from+"/teachers.csv --students "+from+"/students.csv --topics "+from+"/topics.csv")
	d.run(0, "codes --out codes.csv")
	d.expect(0, "loadgen topics --codes codes.csv --from "+from+" --target "+d.serve(""), "Verdict: clean")
}

func TestARehearsalWithoutTopicsLeavesThemOut(t *testing.T) {
	d := newWorkdir(t)
	d.seed("--teachers 6 --students 60 --capacity 2")
	line := "loadgen topics apply --codes codes.csv --target " + d.serve("--rate-limit off")
	d.expect(0, line, "topics was left out: it needs approved topics", "apply: ")
	d.expect(2, line+" --topics 5", "topics")
}

func TestAnInventedRehearsalWithTopicsIsStormed(t *testing.T) {
	d := newWorkdir(t)
	d.expect(2, "seed --types 4", "--types must be from 0 to 3")
	d.seed("--teachers 6 --students 100 --capacity 4 --topics 15 --types 3")
	d.expect(0, "loadgen topics last-seat --codes codes.csv --target "+d.serve("--rate-limit off"), "topics: ", "Verdict: clean")
	d.run(0, "reconcile")
}
