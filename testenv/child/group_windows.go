package child

import (
	"os/exec"
	"syscall"
)

// Windows has no signal that asks one process to stop.
const stopSignal = syscall.SIGKILL

// killWithParent only keeps Ctrl-C from the child: on Windows it outlives a parent
// that is ended by force.
func killWithParent(cmd *exec.Cmd) (release func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return func() {}, nil
}
