package baseline

import (
	"bytes"
	"crypto"
	"crypto/tls"
	"encoding/csv"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

const teachers, students = 300, 20_000

// A load is what the students do. In a whole rush the time includes sign-in and the teacher list.
type load struct {
	name                    string
	capacity, wishes, among int
	whole                   bool
	// newKey, if set, makes the key of a certificate, and the load goes over HTTPS.
	newKey func() (crypto.Signer, error)
}

var loads = []load{
	{name: "whole-rush", capacity: 68, wishes: 5, among: teachers, whole: true},
	{name: "whole-rush-https-rsa", capacity: 68, wishes: 5, among: teachers, whole: true, newKey: rsaKey},
	{name: "whole-rush-https-ecdsa", capacity: 68, wishes: 5, among: teachers, whole: true, newKey: ecdsaKey},
	{name: "seats-zipf", capacity: students, wishes: 1, among: teachers},
	{name: "seats-one-teacher", capacity: students, wishes: 1, among: 1},
}

// BenchmarkAgainstTheUsualDesign takes turns between duoselect and both orders of the usual
// design, and reports the median seconds of duoselect and of the faster order.
func BenchmarkAgainstTheUsualDesign(b *testing.B) {
	need.Program(b, "mysqld")
	need.Program(b, "redis-server")
	env, err := testenv.Start(b.Context(), testenv.Options{MySQLArgs: []string{"--innodb-buffer-pool-size=1G"}})
	must.Succeed(b, err)
	b.Cleanup(func() { must.Succeed(b, env.Close()) })
	for _, l := range loads {
		b.Run(l.name, func(b *testing.B) {
			var ours, seatLast, seatFirst []float64
			for b.Loop() {
				c, took := l.onDuoselect(b, env)
				if ours = append(ours, took); l.newKey == nil {
					seatLast, seatFirst = append(seatLast, l.onUsual(b, env, c, false)), append(seatFirst, l.onUsual(b, env, c, true))
				}
			}
			b.ReportMetric(0, "ns/op")
			if b.ReportMetric(median(ours), "duoselect-s"); l.newKey == nil {
				best := min(median(seatLast), median(seatFirst))
				b.ReportMetric(best, "usual-s")
				b.ReportMetric(best/median(ours), "times-faster")
			}
		})
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func (l load) time(b *testing.B, c cohort, address string, secure *tls.Config, do func(browser, *student) error) float64 {
	b.Helper()
	c.wish(l.wishes, l.among)
	took, err := c.crowd(address, secure, do)
	must.Succeed(b, err)
	must.Succeed(b, c.check())
	return took.Seconds()
}

func (l load) onUsual(b *testing.B, env *testenv.Env, c cohort, seatFirst bool) float64 {
	b.Helper()
	database, err := url.Parse(env.MySQL.URL())
	must.Succeed(b, err)
	for i := range c.students {
		c.students[i].session = ""
	}
	ask := browser.askInTurn
	if l.whole {
		ask = inOrder(browser.readTeachers, ask)
	}
	return l.time(b, c, serveUsual(b, database, c, seatFirst), nil, ask)
}

func (l load) onDuoselect(b *testing.B, env *testenv.Env) (cohort, float64) {
	b.Helper()
	dir := b.TempDir()
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(b.Context(), need.Duoselect(b), args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "DUOSELECT_DB="+env.MySQL.URL(), "DUOSELECT_REDIS="+env.Redis.URL())
		return cmd
	}
	run := func(args ...string) {
		if out, err := command(args...).CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", args, err, out)
		}
	}
	run("seed", "--reset", "--teachers", strconv.Itoa(teachers), "--students", strconv.Itoa(students), "--capacity", strconv.Itoa(l.capacity))
	run("codes", "--out", "codes.csv", "--lang", "en")
	c := readCodes(b, filepath.Join(dir, "codes.csv"))
	c.capacity = l.capacity

	address, err := child.FreeAddr()
	must.Succeed(b, err)
	args := []string{"select-serve", "--listen", address}
	var secure *tls.Config
	if l.newKey != nil {
		secure, args = writeCertificate(b, dir, l.newKey), append(args, "--tls-cert", "cert.pem", "--tls-key", "key.pem")
	}
	server, err := child.Start(command(args...))
	must.Succeed(b, err)
	defer server.Kill()
	must.Eventually(b, "the server listens", func() bool {
		conn, err := new(net.Dialer).DialContext(b.Context(), "tcp", address)
		return err == nil && conn.Close() == nil
	})

	ask := inOrder(browser.signIn, browser.readTeachers, browser.askWithBackups)
	if !l.whole {
		_, err := c.crowd(address, secure, browser.signIn)
		must.Succeed(b, err)
		ask = browser.askWithBackups
	}
	return c, l.time(b, c, address, secure, ask)
}

func readCodes(b *testing.B, path string) (c cohort) {
	b.Helper()
	text, err := os.ReadFile(path)
	must.Succeed(b, err)
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF")))).ReadAll()
	must.Succeed(b, err)
	for _, row := range rows[1:] {
		cell := func(header string) string { return row[slices.Index(rows[0], header)] }
		switch cell("role") {
		case "teacher":
			c.teachers = append(c.teachers, cell("id"))
		case "student":
			c.students = append(c.students, student{id: cell("id"), code: cell("code")})
		}
	}
	return c
}
