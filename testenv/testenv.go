// Package testenv starts throwaway MySQL and Redis servers, from programs on
// PATH or by Testcontainers, that can be killed and restarted on purpose.
//
// They listen only on loopback and have random passwords, so that other users
// of the machine cannot reach them either.
package testenv

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
)

// Kind says where the servers come from.
type Kind string

const (
	// Local runs mysqld and redis-server from PATH.
	Local Kind = "local"
	// Containers runs images on this machine's Docker engine.
	Containers Kind = "containers"
)

// The images that Containers runs unless others are named.
const (
	DefaultMySQLImage = "mysql:8.4"
	DefaultRedisImage = "redis:8"
)

// ErrUnavailable means that this machine lacks the program or engine.
var ErrUnavailable = errors.New("not available")

const embeddedHint = "`duoselect loadgen --env embedded` needs neither"

// Options choose the servers. The zero value runs local programs.
type Options struct {
	Kind                   Kind
	MySQLImage, RedisImage string
	// MySQLNodes above 1 starts a replication group of that size.
	MySQLNodes int
	// MySQLArgs and RedisArgs come last on the servers' command lines.
	MySQLArgs, RedisArgs []string
}

// Env is a MySQL and a Redis.
type Env struct {
	// MySQL is the first member, if there is a Group.
	MySQL *MySQL
	Group *Group
	Redis *Redis
}

// MySQLURL is for --db. It names every member of a group.
func (e *Env) MySQLURL() string {
	if e.Group != nil {
		return e.Group.URL()
	}
	return e.MySQL.URL()
}

// Start starts both servers at once and returns when both answer. They run
// until Close, whatever becomes of ctx. After an error nothing is left.
func Start(ctx context.Context, opts Options) (*Env, error) {
	var env Env
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if opts.MySQLNodes <= 1 {
			env.MySQL, err = StartMySQL(ctx, opts)
		} else if env.Group, err = StartGroup(ctx, opts); err == nil {
			env.MySQL = env.Group.Members[0]
		}
		return err
	})
	group.Go(func() (err error) {
		env.Redis, err = StartRedis(ctx, opts)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, errors.Join(err, env.Close())
	}
	return &env, nil
}

// Close ends both servers and deletes their data.
func (e *Env) Close() error {
	var group errgroup.Group
	if e.Group != nil {
		group.Go(e.Group.Close)
	} else if e.MySQL != nil {
		group.Go(e.MySQL.Close)
	}
	if e.Redis != nil {
		group.Go(e.Redis.Close)
	}
	return group.Wait()
}

// hostFor builds the host that opts.Kind asks for.
func hostFor(opts Options, local, container func() (host, error)) (host, error) {
	switch opts.Kind {
	case Local, "":
		return local()
	case Containers:
		return container()
	default:
		return nil, fmt.Errorf("unknown environment %q: use %s or %s", opts.Kind, Local, Containers)
	}
}
