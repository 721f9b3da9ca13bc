// Package rig builds a throwaway deployment to storm: a database, a cohort, and
// real server processes, which it can damage on purpose and removes afterwards.
package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/duoselect/duoselect/loadgen/driver/native"
	"github.com/duoselect/duoselect/selection"
	"github.com/duoselect/duoselect/testenv"
	"github.com/duoselect/duoselect/testenv/disk"
	"github.com/duoselect/duoselect/testenv/proxy"
)

// Embedded is the environment with SQLite and no Redis, which needs nothing installed.
const Embedded testenv.Kind = "embedded"

// Envs are the environments that a rig can be built in.
var Envs = []testenv.Kind{Embedded, testenv.Local, testenv.Containers}

// A Spec describes a rig.
type Spec struct {
	Env      testenv.Options
	Strategy selection.Strategy
	Servers  int
	// RateLimit is passed to the servers.
	RateLimit string
	// Faults are those that will be asked for; some need a proxy in place from the start.
	Faults []Fault
	// Program is the duoselect executable.
	Program  string
	Teachers []selection.Teacher
	Students []selection.Student
	Topics   []selection.Topic
}

// Validate says why the environment cannot do what the spec asks.
func (s Spec) Validate() error {
	if s.Env.Kind == Embedded && s.Strategy.NeedsRedis() {
		return selection.Refusef("the %s strategy needs Redis, which --env embedded does not have; add --env local or --env containers", s.Strategy)
	}
	for _, fault := range slices.Compact(slices.Sorted(slices.Values(s.Faults))) {
		if err := s.CanMake(fault); err != nil {
			return selection.Refusef("the %s fault cannot be made: %w", fault, err)
		}
	}
	return nil
}

// A Rig is a running deployment.
type Rig struct {
	spec      Spec
	dir       string
	env       *testenv.Env
	db, redis string
	codes     native.Codes
	disk      *disk.Disk
	servers   []*server
	// fronts, when replies are to be dropped, stand one before each server.
	fronts                       []*proxy.Proxy
	victims, switches, failovers int
	// amended is set once the office has changed the cohort.
	amended bool
}

// Start builds the rig. It runs until Close, whatever becomes of ctx. After an error nothing is left.
func Start(ctx context.Context, spec Spec) (*Rig, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "duoselect-rig-")
	if err != nil {
		return nil, err
	}
	r := &Rig{spec: spec, dir: dir, db: filepath.Join(dir, "cohort.db")}
	for _, step := range []func(context.Context) error{r.mountDisk, r.startDatabases, r.seed, r.startServers, r.startFronts} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	return r, nil
}

func (r *Rig) startDatabases(ctx context.Context) (err error) {
	if r.spec.Env.Kind == Embedded {
		return nil
	}
	if r.env, err = testenv.Start(ctx, r.spec.Env); err == nil {
		r.db, r.redis = r.env.MySQLURL(), r.env.Redis.URL()
	}
	return err
}

// linkDatabase gives each server a link of its own to MySQL, if that is to be slowed or cut.
func (r *Rig) linkDatabase(s *server) (err error) {
	if slices.Contains(r.spec.Faults, SlowDB) || slices.Contains(r.spec.Faults, PartitionDB) {
		s.dbLink, err = proxy.Start(r.env.MySQL.Addr())
	}
	return err
}

func (r *Rig) startServers(ctx context.Context) error {
	for n := 1; n <= r.spec.Servers; n++ {
		s := &server{rig: r, log: filepath.Join(r.dir, fmt.Sprintf("server-%d.log", n))}
		r.servers = append(r.servers, s)
		if err := r.linkDatabase(s); err != nil {
			return err
		}
		if err := s.start(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *Rig) startFronts(context.Context) error {
	if !slices.Contains(r.spec.Faults, DropReplies) {
		return nil
	}
	for _, s := range r.servers {
		front, err := proxy.Start(s.address)
		if err != nil {
			return err
		}
		r.fronts = append(r.fronts, front)
	}
	return nil
}

// URLs are where clients reach the servers.
func (r *Rig) URLs() []string {
	var urls []string
	for i, s := range r.servers {
		address := s.address
		if r.fronts != nil {
			address = r.fronts[i].Addr()
		}
		urls = append(urls, "http://"+address)
	}
	return urls
}

// Versions are those of MySQL and Redis, if they run.
func (r *Rig) Versions(ctx context.Context) (map[string]string, error) {
	if r.env == nil {
		return map[string]string{}, nil
	}
	mysql, mysqlErr := r.env.MySQL.Version(ctx)
	redis, redisErr := r.env.Redis.Version(ctx)
	return map[string]string{"mysql": mysql, "redis": redis}, errors.Join(mysqlErr, redisErr)
}

// Logs are the paths of the servers' logs, until Close.
func (r *Rig) Logs() []string {
	var paths []string
	for _, s := range r.servers {
		paths = append(paths, s.log)
	}
	return paths
}

// Crashed names a server that ended without being asked to.
func (r *Rig) Crashed(ctx context.Context) error {
	for _, s := range r.servers {
		if err := s.process.Ended(ctx); err != nil {
			return selection.Refusef("a server crashed, see %s: %w", filepath.Base(s.log), err)
		}
	}
	return nil
}

// Close ends every process and deletes the data.
func (r *Rig) Close() error {
	var stopping errgroup.Group
	links := slices.Clone(r.fronts)
	for _, s := range r.servers {
		if links = append(links, s.dbLink); s.process != nil {
			s.process.Kill() // the data is about to be deleted, so there is nothing to finish
		}
	}
	if r.disk != nil {
		defer r.disk.Close()
	}
	for _, link := range links {
		if link != nil {
			stopping.Go(link.Close)
		}
	}
	if r.env != nil {
		stopping.Go(r.env.Close)
	}
	return errors.Join(stopping.Wait(), os.RemoveAll(r.dir))
}
