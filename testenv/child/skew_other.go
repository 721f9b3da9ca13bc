//go:build !(linux && amd64)

package child

import (
	"errors"
	"time"
)

// CanSkewClock says why a process cannot be given a clock of its own here.
func CanSkewClock() error { return errors.New("this is not Linux on amd64") }

// SkewClock fails as CanSkewClock does.
func (p *Process) SkewClock(time.Duration) (undo func() error, err error) { return nil, CanSkewClock() }
