//go:build unix

package loadgen_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/duoselect/duoselect/loadgen/driver/foreign/foreigntest"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// benchK6Script takes the steps of the JSON system's profile.
const benchK6Script = `
import http from 'k6/http';
import { check } from 'k6';
export const options = { vus: 40, duration: '10s' };
let headers;
export default function () {
  if (!headers) {
    const user = 'S' + String(__VU - 1).padStart(2, '0');
    const reply = http.post(__ENV.URL + '/api/login', JSON.stringify({ user, password: __ENV.PASSWORD + user }));
    headers = { Authorization: 'Bearer ' + reply.json('data.token'), 'Content-Type': 'application/json' };
  }
  const teacher = 1 + Math.floor(Math.random() * 3);
  const understood = { understood: (r) => r.json('result') === 'SUCCEED' || r.status === 400 };
  const reply = http.post(__ENV.URL + '/api/choose', JSON.stringify({ advisors: [teacher] }), { headers });
  check(reply, understood);
  if (reply.status === 200) check(http.del(__ENV.URL + '/api/picks/' + teacher, null, { headers }), understood);
}
export function handleSummary(data) {
  return { stdout: JSON.stringify({ requests: data.metrics.checks.values.fails ? 0 : data.metrics.http_reqs.values.count }) };
}`

// cpuPerRequest runs a tool with its default settings, and returns the microseconds of processor
// time for each request that it counts. That includes starting, checking and reporting.
func cpuPerRequest(b *testing.B, cmd *exec.Cmd, count func(output []byte) int) float64 {
	b.Helper()
	var complaints strings.Builder
	cmd.Stderr, cmd.Env = &complaints, []string{"TMPDIR=" + b.TempDir(), "HOME=" + b.TempDir()}
	output, err := cmd.Output()
	requests := count(output)
	if err != nil || requests == 0 {
		b.Fatalf("%s: %v\n%.2000s%s", cmd.Args, err, output, &complaints)
	}
	return float64((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Microseconds()) / float64(requests)
}

func requestsIn(output []byte) int {
	var summary struct{ Requests int }
	_ = json.Unmarshal(output, &summary) // a failure counts no requests
	return summary.Requests
}

// compareCPU runs both in turn, and reports their means.
func compareCPU(b *testing.B, peer string, ours, theirs func() float64) {
	b.Helper()
	var our, their float64
	for b.Loop() {
		our, their = our+ours(), their+theirs()
	}
	b.ReportMetric(our/float64(b.N), "loadgen-µs/request")
	b.ReportMetric(their/float64(b.N), peer+"-µs/request")
	b.ReportMetric(our/their, "ratio")
}

func BenchmarkAProfileAgainstK6(b *testing.B) {
	k6, s := need.Program(b, "k6"), foreigntest.Start(b, foreigntest.Options{Shape: foreigntest.JSON})
	s.Edit("${env.LEGACY_DB}", s.Database)
	s.Write("k6.js", benchK6Script)
	compareCPU(b, "k6", func() float64 {
		return cpuPerRequest(b, workdir{b, s.Dir}.command("loadgen mixed --yes --profile profile.yaml --target "+s.URL+" --clients 40 --duration 10s --json"), requestsIn)
	}, func() float64 {
		_, err := s.DB.Exec("DELETE FROM pick; UPDATE advisor SET taken = 0")
		must.Succeed(b, err)
		cmd := exec.CommandContext(b.Context(), k6, "run", "--quiet", "--no-usage-report", "--address", "127.0.0.1:0",
			"-e", "URL="+s.URL, "-e", "PASSWORD="+foreigntest.Password(""), "k6.js")
		cmd.Dir = s.Dir
		return cpuPerRequest(b, cmd, requestsIn)
	})
}

// BenchmarkOwnDriverAgainstVegeta gives Vegeta the cheapest route, and does not charge it for its report.
func BenchmarkOwnDriverAgainstVegeta(b *testing.B) {
	vegeta, d := need.Program(b, "vegeta"), workdir{b, b.TempDir()}
	d.seed("--teachers 300 --students 20000 --capacity 68")
	url := d.serve("--rate-limit off")
	compareCPU(b, "vegeta", func() float64 {
		return cpuPerRequest(b, d.command("loadgen rush --clients 500 --json --codes codes.csv --target "+url), requestsIn)
	}, func() float64 {
		attack := exec.CommandContext(b.Context(), vegeta, "attack", "-rate", "0", "-workers", "500", "-max-workers", "500", "-duration", "10s", "-output", d.dir+"/results")
		attack.Stdin = strings.NewReader(fmt.Sprintf("GET %s/healthz\n", url))
		return cpuPerRequest(b, attack, func([]byte) int {
			summary, _ := exec.CommandContext(b.Context(), vegeta, "report", "-type", "json", d.dir+"/results").Output()
			return requestsIn(summary)
		})
	})
}
