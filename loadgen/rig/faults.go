package rig

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
)

// A Fault is a kind of damage that a rig can do to itself.
type Fault string

// The faults.
const (
	KillServer     Fault = "kill-server"
	RestartMySQL   Fault = "restart-mysql"
	KillRedis      Fault = "kill-redis"
	FlushRedis     Fault = "flush-redis"
	SlowDB         Fault = "slow-db"
	DropReplies    Fault = "drop-replies"
	SwitchStrategy Fault = "switch-strategy"
)

// Faults lists them all.
var Faults = []Fault{KillServer, RestartMySQL, KillRedis, FlushRedis, SlowDB, DropReplies, SwitchStrategy}

const (
	outage      = time.Second
	flushes     = 5
	slowFor     = 3 * time.Second
	slowBy      = 500 * time.Millisecond // on every round trip, of which a batch makes several
	dropOneIn   = 4
	switchFor   = 3 * time.Second
	undoTimeout = 2 * time.Minute
)

var faults = map[Fault]struct {
	needs  string
	lasts  time.Duration
	inject func(*Rig, context.Context) error
}{
	KillServer:     {"", outage, (*Rig).killServer},
	RestartMySQL:   {"MySQL", outage, (*Rig).restartMySQL},
	KillRedis:      {"Redis", outage, (*Rig).killRedis},
	FlushRedis:     {"Redis", outage, (*Rig).flushRedis},
	SlowDB:         {"MySQL", slowFor, (*Rig).slowDB},
	DropReplies:    {"", outage, (*Rig).dropReplies},
	SwitchStrategy: {"", switchFor, (*Rig).switchStrategy},
}

// Fault returns one of the spec's faults, ready for a storm.
func (r *Rig) Fault(name Fault) *runner.Fault {
	fault := faults[name]
	return &runner.Fault{Name: string(name), Lasts: fault.lasts, Inject: func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, undoTimeout)
		defer cancel()
		return fault.inject(r, ctx)
	}}
}

// killServer takes the servers in turn, so that over several storms each one dies.
func (r *Rig) killServer(ctx context.Context) error {
	if err := r.Crashed(ctx); err != nil {
		return err
	}
	victim := r.servers[r.kills%len(r.servers)]
	r.kills++
	victim.process.Kill()
	time.Sleep(outage / 2)
	return victim.start(ctx)
}

func (r *Rig) restartMySQL(ctx context.Context) error { return r.env.MySQL.Restart(ctx) }

func (r *Rig) killRedis(ctx context.Context) error {
	if err := r.env.Redis.Kill(ctx); err != nil {
		return err
	}
	time.Sleep(outage)
	return r.env.Redis.Restart(ctx)
}

func (r *Rig) flushRedis(ctx context.Context) error {
	for range flushes {
		if err := r.env.Redis.Flush(ctx); err != nil {
			return err
		}
		time.Sleep(outage / flushes)
	}
	return nil
}

func (r *Rig) slowDB(context.Context) error {
	r.dbLink.SetDelay(slowBy)
	time.Sleep(slowFor)
	r.dbLink.SetDelay(0)
	return nil
}

func (r *Rig) dropReplies(context.Context) error {
	for _, front := range r.fronts {
		front.DropReplies(dropOneIn)
		defer front.DropReplies(0)
	}
	time.Sleep(outage)
	return nil
}

// switchStrategy moves the servers to another strategy as an admin would, and back.
func (r *Rig) switchStrategy(ctx context.Context) error {
	others := slices.DeleteFunc(slices.Clone(selection.Strategies), func(s selection.Strategy) bool {
		return s == r.spec.Strategy || s.NeedsRedis() && r.env == nil
	})
	r.switches++
	for _, strategy := range []selection.Strategy{others[r.switches%len(others)], r.spec.Strategy} {
		if output, err := r.command(ctx, "strategy", string(strategy)).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		time.Sleep(switchFor / 2)
	}
	return nil
}
