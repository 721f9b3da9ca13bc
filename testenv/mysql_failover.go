package testenv

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/duoselect/duoselect/testenv/child"
)

// A Failure is a way for a group to lose a member.
type Failure string

// The failures. A member that is cut off from the others still answers its clients.
const (
	Killed Failure = "killed"
	Frozen Failure = "frozen"
	CutOff Failure = "cut-off"
)

// Failures lists them all.
var Failures = []Failure{Killed, Frozen, CutOff}

// Primary waits until a member takes writes, and returns it. It does not ask the failed ones.
func (g *Group) Primary(ctx context.Context, failed ...*MySQL) (primary *MySQL, err error) {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	err = child.Poll(ctx, func(ctx context.Context) error {
		for _, primary = range g.Members {
			if !slices.Contains(failed, primary) && primary.is(ctx, "member_role = 'PRIMARY' AND NOT @@super_read_only") == nil {
				return nil
			}
		}
		return errors.New("no member takes writes")
	}, func(context.Context) error { return nil })
	return primary, err
}

// Fail makes a member fail. wake lets a frozen one go on, and gives a cut-off one its links back.
func (g *Group) Fail(ctx context.Context, m *MySQL, how Failure) (wake func() error, err error) {
	switch how {
	case Killed:
		return func() error { return nil }, m.Kill(ctx)
	case Frozen:
		process := m.host.(*local).process
		return process.Resume, process.Pause()
	case CutOff:
		victim := slices.Index(g.Members, m)
		for i, link := range g.links {
			if i == victim {
				link.SetStalled(true)
			} else {
				link.StallThoseWith(memberAccount(victim))
			}
		}
		return g.mendLinks, nil
	}
	return nil, fmt.Errorf("unknown failure %q", how)
}

func (g *Group) mendLinks() error {
	for _, link := range g.links {
		link.SetStalled(false)
	}
	return nil
}

// Rejoin restarts a member that the group has expelled, and returns once it has caught up.
// For a moment between the two it is writable by itself, as a carelessly configured member is.
func (g *Group) Rejoin(ctx context.Context, m *MySQL) error {
	if err := m.Restart(ctx); err != nil {
		return err
	}
	return g.join(ctx, m)
}
