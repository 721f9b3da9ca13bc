package testenv

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/proxy"
)

// A group needs three members to outlive one, and MySQL allows nine.
const (
	MinGroupSize = 3
	MaxGroupSize = 9
)

// groupSettings are those of docs/deploy/group.cnf, less TLS, and small enough for one machine.
var groupSettings = []string{
	"--gtid-mode=ON",
	"--enforce-gtid-consistency=ON",
	"--plugin-load-add=group_replication.so",
	"--report-host=127.0.0.1",
	"--relay-log=relay",
	"--group-replication-group-name=6d0f5e1c-7a52-4c0b-9d35-0b8a3c1e2f47",
	"--group-replication-communication-stack=MYSQL",
	"--group-replication-start-on-boot=OFF",
	"--group-replication-member-expel-timeout=0",
	"--group-replication-recovery-get-public-key=ON",
	"--group-replication-message-cache-size=134217728",
}

// Group is a MySQL replication group with a single primary.
type Group struct {
	Members []*MySQL
	// The members reach each other through links, one before each, so that one can be cut off.
	links []*proxy.Proxy
}

// StartGroup is Start for a group of opts.MySQLNodes alone.
func StartGroup(ctx context.Context, opts Options) (*Group, error) {
	if opts.Kind == Containers {
		return nil, errors.New("a replication group needs --env local, with MySQL 8's mysqld on PATH")
	}
	g := new(Group)
	err := g.prepare(opts)
	if err == nil {
		err = g.start(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

func (g *Group) prepare(opts Options) error {
	first, err := newMySQL()
	if err != nil {
		return err
	}
	members, seeds := make([]*MySQL, opts.MySQLNodes), make([]string, opts.MySQLNodes)
	for i := range members {
		m := &MySQL{first.service} // with the same password
		if m.url.Host, err = child.FreeAddr(); err != nil {
			return err
		}
		m.probe = func(ctx context.Context) error { return m.execute(ctx, "DO 0") }
		link, err := proxy.Start(m.Addr())
		if err != nil {
			return err
		}
		members[i], seeds[i], g.links = m, link.Addr(), append(g.links, link)
	}
	for i, m := range members {
		m.host, err = m.local(slices.Concat(mysqlSettings, groupSettings, []string{
			fmt.Sprint("--server-id=", i+1),
			"--group-replication-local-address=" + seeds[i],
			"--group-replication-group-seeds=" + strings.Join(seeds, ","),
		}, opts.MySQLArgs))
		if err != nil {
			return err
		}
		g.Members = append(g.Members, m)
	}
	return nil
}

func (g *Group) start(ctx context.Context) error {
	starting, startCtx := errgroup.WithContext(ctx)
	for i, m := range g.Members {
		starting.Go(func() error {
			if err := m.start(startCtx); err != nil {
				return err
			}
			return m.execute(startCtx, g.accountsSQL(i)...)
		})
	}
	if err := starting.Wait(); err != nil {
		return fmt.Errorf("start a replication group, which needs MySQL 8.0.27 or later: %w", err)
	}
	err := g.Members[0].execute(ctx, "SET GLOBAL group_replication_bootstrap_group = ON", "START GROUP_REPLICATION",
		"SET GLOBAL group_replication_bootstrap_group = OFF")
	for _, m := range g.Members[1:] {
		if err == nil {
			err = g.join(ctx, m)
		}
	}
	if err != nil {
		return fmt.Errorf("start the replication group: %w%s", err, g.Members[0].logTail(ctx))
	}
	return g.Members[0].execute(ctx, "CREATE DATABASE "+firstDatabase)
}

// memberAccount is the name by which a member signs in to the others, and by which the links know it.
func memberAccount(i int) string { return fmt.Sprint("group_member_", i+1) }

// accountsSQL stays out of the binary log: a member with transactions of its own cannot join.
func (g *Group) accountsSQL(self int) []string {
	password := g.Members[self].password()
	statements := []string{"SET sql_log_bin = 0"}
	for i := range g.Members {
		statements = append(statements,
			fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s'", memberAccount(i), password),
			"GRANT REPLICATION SLAVE, CONNECTION_ADMIN, GROUP_REPLICATION_STREAM ON *.* TO "+memberAccount(i))
	}
	return append(statements, fmt.Sprintf(
		"CHANGE REPLICATION SOURCE TO SOURCE_USER = '%s', SOURCE_PASSWORD = '%s' FOR CHANNEL 'group_replication_recovery'", memberAccount(self), password))
}

// join returns once m has caught up with the group.
func (g *Group) join(ctx context.Context, m *MySQL) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	err := m.execute(ctx, "START GROUP_REPLICATION")
	if err == nil {
		err = child.Poll(ctx, func(ctx context.Context) error { return m.is(ctx, "TRUE") }, m.host.ended)
	}
	if err != nil {
		return fmt.Errorf("%s could not join: %w%s", m.Addr(), err, m.logTail(ctx))
	}
	return nil
}

// is fails unless the member is online and meets the condition.
func (m *MySQL) is(ctx context.Context, condition string) error {
	db, err := m.Open()
	if err != nil {
		return err
	}
	defer db.Close()
	const online = "SELECT 1 FROM performance_schema.replication_group_members WHERE member_id = @@server_uuid AND member_state = 'ONLINE' AND "
	return db.QueryRowContext(ctx, online+condition).Scan(new(int))
}

// URL names every member and an empty database, password included.
func (g *Group) URL() string {
	var hosts []string
	for _, m := range g.Members {
		hosts = append(hosts, m.Addr())
	}
	return g.Members[0].URLVia(strings.Join(hosts, ","))
}

// Close ends every member and deletes its data.
func (g *Group) Close() error {
	var closing errgroup.Group
	for _, m := range g.Members {
		closing.Go(m.Close)
	}
	for _, link := range g.links {
		closing.Go(link.Close)
	}
	return closing.Wait()
}
