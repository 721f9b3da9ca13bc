//go:build unix

package child

import (
	"context"
	"fmt"
	"os/exec"
	"syscall"
)

const stopSignal = syscall.SIGTERM

// killWithParent makes cmd join the process group of a shell that reads a pipe from
// this process and kills the group when the pipe closes. The kernel closes it
// however this process ends, kill -9 included. Unlike Linux's parent-death
// signal, this works on macOS too and reaches grandchildren.
func killWithParent(cmd *exec.Cmd) (release func(), err error) {
	watchdog := exec.CommandContext(context.Background(), "/bin/sh", "-c", "read -r _; kill -s KILL 0")
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, fmt.Errorf("start the shell that cleans up child processes: %w", err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watchdog.Process.Pid}
	return func() {
		_ = pipe.Close()
		_ = watchdog.Wait() // always "killed": it is in the group too
	}, nil
}
