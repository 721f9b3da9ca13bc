package child

import "errors"

// CanPause says why processes cannot be paused here.
func CanPause() error { return errors.New("there is no SIGSTOP on Windows") }

// Pause fails as CanPause does.
func (p *Process) Pause() error { return CanPause() }

// Resume fails as CanPause does.
func (p *Process) Resume() error { return CanPause() }
