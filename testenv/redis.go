package testenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/redis/go-redis/v9"
)

// Nothing is kept on disk: a restart that loses everything is the hard case.
var redisSettings = []string{"--save", "", "--appendonly", "no"}

// Redis is a running Redis server.
type Redis struct{ service }

// StartRedis is Start for Redis alone.
func StartRedis(ctx context.Context, opts Options) (*Redis, error) {
	base, err := newService("Redis", "redis", "default")
	if err != nil {
		return nil, err
	}
	r := &Redis{base}
	r.probe = r.ping
	args := slices.Concat(redisSettings, opts.RedisArgs)
	r.host, err = hostFor(opts,
		func() (host, error) { return r.local(args) },
		func() (host, error) {
			args := append([]string{"--requirepass", r.password()}, args...)
			return newContainer(ctx, cmp.Or(opts.RedisImage, DefaultRedisImage), "6379/tcp", r.Addr(), nil, args)
		})
	if err != nil {
		return nil, err
	}
	if err := r.start(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Flush deletes every key and every loaded script, and keeps connections open.
func (r *Redis) Flush(ctx context.Context) error {
	client := r.client()
	defer client.Close()
	if err := errors.Join(client.FlushAll(ctx).Err(), client.ScriptFlush(ctx).Err()); err != nil {
		return fmt.Errorf("flush Redis: %w", err)
	}
	return nil
}

// Version returns the version that the server reports.
func (r *Redis) Version(ctx context.Context) (string, error) {
	client := r.client()
	defer client.Close()
	info := client.InfoMap(ctx, "server")
	return info.Item("Server", "redis_version"), info.Err()
}

func (r *Redis) client() *redis.Client {
	return redis.NewClient(&redis.Options{Addr: r.Addr(), Password: r.password(), MaxRetries: -1, ContextTimeoutEnabled: true})
}

// ping dials first, because go-redis logs each refused connection on stderr.
func (r *Redis) ping(ctx context.Context) error {
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "tcp", r.Addr())
	if err != nil {
		return err
	}
	defer conn.Close()
	client := r.client()
	defer client.Close()
	return client.Ping(ctx).Err()
}

func (r *Redis) local(args []string) (host, error) {
	l, err := newLocal("redis-server")
	if err != nil {
		return nil, err
	}
	l.args = append([]string{l.path("password.conf"), "--bind", r.url.Hostname(), "--port", r.url.Port()}, args...)
	l.install = func(context.Context) error {
		return l.writeSecret("password.conf", "requirepass "+r.password()+"\n")
	}
	return l, nil
}
