package guard

import (
	"context"
	_ "embed"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/selection/auth"
)

const (
	// redisTimeout is how slow Redis may be before the round goes on without it.
	redisTimeout  = 500 * time.Millisecond
	probeInterval = 500 * time.Millisecond
)

// Redis is a connection that is left unused after a failure, until a probe succeeds.
// A nil Redis is never up.
type Redis struct {
	client *redis.Client
	log    *slog.Logger
	down   atomic.Bool
	closed chan struct{}
}

// The client's own log lines are not structured, and try reports the same failures.
var silenceClient = sync.OnceFunc(logging.Disable)

// OpenRedis connects to redis://… or rediss://…?tls-ca=FILE. A Redis that does
// not answer is no error, since a server must be able to start without it; one
// that refuses the password, or scripts to this user, is.
func OpenRedis(rawURL string, log *slog.Logger) (*Redis, error) {
	options, err := redisOptions(rawURL)
	if err != nil {
		return nil, err
	}
	silenceClient()
	r := &Redis{client: redis.NewClient(options), log: log.With("redis", options.Addr), closed: make(chan struct{})}
	r.try(func(ctx context.Context) error { err = r.probe(ctx); return err })
	if redis.IsPermissionError(err) {
		return nil, errors.Join(selection.Errorf("Redis at %s does not let the user in --redis run scripts on the keys duoselect:*; grant it ~duoselect:* +@read +@write +@scripting +@connection +time: %w", options.Addr, err), r.Close())
	}
	if redis.IsAuthError(err) {
		return nil, errors.Join(selection.Refusef("Redis at %s refused the user or password in --redis: %w", options.Addr, err), r.Close())
	}
	return r, nil
}

// redisOptions never quotes the URL in an error, as it holds the password.
func redisOptions(rawURL string) (*redis.Options, error) {
	malformed := selection.Errorf("--redis is not of the form redis://user:password@host:port/0, or rediss://…?tls-ca=FILE for TLS; in a password, write @ as %%40, / as %%2F, # as %%23, ? as %%3F and %% as %%25")
	u, err := url.Parse(rawURL)
	if err != nil || u.Fragment != "" || strings.Contains(u.Path+u.RawQuery, "@") {
		return nil, malformed
	}
	query := u.Query()
	caFile := query.Get("tls-ca")
	query.Del("tls-ca")
	u.RawQuery = query.Encode()
	options, err := redis.ParseURL(u.String())
	if err != nil || (caFile != "" && options.TLSConfig == nil) {
		return nil, malformed
	}
	if options.TLSConfig != nil {
		if options.TLSConfig, err = auth.ClientTLS(u.Hostname(), caFile); err != nil {
			return nil, err
		}
	}
	options.MaxRetries = -1 // a script that timed out may have run
	options.DialerRetries = 1
	options.DialTimeout = redisTimeout
	options.ContextTimeoutEnabled = true
	options.DisableIdentity = true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return options, nil
}

// Fallback reports whether Redis was given but is down, so that the guard runs in the process.
func (r *Redis) Fallback() bool { return r != nil && r.down.Load() }

// Close ends the connection.
func (r *Redis) Close() error {
	if r == nil {
		return nil
	}
	close(r.closed)
	return r.client.Close()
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

func (r *Redis) probe(ctx context.Context) error {
	keys := []string{redisKey("probe", "hash"), redisKey("probe", "set"), redisKey("probe", "number")}
	return probeScript.Run(ctx, r.client, keys).Err()
}

// Watch notices a failure even while no request needs Redis, until ctx ends.
func (r *Redis) Watch(ctx context.Context) {
	for r != nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(2 * probeInterval):
			r.try(r.probe)
		}
	}
}

func (r *Redis) awaitRecovery() {
	for {
		select {
		case <-r.closed:
			return
		case <-time.After(probeInterval):
		}
		if withRedisTimeout(r.probe) == nil {
			r.down.Store(false)
			r.log.Info("Redis is back")
			return
		}
	}
}

// redisKey keeps all of a cohort's keys in one cluster slot, whatever braces name holds.
func redisKey(cohort, name string) string { return "duoselect:{" + cohort + "}:" + name }
