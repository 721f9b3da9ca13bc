// Package child runs servers as child processes that do not outlive their
// parent.
//
// Each child has a process group of its own, so that Ctrl-C reaches only the
// parent, which can finish its checks before it stops them.
package child

import (
	"context"
	"fmt"
	"os/exec"
	"time"
)

const (
	probeInterval = 20 * time.Millisecond
	probeTimeout  = 2 * time.Second
	// outputTimeout bounds the wait for output pipes that a grandchild holds.
	outputTimeout = time.Second
)

// Process is a started child.
type Process struct {
	cmd  *exec.Cmd
	done chan struct{}
	err  error
}

// Start starts cmd and takes over waiting for it.
func Start(cmd *exec.Cmd) (*Process, error) {
	release, err := killWithParent(cmd)
	if err != nil {
		return nil, err
	}
	cmd.WaitDelay = outputTimeout
	if err := cmd.Start(); err != nil {
		release()
		return nil, err
	}
	p := &Process{cmd: cmd, done: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		release()
		close(p.done)
	}()
	return p, nil
}

// PID returns the process ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns how the process ended, once it has.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Kill ends the process with no chance to clean up, and waits for it.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // fails only if it has ended already
	<-p.done
}

// Stop asks the process to end, kills it if it has not within grace, and
// returns how it ended.
func (p *Process) Stop(grace time.Duration) error {
	_ = p.cmd.Process.Signal(stopSignal) // fails only if it has ended already
	select {
	case <-p.done:
	case <-time.After(grace):
		p.Kill()
	}
	return p.err
}

// WaitReady returns once probe succeeds. It fails as soon as the process ends.
func (p *Process) WaitReady(ctx context.Context, probe func(context.Context) error) error {
	return Poll(ctx, probe, p.Ended)
}

// Ended returns nil while the process runs, and afterwards how it ended.
func (p *Process) Ended(context.Context) error {
	select {
	case <-p.done:
		return fmt.Errorf("the process ended (%s)", p.cmd.ProcessState)
	default:
		return nil
	}
}

// Poll calls probe until it succeeds, ended gives an error, or ctx ends.
func Poll(ctx context.Context, probe, ended func(context.Context) error) error {
	for {
		attempt, cancel := context.WithTimeout(ctx, probeTimeout)
		unready := probe(attempt)
		cancel()
		if unready == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w; the last attempt gave: %w", ctx.Err(), unready)
		case <-time.After(probeInterval):
		}
		if err := ended(ctx); err != nil {
			return err
		}
	}
}
