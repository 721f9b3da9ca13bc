package guard

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/internal/wait"
)

const (
	// redisTimeout is how slow Redis may be before the round goes on without it.
	redisTimeout  = 500 * time.Millisecond
	probeInterval = 500 * time.Millisecond
)

// Redis is a connection that is left unused after a failure, until a probe succeeds.
// A nil Redis is never up.
type Redis struct {
	address *redisAddress
	// current is replaced after each failure, since the primary may have moved. It is nil until Redis first answers.
	current atomic.Pointer[redis.UniversalClient]
	log     *slog.Logger
	down    atomic.Bool
	closed  chan struct{}
}

// The client's own log lines are not structured, and try reports the same failures.
var silenceClient = sync.OnceFunc(logging.Disable)

// OpenRedis connects to a server, a cluster or sentinels. A Redis that does
// not answer is no error, since a server must be able to start without it; one
// that refuses the password, or scripts to this user, is.
func OpenRedis(rawURL string, log *slog.Logger) (*Redis, error) {
	address, err := parseRedis(rawURL)
	if err != nil {
		return nil, err
	}
	silenceClient()
	r := &Redis{address: address, log: log.With("redis", address.String()), closed: make(chan struct{})}
	r.try(func(ctx context.Context) error { err = r.reconnect(ctx); return err })
	if errors.Is(err, errSentinel) {
		return nil, errors.Join(err, r.Close())
	}
	if redis.IsPermissionError(err) {
		return nil, errors.Join(selection.Errorf("Redis at %s does not let the user in --redis run scripts on the keys duoselect:*; grant it ~duoselect:* +@read +@write +@scripting +@connection +time +cluster|slots: %w", address, err), r.Close())
	}
	if redis.IsAuthError(err) {
		return nil, errors.Join(selection.Refusef("Redis at %s refused the user or password in --redis: %w", address, err), r.Close())
	}
	return r, nil
}

// Fallback reports whether Redis was given but is down, so that the guard runs in the process.
func (r *Redis) Fallback() bool { return r != nil && r.down.Load() }

// Close ends the connection.
func (r *Redis) Close() error {
	if r == nil {
		return nil
	}
	close(r.closed)
	return closeClient(r.current.Load())
}

func closeClient(client *redis.UniversalClient) error {
	if client == nil {
		return nil
	}
	return (*client).Close()
}

// client is only for calls under try.
func (r *Redis) client() redis.UniversalClient { return *r.current.Load() }

func (r *Redis) reconnect(ctx context.Context) error {
	client, err := r.address.connect(ctx)
	if err == nil {
		_ = closeClient(r.current.Swap(&client)) // it has failed already
	}
	return err
}

// try reports whether call ran on Redis and succeeded.
func (r *Redis) try(call func(context.Context) error) bool {
	if r == nil || r.down.Load() {
		return false
	}
	err := withRedisTimeout(call)
	if err != nil && r.down.CompareAndSwap(false, true) {
		r.log.Warn("Redis failed; the guard runs in this process until it is back", "error", err.Error())
		go r.awaitRecovery()
	}
	return err == nil
}

func withRedisTimeout(call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), redisTimeout)
	defer cancel()
	return call(ctx)
}

var (
	//go:embed probe.lua
	probeSource string

	probeScript = redis.NewScript(probeSource)
)

func probe(ctx context.Context, client redis.UniversalClient) error {
	// A cohort's keys may be on any node of a cluster.
	if cluster, ok := client.(*redis.ClusterClient); ok {
		if err := cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return node.Ping(ctx).Err() }); err != nil {
			return err
		}
	}
	keys := []string{redisKey("probe", "hash"), redisKey("probe", "set"), redisKey("probe", "number")}
	return probeScript.Run(ctx, client, keys).Err()
}

// Watch notices a failure even while no request needs Redis, until ctx ends.
func (r *Redis) Watch(ctx context.Context) {
	for r != nil && wait.For(ctx, 2*probeInterval) {
		r.try(func(ctx context.Context) error { return probe(ctx, r.client()) })
	}
}

func (r *Redis) awaitRecovery() {
	for {
		select {
		case <-r.closed:
			return
		case <-time.After(probeInterval):
		}
		if withRedisTimeout(r.reconnect) == nil {
			r.down.Store(false)
			r.log.Info("Redis is back")
			return
		}
	}
}

// redisKey keeps all of a cohort's keys in one cluster slot, whatever braces name holds.
func redisKey(cohort, name string) string { return "duoselect:{" + cohort + "}:" + name }
