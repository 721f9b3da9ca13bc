//go:build unix

package child_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv/child"
)

const actAsParent = "CHILD_TEST_ACT_AS_PARENT"

func TestMain(m *testing.M) {
	if os.Getenv(actAsParent) == "" {
		os.Exit(m.Run())
	}
	cmd := exec.CommandContext(context.Background(), "sh", "-c", "sleep 60 & echo started; wait")
	cmd.Stdout = os.Stdout
	p, err := child.Start(cmd)
	if err != nil || p.Wait() != nil {
		os.Exit(1)
	}
}

// started runs cmd until it has printed a line, and returns the rest of its
// output, which ends only when it and all its descendants have ended.
func started(t *testing.T, cmd *exec.Cmd, start func() error) io.Reader {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	cmd.Stdout = w
	if err := errors.Join(start(), w.Close(), r.SetDeadline(time.Now().Add(30*time.Second))); err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(r)
	if _, err := output.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return output
}

func script(t *testing.T, text string) (*child.Process, io.Reader) {
	t.Helper()
	var p *child.Process
	cmd := exec.CommandContext(t.Context(), "sh", "-c", text)
	output := started(t, cmd, func() (err error) {
		p, err = child.Start(cmd)
		return err
	})
	t.Cleanup(p.Kill)
	return p, output
}

func TestDescendantsEndWithTheParent(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			parent := exec.CommandContext(t.Context(), os.Args[0])
			parent.Env = append(os.Environ(), actAsParent+"=1")
			output := started(t, parent, parent.Start)
			if err := parent.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if parent.Wait() == nil {
				t.Error("the parent ended by itself")
			}
			if _, err := io.ReadAll(output); err != nil {
				t.Errorf("a descendant is still running: %v", err)
			}
		})
	}
}

func TestKillReachesGrandchildren(t *testing.T) {
	p, output := script(t, "sleep 60 & echo started; wait")
	p.Kill()
	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("the grandchild is still running: %v", err)
	}
}

func TestChildIsOutOfReachOfCtrlC(t *testing.T) {
	p, _ := script(t, "echo started; exec sleep 60")
	if group, err := syscall.Getpgid(p.PID()); err != nil || group == syscall.Getpgrp() {
		t.Errorf("process group %d (%v), want one other than the parent's", group, err)
	}
}

func TestStopAsksFirst(t *testing.T) {
	p, _ := script(t, "trap 'exit 0' TERM; sleep 60 & echo started; wait")
	if err := p.Stop(time.Minute); err != nil {
		t.Errorf("Stop: %v, want a clean exit", err)
	}
}

func TestStopKillsAfterTheGrace(t *testing.T) {
	p, _ := script(t, "trap '' TERM; echo started; exec sleep 60")
	if err := p.Stop(time.Millisecond); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Errorf("Stop: %v, want killed", err)
	}
}

func TestWaitReadyNoticesAnExit(t *testing.T) {
	p, _ := script(t, "echo started; exit 7")
	err := p.WaitReady(t.Context(), func(context.Context) error { return io.EOF })
	if err == nil || !strings.Contains(err.Error(), "exit status 7") {
		t.Errorf("WaitReady: %v, want the exit status", err)
	}
}

func TestFreeAddrDoesNotRepeat(t *testing.T) {
	seen := map[string]bool{}
	for range 500 {
		addr, err := child.FreeAddr()
		if err != nil || seen[addr] {
			t.Fatalf("FreeAddr: %q (%v), given before: %t", addr, err, seen[addr])
		}
		seen[addr] = true
	}
}
