package guard

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/duoselect/duoselect/testenv/child"
	"github.com/duoselect/duoselect/testenv/must"
	"github.com/duoselect/duoselect/testenv/need"
)

// manualUser is the account in docs/operations.md.
const manualUser = "user duoselect on >secret ~duoselect:* +@read +@write +@scripting +@connection +time -@dangerous +cluster|slots"

// node is one process of a group, with a client that may administer it.
type node struct {
	*child.Process
	admin      *redis.Client
	addr, port string
}

func freePort(t *testing.T) (addr, port string) {
	t.Helper()
	addr, err := child.FreeAddr()
	must.Succeed(t, err)
	_, port, err = net.SplitHostPort(addr)
	must.Succeed(t, err)
	return addr, port
}

func startNode(t *testing.T, program, settings string, args ...string) node {
	t.Helper()
	silenceClient()
	var n node
	n.addr, n.port = freePort(t)
	dir := t.TempDir()
	config := filepath.Join(dir, "node.conf")
	must.Succeed(t, os.WriteFile(config, []byte("bind 127.0.0.1\nport "+n.port+"\n"+settings+"\n"), 0o600))
	cmd := exec.CommandContext(t.Context(), need.Program(t, program), append([]string{config}, args...)...)
	cmd.Dir = dir
	var err error
	n.Process, err = child.Start(cmd)
	must.Succeed(t, err)
	n.admin = redis.NewClient(&redis.Options{Addr: n.addr})
	t.Cleanup(func() { n.Kill(); _ = n.admin.Close() })
	must.Eventually(t, program+" answers", func() bool { return n.admin.Ping(t.Context()).Err() == nil })
	return n
}

func (n node) says(t *testing.T, want string, command ...any) {
	t.Helper()
	must.Eventually(t, fmt.Sprint(command, " says ", want), func() bool {
		return strings.Contains(fmt.Sprint(n.admin.Do(t.Context(), command...).Val()), want)
	})
}

// sharesLeases reports whether two servers see each other's leases, in cohorts on every node of a cluster.
func sharesLeases(one, other *Redis) bool {
	for range 12 {
		cohort := rand.Text()
		newGuard(Limit{}, time.Minute, one).Admit(cohort, []Claim{claim("s", 1)})
		if !slices.Equal(words(newGuard(Limit{}, time.Minute, other).Admit(cohort, []Claim{claim("s", 2)})), []string{"in_flight"}) {
			return false
		}
	}
	return !one.Fallback() && !other.Fallback()
}

func onRedisAndValkey(t *testing.T, test func(t *testing.T, program string)) {
	t.Parallel()
	for _, program := range []string{"redis-server", "valkey-server"} {
		t.Run(program, func(t *testing.T) { t.Parallel(); test(t, program) })
	}
}

func TestSentinelsAreFollowedToANewPrimary(t *testing.T) {
	onRedisAndValkey(t, func(t *testing.T, program string) {
		const settings = "save \"\"\nrepl-diskless-sync-delay 0\n" + manualUser
		primary := startNode(t, program, settings)
		replica := startNode(t, program, settings+"\nreplicaof 127.0.0.1 "+primary.port)
		replica.says(t, "master_link_status:up", "INFO", "replication")
		sentinel := startNode(t, program, "sentinel monitor main 127.0.0.1 "+primary.port+" 1\n"+
			"sentinel down-after-milliseconds main 1000\nsentinel failover-timeout main 2000", "--sentinel")
		sentinel.says(t, "master-link-status:ok", "SENTINEL", "REPLICAS", "main")

		if _, err := OpenRedis("redis://"+sentinel.addr, slog.New(slog.DiscardHandler)); err == nil || !strings.Contains(err.Error(), "master_name") {
			t.Errorf("a sentinel given as a server: %v", err)
		}
		dead, _ := freePort(t)
		const rest = "master_name=main&username=duoselect&password=secret"
		one, other := openRedis(t, "redis://"+dead+","+sentinel.addr+"?"+rest), openRedis(t, "redis://"+sentinel.addr+"/0?addr="+dead+"&"+rest)
		must.Eventually(t, "the servers share leases", func() bool { return sharesLeases(one, other) })
		primary.Kill()
		if sharesLeases(one, other) {
			t.Error("leases were shared with no primary")
		}
		must.Eventually(t, "they share leases on the new primary", func() bool { return sharesLeases(one, other) })
	})
}

func TestAClusterIsFoundFromAnyNodeAndFollowed(t *testing.T) {
	onRedisAndValkey(t, func(t *testing.T, program string) {
		var nodes []node
		var firstBus string
		for i := range 4 {
			_, bus := freePort(t)
			n := startNode(t, program, "save \"\"\nrepl-diskless-sync-delay 0\ncluster-enabled yes\ncluster-node-timeout 1000\ncluster-port "+bus+"\n"+manualUser)
			if nodes = append(nodes, n); i == 0 {
				firstBus = bus
			}
			if i < 3 { // the fourth is a replica
				must.Succeed(t, n.admin.ClusterAddSlotsRange(t.Context(), 16384*i/3, 16384*(i+1)/3-1).Err())
			}
			must.Succeed(t, n.admin.Do(t.Context(), "CLUSTER", "MEET", "127.0.0.1", nodes[0].port, firstBus).Err())
		}
		replica := nodes[3]
		replica.says(t, "OK", "CLUSTER", "REPLICATE", nodes[2].admin.ClusterMyID(t.Context()).Val())
		replica.says(t, "master_link_status:up", "INFO", "replication")
		for _, n := range nodes {
			n.says(t, "cluster_state:ok", "CLUSTER", "INFO")
			n.says(t, "slave", "CLUSTER", "NODES")
		}

		one, other := openRedis(t, "redis://duoselect:secret@"+nodes[0].addr+"?protocol=2"), openRedis(t, "redis://duoselect:secret@"+nodes[2].addr+","+nodes[1].addr)
		must.Eventually(t, "the servers share leases", func() bool { return sharesLeases(one, other) })
		if !sharesLeases(one, openRedis(t, "redis://duoselect:secret@"+nodes[1].addr)) {
			t.Error("one node was not enough under the default protocol")
		}
		nodes[2].Kill()
		replica.says(t, "role:master", "INFO", "replication")
		must.Eventually(t, "they share leases on the promoted replica", func() bool { return sharesLeases(one, other) })
	})
}
