//go:build unix

package cli_test

import (
	"encoding/json"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/duoselect/duoselect/testenv/need"
)

func TestTestenvUpServesUntilASignal(t *testing.T) {
	t.Run("local", func(t *testing.T) {
		need.Program(t, "mysqld")
		need.Program(t, "redis-server")
		testTestenvUp(t, "local", syscall.SIGINT)
	})
	t.Run("containers", func(t *testing.T) {
		need.Docker(t)
		testTestenvUp(t, "containers", syscall.SIGTERM)
	})
}

func testTestenvUp(t *testing.T, kind string, signal syscall.Signal) {
	scratch := t.TempDir()
	cmd := exec.CommandContext(t.Context(), need.Duoselect(t), "testenv", "up", "--json", "--env", kind)
	cmd.Env = append(os.Environ(), "TMPDIR="+scratch)
	cmd.Stderr = t.Output()
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var urls struct{ MySQL, Redis string }
	if err := json.NewDecoder(stdout).Decode(&urls); err != nil {
		t.Fatalf("read the URLs: %v; exit: %v", err, cmd.Wait())
	}
	if !testenvListens(t, urls.MySQL) || !testenvListens(t, urls.Redis) {
		t.Error("a printed URL does not answer")
	}

	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		t.Errorf("after %v: %v, want a clean exit", signal, err)
	}
	if testenvListens(t, urls.MySQL) || testenvListens(t, urls.Redis) {
		t.Error("a server is still running")
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v (%v)", left, err)
	}
}

func testenvListens(t *testing.T, serviceURL string) bool {
	t.Helper()
	parsed, err := url.Parse(serviceURL)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", parsed.Host)
	return err == nil && conn.Close() == nil
}

func TestTestenvUpRefusals(t *testing.T) {
	for _, test := range []struct {
		args, want string
		status     int
	}{
		{"--env local", "--env containers", 1},
		{"--env cloud", "local or containers", 2},
		{"--env local --redis-image redis:7", "need --env containers", 2},
	} {
		cmd := exec.CommandContext(t.Context(), need.Duoselect(t), strings.Fields("testenv up "+test.args)...)
		cmd.Env = []string{"PATH=" + filepath.Join(t.TempDir(), "empty")}
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != test.status || !strings.Contains(string(out), test.want) {
			t.Errorf("%s: %v, %q; want status %d and %q", test.args, cmd.ProcessState, out, test.status, test.want)
		}
	}
}
