//go:build unix

package child

import "syscall"

// CanPause says why processes cannot be paused here, if they cannot.
func CanPause() error { return nil }

// Pause freezes the process. Its sockets and locks stay as they are.
func (p *Process) Pause() error { return p.cmd.Process.Signal(syscall.SIGSTOP) }

// Resume lets a paused process go on.
func (p *Process) Resume() error { return p.cmd.Process.Signal(syscall.SIGCONT) }
