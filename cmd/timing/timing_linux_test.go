package timing

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/duoselect/duoselect/selection/store/storetest"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/mailtest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

//go:embed testdata/steps.txt
var steps string

// BenchmarkSteps prints a line for each step: its time, and the peak memory of the command or the server.
func BenchmarkSteps(b *testing.B) {
	databases := []struct {
		name string
		url  func(testing.TB) string
	}{{"sqlite", func(testing.TB) string { return "cohort.db" }}, {"mysql", need.MySQL}}
	for _, database := range databases {
		for _, students := range []int{5000, 50_000} {
			b.Run(fmt.Sprintf("%s/%d", database.name, students), func(b *testing.B) {
				for b.Loop() {
					newRun(b, database.url(b), students).takeSteps()
				}
			})
		}
	}
}

// run is one pass through the steps.
type run struct {
	*testing.B
	*cohort
	program, db string
	server      *child.Process
	address     string
	values      map[string]string  // of the steps' variables
	codes       map[string]string  // by ID
	people      map[string]*person // by their names in the steps
}

func newRun(b *testing.B, db string, students int) *run {
	r := &run{B: b, cohort: newCohort(students), program: need.Duoselect(b), db: db, codes: map[string]string{}, people: map[string]*person{}}
	r.values = map[string]string{
		"office": "office", "student": studentID(0), "other": studentID(1),
		"popular": teacherID(0), "teacher": teacherID(r.teachers - 1),
		"mail": "--smtp smtp://" + mailtest.NewStandIn(b).Addr + " --mail-from office@example.edu --public-url https://select.example.edu",
	}
	b.Chdir(b.TempDir())
	r.writeFiles(b)
	return r
}

func (r *run) takeSteps() {
	for line := range strings.Lines(steps) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		label, _, _ := strings.Cut(line, " => ")
		step, wanted, _ := strings.Cut(os.Expand(line, func(name string) string { return r.values[name] }), " => ")
		if answer := r.take(label, strings.Fields(step), wanted); !bytes.Contains(answer, []byte(wanted)) {
			r.Errorf("%s: the answer lacks %q:\n%.2000s", label, wanted, answer)
		}
	}
	r.stopServer()
}

func (r *run) take(label string, words []string, wanted string) (answer []byte) {
	switch verb, args := words[0], words[1:]; verb {
	case "duoselect":
		return r.command(label, args)
	case "sql":
		storetest.Exec(r, storetest.SQL(r, r.db), strings.Join(args, " "))
	case "serve":
		r.serve(label, args)
	case "codes":
		r.readCodes(args[0])
	case "crowd":
		r.onServer(label, func() { r.crowd(args[0]) })
	default:
		return r.visit(label, verb, args, wanted)
	}
	return nil
}

func (r *run) report(label string, begun time.Time, megabytes int) {
	fmt.Printf("%8.0f ms %5d MB  %s\n", time.Since(begun).Seconds()*1000, megabytes, label)
}

func (r *run) start(output *bytes.Buffer, args ...string) *child.Process {
	cmd := exec.CommandContext(context.Background(), r.program, args...)
	cmd.Env = append(os.Environ(), "DUOSELECT_DB="+r.db, "DUOSELECT_LANG=en")
	cmd.Stdout, cmd.Stderr = output, output
	process, err := child.Start(cmd)
	must.Succeed(r, err)
	r.Cleanup(process.Kill)
	return process
}

// command samples the memory, since the peak that Linux reports at a child's exit includes its parent's.
func (r *run) command(label string, args []string) []byte {
	var output bytes.Buffer
	begun, peak := time.Now(), 0
	process := r.start(&output, args...)
	for samples := time.Tick(5 * time.Millisecond); ; {
		select {
		case <-samples:
			peak = max(peak, peakMegabytes(process))
		case <-process.Done():
			if err := process.Wait(); err != nil {
				r.Errorf("%s: %v:\n%.2000s", label, err, &output)
			}
			r.report(label, begun, peak)
			return output.Bytes()
		}
	}
}

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMegabytes is 0 for a process that has ended.
func peakMegabytes(process *child.Process) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.PID()))
	match := peakLine.FindSubmatch(status)
	if match == nil {
		return 0
	}
	kilobytes, _ := strconv.Atoi(string(match[1]))
	return kilobytes >> 10
}

// serve replaces the server. The watcher is off, so that no step shares the machine with a sweep.
func (r *run) serve(label string, flags []string) {
	r.stopServer()
	var err error
	r.address, err = child.FreeAddr()
	must.Succeed(r, err)
	begun := time.Now()
	r.server = r.start(new(bytes.Buffer), append([]string{"select-serve", "--listen", r.address, "--metrics-listen", "off", "--rate-limit", "off", "--reconcile-every", "off"}, flags...)...)
	must.Succeed(r, r.server.WaitReady(r.Context(), func(context.Context) error {
		_, err := r.send(new(person), "GET", "/readyz", nil)
		return err
	}))
	r.report(label, begun, peakMegabytes(r.server))
}

func (r *run) stopServer() {
	if r.server != nil {
		must.Succeed(r, r.server.Stop(time.Minute))
	}
}

// onServer times some requests.
func (r *run) onServer(label string, request func()) {
	const resetPeak = "5"
	must.Succeed(r, os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", r.server.PID()), []byte(resetPeak), 0))
	begun := time.Now()
	request()
	r.report(label, begun, peakMegabytes(r.server))
}
