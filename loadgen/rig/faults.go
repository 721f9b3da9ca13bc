package rig

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/duoselect/duoselect/loadgen/runner"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv/child"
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
	PauseServer    Fault = "pause-server"
	PartitionDB    Fault = "partition-db"
	SkewClock      Fault = "skew-clock"
	LockRow        Fault = "lock-row"
	DiskFull       Fault = "disk-full"
	FailoverMySQL  Fault = "failover-mysql"
)

// Faults lists them all.
var Faults = []Fault{
	KillServer, RestartMySQL, KillRedis, FlushRedis, SlowDB, DropReplies, SwitchStrategy,
	PauseServer, PartitionDB, SkewClock, LockRow, DiskFull, FailoverMySQL,
}

const (
	outage      = time.Second
	flushes     = 5
	slowFor     = 3 * time.Second
	slowBy      = 500 * time.Millisecond // on every round trip, of which a batch makes several
	dropOneIn   = 4
	switchFor   = 3 * time.Second
	undoTimeout = 2 * time.Minute
)

// A recipe makes one fault, by either inject or strike.
type recipe struct {
	// needs says why a spec cannot have the fault. It is nil if all can.
	needs  func(Spec) error
	lasts  time.Duration
	inject func(*Rig, context.Context) error
	// strike also records its injections, and its storm has no verdict unless a request felt one.
	strike func(*Rig, context.Context, runner.Strike) error
}

var faults = map[Fault]recipe{
	KillServer:     {lasts: outage, inject: (*Rig).killServer},
	RestartMySQL:   {needs: needsLoneMySQL, lasts: outage, inject: (*Rig).restartMySQL},
	KillRedis:      {needs: service("Redis"), lasts: outage, inject: (*Rig).killRedis},
	FlushRedis:     {needs: service("Redis"), lasts: outage, inject: (*Rig).flushRedis},
	SlowDB:         {needs: needsLoneMySQL, lasts: slowFor, inject: (*Rig).slowDB},
	DropReplies:    {lasts: outage, inject: (*Rig).dropReplies},
	SwitchStrategy: {needs: realStrategy, lasts: switchFor, inject: (*Rig).switchStrategy},
	PauseServer:    {needs: machine(child.CanPause), lasts: silenceFor, strike: (*Rig).pauseServer},
	PartitionDB:    {needs: needsLoneMySQL, lasts: silenceFor, strike: (*Rig).partitionDB},
	SkewClock:      {needs: machine(child.CanSkewClock), lasts: skewFor, strike: (*Rig).skewClock},
	LockRow:        {needs: needsLoneMySQL, lasts: lockFor, strike: (*Rig).lockRow},
	DiskFull:       {needs: canFillDisk, lasts: fullFor, strike: (*Rig).diskFull},
	FailoverMySQL:  {needs: needsGroup, lasts: failoverFor, strike: (*Rig).failOver},
}

// CanMake says why a rig of this spec cannot make the fault on this machine, if it cannot.
func (s Spec) CanMake(fault Fault) error {
	if needs := faults[fault].needs; needs != nil {
		return needs(s)
	}
	return nil
}

func service(name string) func(Spec) error {
	return func(s Spec) error {
		if s.Env.Kind == Embedded {
			return selection.Refusef("it needs %s, which --env embedded does not have; add --env local or --env containers", name)
		}
		return nil
	}
}

func realStrategy(s Spec) error {
	if s.Strategy == selection.Naive {
		return selection.Refusef("the naive control cannot be switched to; use switch-strategy with a real strategy")
	}
	return nil
}

func machine(probe func() error) func(Spec) error {
	return func(Spec) error { return machineLacks(probe()) }
}

func machineLacks(cause error) error {
	if cause != nil {
		return selection.Refusef("this machine does not allow it (%w); docs/loadgen.md says what each fault needs", cause)
	}
	return nil
}

// Fault returns one of the spec's faults, ready for a storm.
func (r *Rig) Fault(name Fault) *runner.Fault {
	fault := faults[name]
	inject := func(ctx context.Context, strike runner.Strike) error {
		ctx, cancel := context.WithTimeout(ctx, undoTimeout)
		defer cancel()
		if fault.strike != nil {
			return fault.strike(r, ctx, strike)
		}
		return fault.inject(r, ctx)
	}
	return &runner.Fault{Name: string(name), Lasts: fault.lasts, MustBite: fault.strike != nil, Inject: inject}
}

func (r *Rig) killServer(ctx context.Context) error {
	if err := r.Crashed(ctx); err != nil {
		return err
	}
	victim, _ := r.nextVictim()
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
	for _, s := range r.servers {
		s.dbLink.SetDelay(slowBy)
		defer s.dbLink.SetDelay(0)
	}
	time.Sleep(slowFor)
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
