package rig

import (
	"context"
	"errors"
	"time"

	"github.com/duoselect/duoselect/loadgen/history"
	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/child"
)

const (
	// failoverFor covers an election, which takes 5 to 8 s, and the return of the old primary.
	failoverFor = 12 * time.Second
	// The old primary stays as it is for longer than the servers may take to leave it, and then has time to mislead them.
	leftFailedFor = 3 * time.Second
	leftAwakeFor  = time.Second
)

func needsGroup(s Spec) error {
	if s.Env.MySQLNodes < testenv.MinGroupSize {
		return selection.Refusef("it needs a replication group; add --env local --mysql-nodes 3")
	}
	return machineLacks(child.CanPause())
}

func needsLoneMySQL(s Spec) error {
	if s.Env.MySQLNodes > 1 {
		return selection.Refusef("it needs a single MySQL; leave out --mysql-nodes")
	}
	return service("MySQL")(s)
}

// failOver takes the group's primary away, in each way in turn, and brings it back as a secondary.
func (r *Rig) failOver(ctx context.Context, strike runner.Strike) error {
	group, how := r.env.Group, testenv.Failures[r.failovers%len(testenv.Failures)]
	r.failovers++
	old, err := group.Primary(ctx)
	if err != nil {
		return err
	}
	wake, err := group.Fail(ctx, old, how)
	if err != nil {
		return err
	}
	strike.HoldWhile(func() bool {
		_, err = group.Primary(ctx, old)
		return err == nil
	}, history.Injection{Primary: string(how)})
	time.Sleep(leftFailedFor)
	if err := errors.Join(err, wake()); err != nil {
		return err
	}
	time.Sleep(leftAwakeFor)
	return group.Rejoin(ctx, old)
}
